#include "half_rounding.inc"
#include "unaligned.inc"

#define LOAD_HALF(name, stride, space)                                                                       \
    JET_OVERLOAD VECTOR(float) VECTOR(name)(size_t offset, const space half *p)                              \
    {                                                                                                        \
        return CAST(VECTOR(float), VECTOR(load_elements)(p + (ptrdiff_t)offset * (stride)));                 \
    }

#define STORE_HALF(suffix, rounding, name, stride, source, space)                                            \
    JET_OVERLOAD void PASTE(VECTOR(name), suffix)(VECTOR(source) x, size_t offset, space half *p)            \
    {                                                                                                        \
        store_elements(p + (ptrdiff_t)offset * (stride), to_half(x, rounding));                              \
    }

#define LOAD_HALVES(space)                                                                                   \
    LOAD_HALF(vload_half, LENGTH, space)                                                                     \
    LOAD_HALF(vloada_half, PADDED_LENGTH, space)

#define STORE_HALVES(space)                                                                                  \
    EACH_ROUNDING(STORE_HALF, TO_NEAREST, vstore_half, LENGTH, float, space)                                 \
    EACH_ROUNDING(STORE_HALF, TO_NEAREST, vstore_half, LENGTH, double, space)                                \
    EACH_ROUNDING(STORE_HALF, TO_NEAREST, vstorea_half, PADDED_LENGTH, float, space)                         \
    EACH_ROUNDING(STORE_HALF, TO_NEAREST, vstorea_half, PADDED_LENGTH, double, space)

EACH_READABLE_SPACE(LOAD_HALVES)
EACH_WRITABLE_SPACE(STORE_HALVES)
