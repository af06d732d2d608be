/* Dot products of four 8-bit integers. The product alone always fits its result. */
#include "template/types.h"

/* Bytes come out of a word by shifts, which keep every work-item in its own 32-bit lane. */
HELPER int byte_u(uint word, int index)
{
    return word >> 8 * index & 0xff;
}

HELPER int byte_s(uint word, int index)
{
    return (int)(word << (24 - 8 * index)) >> 24;
}

#define DOT_PRODUCT(result, a_sign, a_type, b_sign, b_type)                                                  \
    JET_OVERLOAD result dot_4x8packed_##a_sign##b_sign##_##result(uint a, uint b)                            \
    {                                                                                                        \
        int sum = 0;                                                                                         \
        for (int i = 0; i < 4; i++)                                                                          \
            sum += byte_##a_sign(a, i) * byte_##b_sign(b, i);                                                \
        return sum;                                                                                          \
    }                                                                                                        \
    JET_OVERLOAD result dot_acc_sat_4x8packed_##a_sign##b_sign##_##result(uint a, uint b, result total)      \
    {                                                                                                        \
        return __builtin_elementwise_add_sat(dot_4x8packed_##a_sign##b_sign##_##result(a, b), total);        \
    }                                                                                                        \
    JET_OVERLOAD result dot(a_type a, b_type b)                                                              \
    {                                                                                                        \
        return dot_4x8packed_##a_sign##b_sign##_##result(as_uint(a), as_uint(b));                            \
    }                                                                                                        \
    JET_OVERLOAD result dot_acc_sat(a_type a, b_type b, result total)                                        \
    {                                                                                                        \
        return __builtin_elementwise_add_sat(dot(a, b), total);                                              \
    }

DOT_PRODUCT(uint, u, uchar4, u, uchar4)
DOT_PRODUCT(int, s, char4, s, char4)
DOT_PRODUCT(int, u, uchar4, s, char4)
DOT_PRODUCT(int, s, char4, u, uchar4)
