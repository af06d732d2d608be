/* The scalar and vector types, and the ways to put a vector together, load it and store it. */
#pragma once

#include "item.h"

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef _Float16 half;

#define BUILTIN static inline __attribute__((overloadable))
#define BITS(T) (8 * (int)sizeof(T))

/* clang-format off */
#define EACH_INTEGER(X) X(char) X(uchar) X(short) X(ushort) X(int) X(uint) X(long) X(ulong)
#define EACH_FLOATING(X) X(half) X(float) X(double)
#define EACH_SCALAR(X) EACH_INTEGER(X) EACH_FLOATING(X)
#define EACH_LENGTH(X, ...) \
    X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) X(8, __VA_ARGS__) X(16, __VA_ARGS__)
/* clang-format on */

/* The body of a function that returns a vector, whose component `i` is `value`. */
#define BY_COMPONENT(N, T, value)                                                                            \
    {                                                                                                        \
        T##N result;                                                                                         \
        for (int i = 0; i < N; i++)                                                                          \
            result[i] = value;                                                                               \
        return result;                                                                                       \
    }

#define VECTOR(N, T)                                                                                         \
    typedef T T##N __attribute__((ext_vector_type(N)));                                                      \
    BUILTIN T##N vload##N(size_t offset, const T *from) BY_COMPONENT(N, T, from[offset * N + i]);            \
    BUILTIN void vstore##N(T##N value, size_t offset, T *to)                                                 \
    {                                                                                                        \
        for (int i = 0; i < N; i++)                                                                          \
            to[offset * N + i] = value[i];                                                                   \
    }

#define JOIN_HALVES(N, HALF, T)                                                                              \
    BUILTIN T##N join_##T##N(T##HALF a, T##HALF b) BY_COMPONENT(N, T, i < HALF ? a[i] : b[i - HALF]);

#define VECTORS(T)                                                                                           \
    EACH_LENGTH(VECTOR, T)                                                                                   \
    BUILTIN T##2 join_##T##2(T a, T b)BY_COMPONENT(2, T, i ? b : a);                                         \
    BUILTIN T##3 join_##T##3(T a, T##2 b)BY_COMPONENT(3, T, i ? b[i - 1] : a);                               \
    JOIN_HALVES(4, 2, T)                                                                                     \
    JOIN_HALVES(8, 4, T)                                                                                     \
    JOIN_HALVES(16, 8, T)

EACH_SCALAR(VECTORS)
