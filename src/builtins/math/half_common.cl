/* The common and geometric functions of half. */
#ifndef TEMPLATE
#define TEMPLATE "half_common.cl"
#include "instantiate.h"
#elif SCALAR_BITS == 32
#include "half.h"

UNARY_AS_FLOAT(degrees)
UNARY_AS_FLOAT(radians)
UNARY_AS_FLOAT(sign)

#define TWO_AS_FLOAT(name, A, B)                                                                             \
    BUILTIN REAL name(REAL, REAL);                                                                           \
    BUILTIN HALF name(A a, B b)                                                                              \
    {                                                                                                        \
        return narrow(name(widen((HALF)a), widen((HALF)b)));                                                 \
    }
#define THREE_AS_FLOAT(name, A, B, C)                                                                        \
    BUILTIN REAL name(REAL, REAL, REAL);                                                                     \
    BUILTIN HALF name(A a, B b, C c)                                                                         \
    {                                                                                                        \
        return narrow(name(widen((HALF)a), widen((HALF)b), widen((HALF)c)));                                 \
    }

/* For a vector, the limits may also be scalars. */
#define WITH_LIMITS_OF(LIMIT)                                                                                \
    TWO_AS_FLOAT(max, HALF, LIMIT)                                                                           \
    TWO_AS_FLOAT(min, HALF, LIMIT)                                                                           \
    TWO_AS_FLOAT(step, LIMIT, HALF)                                                                          \
    THREE_AS_FLOAT(clamp, HALF, LIMIT, LIMIT)                                                                \
    THREE_AS_FLOAT(mix, HALF, HALF, LIMIT)                                                                   \
    THREE_AS_FLOAT(smoothstep, LIMIT, LIMIT, HALF)

WITH_LIMITS_OF(HALF)
#if WIDTH > 1
WITH_LIMITS_OF(half)
#endif

#if WIDTH <= 4
BUILTIN float dot(REAL, REAL);
BUILTIN half dot(HALF p, HALF q)
{
    return (half)dot(widen(p), widen(q));
}

/* The squares of halves neither overflow nor underflow. */
BUILTIN half length(HALF p)
{
    return (half)fast_length(widen(p));
}

BUILTIN half distance(HALF p, HALF q)
{
    return (half)fast_distance(widen(p), widen(q));
}

UNARY_AS_FLOAT(normalize)
#if WIDTH >= 3
BINARY_AS_FLOAT(cross)
#endif
#endif

#endif
