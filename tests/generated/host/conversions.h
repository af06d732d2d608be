/* convert_TYPE, convert_TYPE_sat and as_TYPE. */
#pragma once

#include "vectors.h"

#define IS_FLOATING(T) ((T)0.5 != 0)
#define GREATEST(T) ((T)(~0ul >> (64 - BITS(T) + ((T)(-1) < 0))))
#define LEAST(T) ((T)~GREATEST(T))

/* A long double holds every value of every type. */
#define SATURATED(T)                                                                                         \
    static inline T saturated_##T(long double a)                                                             \
    {                                                                                                        \
        return a != a ? 0 : a <= LEAST(T) ? LEAST(T) : a >= GREATEST(T) ? GREATEST(T) : (T)a;                \
    }

EACH_INTEGER(SATURATED)

#define VECTOR_CONVERSION(N, From, To, suffix)                                                               \
    BUILTIN To##N convert_##To##N##suffix(From##N a) BY_COMPONENT(N, To, convert_##To##suffix(a[i]));

#define CONVERSION(From, To, suffix, value)                                                                  \
    BUILTIN To convert_##To##suffix(From a)                                                                  \
    {                                                                                                        \
        return value;                                                                                        \
    }                                                                                                        \
    EACH_LENGTH(VECTOR_CONVERSION, From, To, suffix)

/* Without _sat, a floating-point number saturates as a `Wide` and is then cut. */
#define TO_INTEGER(From, To, Wide)                                                                           \
    CONVERSION(From, To, _sat, saturated_##To(a))                                                            \
    CONVERSION(From, To, , IS_FLOATING(From) ? (To)saturated_##Wide(a) : (To)a)

#define CONVERSIONS(From)                                                                                    \
    TO_INTEGER(From, char, int)                                                                              \
    TO_INTEGER(From, uchar, int)                                                                             \
    TO_INTEGER(From, short, int)                                                                             \
    TO_INTEGER(From, ushort, int)                                                                            \
    TO_INTEGER(From, int, int)                                                                               \
    TO_INTEGER(From, uint, uint)                                                                             \
    TO_INTEGER(From, long, long)                                                                             \
    TO_INTEGER(From, ulong, ulong)                                                                           \
    CONVERSION(From, half, , a)                                                                              \
    CONVERSION(From, float, , a)                                                                             \
    CONVERSION(From, double, , a)

EACH_SCALAR(CONVERSIONS)

/* Given a component of a vector in place, Clang would read from the vector's start. */
#define reinterpret(T, value) __builtin_bit_cast(T, ({ value; }))
