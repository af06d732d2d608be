/*
 * What the math templates are written with. It is included once for each type and width.
 *
 * A comparison gives 1 for a scalar and -1 in a vector, so its result goes only into &, |, !, choose() and
 * SELDOM(). Every function must meet its error bound whether or not mul_add() is fused.
 */
#ifndef BUILTIN

#define BUILTIN JET_OVERLOAD
#define HELPER static inline JET_OVERLOAD __attribute__((always_inline, unused))

#define MANTISSA_BITS BY_TYPE(23, 52)
#define EXPONENT_BIAS BY_TYPE(127, 1023)
#define SMALLEST_NORMAL K(BY_TYPE(FLT_MIN, DBL_MIN))
#define SIGN_BIT ((UBITS)BY_TYPE(1U << 31, 1UL << 63))
#define MANTISSA_MASK ((UBITS)BY_TYPE((1U << 23) - 1, (1UL << 52) - 1))

/* Adding this to a number of moderate size rounds it to an integer, which the sum then has in its low bits.
 */
#define ROUNDER BY_TYPE(0x1.8p23, 0x1.8p52)

/* A constant of the type being instantiated. */
#define K(value) ((REAL)(SCALAR)(value))

#define BITS_OF(x) __builtin_astype(x, UBITS)
#define FROM_BITS(bits) __builtin_astype(bits, REAL)
#define CONVERT(x, type) PASTE(CONVERT_, WIDTH)(x, type)
#define CONVERT_1(x, type) ((type)(x))
#define CONVERT_2 __builtin_convertvector
#define CONVERT_3 __builtin_convertvector
#define CONVERT_4 __builtin_convertvector
#define CONVERT_8 __builtin_convertvector
#define CONVERT_16 __builtin_convertvector

#define ABS __builtin_elementwise_abs
#define COPYSIGN __builtin_elementwise_copysign
#define ROUND_EVEN __builtin_elementwise_roundeven
#define SQRT __builtin_elementwise_sqrt
#define TRUNC __builtin_elementwise_trunc

#define POLYNOMIAL_TABLE(table, x) horner(x, table, sizeof(table) / sizeof(SCALAR))
#define POLYNOMIAL(name, x) POLYNOMIAL_TABLE(PASTE(name##_, SCALAR), x)

#define SLEEF(name) JET_CONST JET_OVERLOAD REAL __jet_sleef_##name

/* Defines the other overloads of a builtin whose last parameter is a __private pointer to `type`. */
#define IN_SPACE(space, result, name, type, parameters, ...)                                                 \
    BUILTIN result name(UNPARENTHESIZE parameters, space type *out)                                          \
    {                                                                                                        \
        type second;                                                                                         \
        result first = name(__VA_ARGS__, &second);                                                           \
        *out = second;                                                                                       \
        return first;                                                                                        \
    }
#define UNPARENTHESIZE(...) __VA_ARGS__
#define IN_OTHER_SPACES(...) RETURNING_IN_OTHER_SPACES(REAL, __VA_ARGS__)
#define RETURNING_IN_OTHER_SPACES(...)                                                                       \
    IN_SPACE(__global, __VA_ARGS__) IN_SPACE(__local, __VA_ARGS__) IN_SPACE(__generic, __VA_ARGS__)

#endif

/* Guards a path that the usual arguments never take. That path must leave the other elements as they were. */
#undef SELDOM
#if WIDTH == 1
#define SELDOM(condition) __builtin_expect(condition, 0)
#else
#define SELDOM(condition) __builtin_expect(any(condition), 0)
#endif

/* Unlike a scalar ?:, this evaluates both arms and so leaves no branch. */
HELPER REAL choose(MASK condition, REAL if_true, REAL if_false)
{
    return condition ? if_true : if_false;
}

HELPER REAL mul_add(REAL a, REAL b, REAL c)
{
#pragma clang fp contract(on)
    return a * b + c;
}

/* a * b + c with an exact product. For double it is slow where the CPU cannot fuse. */
HELPER REAL exact_mul_add(REAL a, REAL b, REAL c)
{
#if SCALAR_BITS == 32
    if (!__jet_has_fma())
        return CONVERT(CONVERT(a, WIDE(double)) * CONVERT(b, WIDE(double)) + CONVERT(c, WIDE(double)), REAL);
#endif
    return __builtin_elementwise_fma(a, b, c);
}

/* a * b + c, where c cancels most of the product. */
HELPER REAL residual(REAL a, REAL b, REAL c)
{
#if SCALAR_BITS == 64
    if (!__jet_has_fma()) {
        REAL a_high = FROM_BITS(BITS_OF(a) >> 27 << 27);
        REAL b_high = FROM_BITS(BITS_OF(b) >> 27 << 27);
        return a_high * b_high + c + a_high * (b - b_high) + (a - a_high) * b;
    }
#endif
    return exact_mul_add(a, b, c);
}

HELPER REAL horner(REAL x, __constant SCALAR *coefficients, int count)
{
    REAL sum = coefficients[count - 1];
#pragma unroll
    for (int i = count - 2; i >= 0; i--)
        sum = mul_add(sum, x, (REAL)coefficients[i]);
    return sum;
}

/* These are one instruction for each limit, and let a NaN in `x` through. */
HELPER REAL at_most(REAL x, REAL limit)
{
    return choose(limit < x, limit, x);
}

HELPER REAL at_least(REAL x, REAL limit)
{
    return choose(limit > x, limit, x);
}

HELPER REAL within(REAL x, REAL low, REAL high)
{
    return at_most(at_least(x, low), high);
}

HELPER MASK is_nan(REAL x)
{
    return x != x;
}

HELPER MASK is_finite(REAL x)
{
    return ABS(x) < K(INFINITY);
}

HELPER MASK has_sign_bit(REAL x)
{
    return __builtin_astype(x, BITS) < 0;
}

/* `x`, negated if the top bit of `bits` is set. */
HELPER REAL flip_sign(REAL x, UBITS bits)
{
    return FROM_BITS(BITS_OF(x) ^ (bits & SIGN_BIT));
}

/* The power of two with this exponent field. Bits that do not fit the field or the sign are dropped. */
HELPER REAL from_exponent_field(UBITS field)
{
    return FROM_BITS(field << MANTISSA_BITS);
}

/* Whether a sum of up to four squares has neither overflowed nor lost bits to underflow. */
HELPER MASK is_safe_sum_of_squares(REAL sum)
{
    UBITS lowest = BITS_OF(K(BY_TYPE(0x1p-100, 0x1p-900)));
    return BITS_OF(sum) - lowest < BITS_OF(K(INFINITY)) - lowest;
}

/* The power of two that makes the terms of an unsafe sum safe to square. */
HELPER REAL rescaling_for(REAL sum)
{
    return choose(sum < K(1), K(BY_TYPE(0x1p100, 0x1p600)), K(BY_TYPE(0x1p-65, 0x1p-513)));
}
