/* The common functions. */
#ifndef TEMPLATE
#define TEMPLATE "common.cl"
#include "instantiate.h"
#else

/* For a vector, the limits may also be scalars. */
#define WITH_LIMITS_OF(LIMIT)                                                                                \
    BUILTIN REAL max(REAL x, LIMIT y)                                                                        \
    {                                                                                                        \
        return at_least(x, (REAL)y);                                                                         \
    }                                                                                                        \
    BUILTIN REAL min(REAL x, LIMIT y)                                                                        \
    {                                                                                                        \
        return at_most(x, (REAL)y);                                                                          \
    }                                                                                                        \
    BUILTIN REAL clamp(REAL x, LIMIT low, LIMIT high)                                                        \
    {                                                                                                        \
        return __builtin_elementwise_minnum(__builtin_elementwise_maxnum(x, (REAL)low), (REAL)high);         \
    }                                                                                                        \
    BUILTIN REAL mix(REAL x, REAL y, LIMIT a)                                                                \
    {                                                                                                        \
        return mul_add(y - x, (REAL)a, x);                                                                   \
    }                                                                                                        \
    BUILTIN REAL step(LIMIT edge, REAL x)                                                                    \
    {                                                                                                        \
        return choose(x < edge, K(0), K(1));                                                                 \
    }                                                                                                        \
    BUILTIN REAL smoothstep(LIMIT start, LIMIT end, REAL x)                                                  \
    {                                                                                                        \
        REAL t = clamp((x - start) / (end - start), K(0), K(1));                                             \
        return t * t * mul_add(t, K(-2), K(3));                                                              \
    }

WITH_LIMITS_OF(REAL)
#if WIDTH > 1
WITH_LIMITS_OF(SCALAR)
#endif

BUILTIN REAL degrees(REAL angle)
{
    return angle * K(180 / M_PI);
}

BUILTIN REAL radians(REAL angle)
{
    return angle * K(M_PI / 180);
}

BUILTIN REAL sign(REAL x)
{
    return choose(is_nan(x), K(0), COPYSIGN(choose(x == K(0), K(0), K(1)), x));
}

#endif
