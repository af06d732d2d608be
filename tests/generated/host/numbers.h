/* Integer and floating-point builtins, each as the specification words it. */
#pragma once

#include "conversions.h"

#define INFINITY __builtin_inff()

#define VECTOR_OF_1(N, T, name) BUILTIN T##N name(T##N a) BY_COMPONENT(N, T, name(a[i]));
#define VECTOR_OF_2(N, T, name) BUILTIN T##N name(T##N a, T##N b) BY_COMPONENT(N, T, name(a[i], b[i]));
#define VECTOR_OF_3(N, T, name)                                                                              \
    BUILTIN T##N name(T##N a, T##N b, T##N c) BY_COMPONENT(N, T, name(a[i], b[i], c[i]));

#define PARAMETERS_1(T) T a
#define PARAMETERS_2(T) T a, T b
#define PARAMETERS_3(T) T a, T b, T c

/* A function of `count` operands, for a scalar type and its vectors. */
#define FUNCTION(T, name, count, value)                                                                      \
    BUILTIN T name(PARAMETERS_##count(T))                                                                    \
    {                                                                                                        \
        return value;                                                                                        \
    }                                                                                                        \
    EACH_LENGTH(VECTOR_OF_##count, T, name)

#define UNSIGNED(T, a) ((ulong)(a) & ~0ul >> (64 - BITS(T)))

static inline ulong rotated(ulong bits, int count, int width)
{
    return count ? bits << count | bits >> (width - count) : bits;
}

#define VECTOR_TESTS(N, T)                                                                                   \
    BUILTIN T last_bit(T##N a)                                                                               \
    {                                                                                                        \
        return BITS(T) - 1;                                                                                  \
    }                                                                                                        \
    BUILTIN int any(T##N a)                                                                                  \
    {                                                                                                        \
        return __builtin_reduce_or(a) < 0;                                                                   \
    }                                                                                                        \
    BUILTIN int all(T##N a)                                                                                  \
    {                                                                                                        \
        return __builtin_reduce_and(a) < 0;                                                                  \
    }

#define INTEGER_FUNCTIONS(T)                                                                                 \
    FUNCTION(T, min, 2, b < a ? b : a)                                                                       \
    FUNCTION(T, max, 2, a < b ? b : a)                                                                       \
    FUNCTION(T, clamp, 3, min(max(a, b), c))                                                                 \
    FUNCTION(T, add_sat, 2, saturated_##T((__int128)a + b))                                                  \
    FUNCTION(T, sub_sat, 2, saturated_##T((__int128)a - b))                                                  \
    FUNCTION(T, hadd, 2, ((__int128)a + b) >> 1)                                                             \
    FUNCTION(T, mul_hi, 2, ((__int128)a * (__int128)b) >> BITS(T))                                           \
    FUNCTION(T, rotate, 2, rotated(UNSIGNED(T, a), (BITS(T) - 1) & b, BITS(T)))                              \
    FUNCTION(T, clz, 1, a ? __builtin_clzl(UNSIGNED(T, a)) - (64 - BITS(T)) : BITS(T))                       \
    FUNCTION(T, popcount, 1, __builtin_popcountl(UNSIGNED(T, a)))                                            \
    EACH_LENGTH(VECTOR_TESTS, T)                                                                             \
    BUILTIN T last_bit(T a)                                                                                  \
    {                                                                                                        \
        return BITS(T) - 1;                                                                                  \
    }

/* A double holds enough of the fma of halves to round it once more. */
#define FLOATING_FUNCTIONS(T)                                                                                \
    FUNCTION(T, fabs, 1, __builtin_fabs(a))                                                                  \
    FUNCTION(T, floor, 1, __builtin_floor(a))                                                                \
    FUNCTION(T, rint, 1, __builtin_rint(a))                                                                  \
    FUNCTION(T, fmin, 2, b < a || a != a ? b : a)                                                            \
    FUNCTION(T, fmax, 2, a < b || a != a ? b : a)                                                            \
    FUNCTION(T, clamp, 3, fmin(fmax(a, b), c))                                                               \
    FUNCTION(T, fma, 3, BITS(T) == 32 ? __builtin_fmaf(a, b, c) : __builtin_fma(a, b, c))

EACH_INTEGER(INTEGER_FUNCTIONS)
EACH_FLOATING(FLOATING_FUNCTIONS)

/* The plus sign promotes a scalar, and leaves a vector as it is. */
#define SHIFT(value, operator, count)                                                                        \
    ({                                                                                                       \
        __auto_type shifted = +(value);                                                                      \
        shifted operator((count) & last_bit(shifted));                                                       \
    })
#define shift_left(value, count) SHIFT(value, <<, count)
#define shift_right(value, count) SHIFT(value, >>, count)
