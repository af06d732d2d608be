/* The conversions from every type to RESULT_ELEMENT. */
#include "rounding.h"

#define RESULT VECTOR(RESULT_ELEMENT)
#define RESULT_MASK VECTOR(SIGNED_OF(RESULT_ELEMENT))

/* The first value beyond an integer type. Unlike the last one within it, it is exact in floating point. */
#define LIMIT_OF(integer, floating) SPLAT(floating, 2 * (floating)(MOST_OF(integer) / 2 + 1))

#define CONVERSION(suffix, rounding, saturation, implementation)                                             \
    JET_OVERLOAD RESULT PASTE3(PASTE(convert_, RESULT), saturation, suffix)(TYPE x)                          \
    {                                                                                                        \
        return implementation(x, rounding);                                                                  \
    }

#define TEMPLATE "../frozen.inc"
#include "template/each_integer_type.h"
#undef TEMPLATE

#if IS_HALF(RESULT_ELEMENT)
#define TEMPLATE "../half_rounding.inc"
#define ELEMENT half
#include "template/each_length.h"
#undef TEMPLATE
#endif

#if IS_FLOATING(RESULT_ELEMENT)
#define TEMPLATE "../convert_to_floating.inc"
#else
#define TEMPLATE "../convert_to_integer.inc"
#endif
#include "template/each_type.h"
