/*
 * The vocabulary of templates. A family names its template in TEMPLATE and includes an each_*.h, which
 * includes the template once for each element type and vector size, with these defined:
 *
 *   ELEMENT   char ... double
 *   LENGTH    1, 2, 3, 4, 8 or 16
 *   SUFFIX    LENGTH as names spell it: empty for a scalar
 *
 * Templates call Clang's elementwise builtins, never OpenCL's: defining one overload of an OpenCL builtin
 * hides Clang's declarations of all the others.
 */
#pragma once

#include "../../primitives.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define PASTE_TOKENS(a, b) a##b
#define PASTE(a, b) PASTE_TOKENS(a, b)
#define PASTE3(a, b, c) PASTE(PASTE(a, b), c)

#define UNUSED __attribute__((unused))

/* An unused overload of a helper is no mistake. */
#define HELPER static inline JET_OVERLOAD __attribute__((always_inline, unused))

/* Each row: signed and unsigned integer of that size, the type twice as wide, bits, precision, least, most.
 */
#define TRAITS_char char, uchar, short, 8, 7, CHAR_MIN, CHAR_MAX
#define TRAITS_uchar char, uchar, ushort, 8, 8, 0, UCHAR_MAX
#define TRAITS_short short, ushort, int, 16, 15, SHRT_MIN, SHRT_MAX
#define TRAITS_ushort short, ushort, uint, 16, 16, 0, USHRT_MAX
#define TRAITS_int int, uint, long, 32, 31, INT_MIN, INT_MAX
#define TRAITS_uint int, uint, ulong, 32, 32, 0, UINT_MAX
#define TRAITS_long long, ulong, longer, 64, 63, LONG_MIN, LONG_MAX
#define TRAITS_ulong long, ulong, ulonger, 64, 64, 0, ULONG_MAX
#define TRAITS_half short, ushort, float, 16, HALF_MANT_DIG, -INFINITY, INFINITY
#define TRAITS_float int, uint, double, 32, FLT_MANT_DIG, -INFINITY, INFINITY
#define TRAITS_double long, ulong, void, 64, DBL_MANT_DIG, -INFINITY, INFINITY

#define PICK_SIGNED(s, u, wide, bits, precision, least, most) s
#define PICK_UNSIGNED(s, u, wide, bits, precision, least, most) u
#define PICK_WIDE(s, u, wide, bits, precision, least, most) wide
#define PICK_BITS(s, u, wide, bits, precision, least, most) bits
#define PICK_PRECISION(s, u, wide, bits, precision, least, most) precision
#define PICK_LEAST(s, u, wide, bits, precision, least, most) (least)
#define PICK_MOST(s, u, wide, bits, precision, least, most) (most)
#define PICK(column, row) column(row)

#define SIGNED_OF(element) PICK(PICK_SIGNED, PASTE(TRAITS_, element))
#define UNSIGNED_OF(element) PICK(PICK_UNSIGNED, PASTE(TRAITS_, element))
#define WIDE_OF(element) PICK(PICK_WIDE, PASTE(TRAITS_, element))
#define BITS_OF(element) PICK(PICK_BITS, PASTE(TRAITS_, element))
#define PRECISION_OF(element) PICK(PICK_PRECISION, PASTE(TRAITS_, element))
#define LEAST_OF(element) PICK(PICK_LEAST, PASTE(TRAITS_, element))
#define MOST_OF(element) PICK(PICK_MOST, PASTE(TRAITS_, element))

/* For #if. An integer's precision is all its bits but the sign. */
#define IS_FLOATING(element) (PRECISION_OF(element) < BITS_OF(element) - 1)
#define IS_HALF(element) (PRECISION_OF(element) == HALF_MANT_DIG)
#define IS_UNSIGNED(element) (PRECISION_OF(element) == BITS_OF(element))

/* Vectors of an element type that OpenCL C has none of, named as it would name them. */
#define DECLARE_VECTORS(element)                                                                             \
    typedef element PASTE(element, 2) __attribute__((ext_vector_type(2)));                                   \
    typedef element PASTE(element, 3) __attribute__((ext_vector_type(3)));                                   \
    typedef element PASTE(element, 4) __attribute__((ext_vector_type(4)));                                   \
    typedef element PASTE(element, 8) __attribute__((ext_vector_type(8)));                                   \
    typedef element PASTE(element, 16) __attribute__((ext_vector_type(16)))

/* The type of the current length with that element; the current type; the integer types of its shape. */
#define VECTOR(element) PASTE(element, SUFFIX)
#define TYPE VECTOR(ELEMENT)
#define SIGNED VECTOR(SIGNED_OF(ELEMENT))
#define UNSIGNED VECTOR(UNSIGNED_OF(ELEMENT))

/* A vector of three takes the room of one of four. */
#define PADDED_LENGTH (LENGTH == 3 ? 4 : LENGTH)

#define SPLAT(element, value) ((VECTOR(element))(element)(value))
#define REINTERPRET(type, value) __builtin_astype(value, type)

/* OpenCL C 1.x calls a builtin with the pointer's own address space, later versions with the generic one. */
#define EACH_WRITABLE_SPACE(define) define(__global) define(__local) define(__private) define(__generic)
#define EACH_READABLE_SPACE(define) EACH_WRITABLE_SPACE(define) define(__constant)
