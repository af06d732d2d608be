/* The reductions and scalings that the exponential, hyperbolic and power functions share. */

/* Rounds to an integer k, and leaves k + 2 * EXPONENT_BIAS in the low bits: the `rounded` of scale_by(). */
#define EXP_ROUNDER (ROUNDER + 2 * EXPONENT_BIAS)

/* x * 2^k, in two steps so that it overflows and underflows as it should. */
HELPER REAL scale_by(REAL x, REAL rounded)
{
#if SCALAR_BITS == 32
    if (__jet_has_scaling())
        return __builtin_elementwise_ldexp(
            x, __builtin_astype(BITS_OF(rounded) - BITS_OF(K(EXP_ROUNDER)), WIDE(int)));
#endif
    UBITS first = BITS_OF(rounded) >> 1;
    return x * from_exponent_field(first) * from_exponent_field(BITS_OF(rounded) - first);
}

/* x - k ln(2). The first part of the constant is short enough for its product to be exact. */
HELPER REAL minus_ln2_times(REAL x, REAL k)
{
    REAL r = mul_add(k, K(BY_TYPE(-0x1.62e4p-1, -0x1.62e42fefa38p-1)), x);
    return mul_add(k, K(BY_TYPE(-0x1.7f7d1cp-20, -0x1.ef35793c7673p-45)), r);
}

/* e^x * 2^shift, for an x no further out than where the result has become 0 or infinite. */
HELPER REAL shifted_exp(REAL x, int shift)
{
    REAL rounded = mul_add(x, K(M_LOG2E), K(EXP_ROUNDER + shift));
    REAL r = minus_ln2_times(x, rounded - K(EXP_ROUNDER + shift));
    return scale_by(mul_add(r, POLYNOMIAL(exp, r), K(1)), rounded);
}

/* (e^x - 1) * factor, where factor is a power of two and e^x * factor is a normal number. */
HELPER REAL scaled_expm1(REAL x, REAL factor)
{
    REAL rounded = mul_add(x, K(M_LOG2E), K(ROUNDER));
    REAL r = minus_ln2_times(x, rounded - K(ROUNDER));
    REAL scale = FROM_BITS(BITS_OF(factor) + (BITS_OF(rounded) << MANTISSA_BITS));
    return mul_add(scale, mul_add(r * r, POLYNOMIAL(expm1, r), r), scale - factor);
}

/* 2^(x + correction), for a correction far below 1. */
HELPER REAL corrected_exp2(REAL x, REAL correction)
{
    x = within(x, K(BY_TYPE(-152, -1077)), K(EXPONENT_BIAS + 2));
    REAL rounded = x + K(EXP_ROUNDER);
    REAL r = x - (rounded - K(EXP_ROUNDER)) + correction;
    return scale_by(mul_add(r, POLYNOMIAL(exp2, r), K(1)), rounded);
}
