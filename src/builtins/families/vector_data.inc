/* Offsets are taken as signed, since programs pass negative ones. */
#include "unaligned.inc"

#define VLOAD(space)                                                                                         \
    JET_OVERLOAD TYPE VECTOR(vload)(size_t offset, const space ELEMENT *p)                                   \
    {                                                                                                        \
        return VECTOR(load_elements)(p + (ptrdiff_t)offset * LENGTH);                                        \
    }

#define VSTORE(space)                                                                                        \
    JET_OVERLOAD void VECTOR(vstore)(TYPE value, size_t offset, space ELEMENT *p)                            \
    {                                                                                                        \
        store_elements(p + (ptrdiff_t)offset * LENGTH, value);                                               \
    }

#if LENGTH > 1
EACH_READABLE_SPACE(VLOAD)
EACH_WRITABLE_SPACE(VSTORE)
#endif
