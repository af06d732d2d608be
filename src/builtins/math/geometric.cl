/* The geometric functions. */
#ifndef TEMPLATE
#define TEMPLATE "geometric.cl"
#include "instantiate.h"
#elif WIDTH <= 4

BUILTIN SCALAR dot(REAL p, REAL q)
{
#if WIDTH == 1
    return p * q;
#else
    SCALAR sum = p.x * q.x;
#pragma unroll
    for (int i = 1; i < WIDTH; i++)
        sum = mul_add(p[i], q[i], sum);
    return sum;
#endif
}

#if WIDTH >= 3
BUILTIN REAL cross(REAL p, REAL q)
{
    /* Not fused, so that the product of a vector with itself is zero. */
    REAL result = K(0);
    result.xyz = p.yzx * q.zxy - p.zxy * q.yzx;
    return result;
}
#endif

BUILTIN SCALAR length(REAL p)
{
#if WIDTH == 1
    return ABS(p);
#else
    SCALAR sum = dot(p, p);
    if (__builtin_expect(is_safe_sum_of_squares(sum), 1))
        return SQRT(sum);
    SCALAR scale = rescaling_for(sum);
    return SQRT(dot(p * scale, p * scale)) / scale;
#endif
}

BUILTIN SCALAR distance(REAL p, REAL q)
{
    return length(p - q);
}

BUILTIN REAL normalize(REAL p)
{
#if WIDTH == 1
    return choose(ABS(p) > K(0), COPYSIGN(K(1), p), p);
#else
    SCALAR sum = dot(p, p);
    if (__builtin_expect(!is_safe_sum_of_squares(sum), 0)) {
        p *= rescaling_for(sum);
        REAL infinite_part = choose(ABS(p) == K(INFINITY), COPYSIGN(K(1), p), p * K(0));
        p = choose((REAL)dot(p, p) == K(INFINITY), infinite_part, p);
        sum = dot(p, p);
        sum = choose(sum == 0, (SCALAR)1, sum);
    }
    return p * (1 / SQRT(sum));
#endif
}

#if SCALAR_BITS == 32
BUILTIN SCALAR fast_length(REAL p)
{
    return SQRT(dot(p, p));
}

BUILTIN SCALAR fast_distance(REAL p, REAL q)
{
    return fast_length(p - q);
}

BUILTIN REAL fast_normalize(REAL p)
{
    /* Where the sum is below FLT_MIN, the specification allows p itself. */
    SCALAR sum = dot(p, p);
    return p * choose(sum < FLT_MIN, (SCALAR)1, 1 / SQRT(sum));
}
#endif

#endif
