/* TYPE holds the bits of halves. */
#include "unaligned.inc"

HELPER VECTOR(float) from_half(TYPE bits)
{
    return CAST(VECTOR(float), REINTERPRET(VECTOR(binary16_), bits));
}

HELPER TYPE to_half(VECTOR(float) x, enum rounding rounding)
{
    TYPE nearest = REINTERPRET(TYPE, CAST(VECTOR(binary16_), x));
    VECTOR(float) back = from_half(nearest);
    return redirect(nearest, CAST(TYPE, back > x), CAST(TYPE, back < x), rounding);
}

/* Rounding twice does no harm if the first step truncates and leaves an inexact result odd. */
HELPER TYPE to_half(VECTOR(double) x, enum rounding rounding)
{
    VECTOR(float) nearest = CAST(VECTOR(float), x);
    VECTOR(int) above = CAST(VECTOR(int), CAST(VECTOR(double), nearest) > x);
    VECTOR(int) below = CAST(VECTOR(int), CAST(VECTOR(double), nearest) < x);
    VECTOR(int) truncated = redirect(REINTERPRET(VECTOR(int), nearest), above, below, TOWARD_ZERO);
    return to_half(REINTERPRET(VECTOR(float), truncated | ((above | below) & 1)), rounding);
}

#define LOAD_HALF(name, stride, space)                                                                       \
    JET_OVERLOAD VECTOR(float) VECTOR(name)(size_t offset, const space half *p)                              \
    {                                                                                                        \
        return from_half(VECTOR(load_elements)((const space short *)p + (ptrdiff_t)offset * (stride)));      \
    }

#define STORE_HALF(suffix, rounding, name, stride, source, space)                                            \
    JET_OVERLOAD void PASTE(VECTOR(name), suffix)(VECTOR(source) x, size_t offset, space half *p)            \
    {                                                                                                        \
        store_elements((space short *)p + (ptrdiff_t)offset * (stride), to_half(x, rounding));               \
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
