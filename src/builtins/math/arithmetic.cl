/* Rounding, signs, extremes and multiply-add: the functions of a few instructions. */
#ifndef TEMPLATE
#define TEMPLATE "arithmetic.cl"
#include "instantiate.h"
#else

#define ELEMENTWISE(name, operation)                                                                         \
    BUILTIN REAL name(REAL x)                                                                                \
    {                                                                                                        \
        return __builtin_elementwise_##operation(x);                                                         \
    }

ELEMENTWISE(fabs, abs)
ELEMENTWISE(ceil, ceil)
ELEMENTWISE(floor, floor)
ELEMENTWISE(trunc, trunc)
ELEMENTWISE(rint, roundeven)

BUILTIN REAL round(REAL x)
{
    /* Adding a full half would carry the number just below 1/2 up to 1. */
    return TRUNC(x + COPYSIGN(K(BY_TYPE(0x1.fffffep-2, 0x1.fffffffffffffp-2)), x));
}

BUILTIN REAL fract(REAL x, __private REAL *whole)
{
    *whole = floor(x);
    REAL fraction = at_most(x - *whole, K(BY_TYPE(0x1.fffffep-1, 0x1.fffffffffffffp-1)));
    return choose((x == K(0)) | (ABS(x) == K(INFINITY)), COPYSIGN(K(0), x), fraction);
}
IN_OTHER_SPACES(fract, REAL, (REAL x), x)

BUILTIN REAL modf(REAL x, __private REAL *whole)
{
    *whole = TRUNC(x);
    return COPYSIGN(choose(x == *whole, K(0), x - *whole), x);
}
IN_OTHER_SPACES(modf, REAL, (REAL x), x)

BUILTIN REAL copysign(REAL x, REAL y)
{
    return COPYSIGN(x, y);
}

BUILTIN REAL fmax(REAL x, REAL y)
{
    return __builtin_elementwise_maxnum(x, y);
}

BUILTIN REAL fmin(REAL x, REAL y)
{
    return __builtin_elementwise_minnum(x, y);
}

#if WIDTH > 1
BUILTIN REAL fmax(REAL x, SCALAR y)
{
    return fmax(x, (REAL)y);
}

BUILTIN REAL fmin(REAL x, SCALAR y)
{
    return fmin(x, (REAL)y);
}
#endif

BUILTIN REAL maxmag(REAL x, REAL y)
{
    return choose(ABS(x) > ABS(y), x, choose(ABS(y) > ABS(x), y, fmax(x, y)));
}

BUILTIN REAL minmag(REAL x, REAL y)
{
    return choose(ABS(x) < ABS(y), x, choose(ABS(y) < ABS(x), y, fmin(x, y)));
}

BUILTIN REAL fdim(REAL x, REAL y)
{
    return choose(x <= y, K(0), x - y);
}

BUILTIN REAL fma(REAL a, REAL b, REAL c)
{
    return __builtin_elementwise_fma(a, b, c);
}

BUILTIN REAL mad(REAL a, REAL b, REAL c)
{
    return mul_add(a, b, c);
}

#endif
