/* The reductions and polynomials that the trigonometric functions share. */

/* How far minus_pi_times() is good. */
#define TRIG_LIMIT K(BY_TYPE(0x1p16, __jet_has_fma() ? 0x1p40 : 0x1p13))

/* x - k pi, for a k that is a multiple of 1/2. Each part of pi is positive, which keeps the sign of -0. */
HELPER REAL minus_pi_times(REAL x, REAL k)
{
    if (__jet_has_fma()) {
        x = __builtin_elementwise_fma(k, K(BY_TYPE(-0x1.921fb4p1, -0x1.921fb54442d18p1)), x);
        x = mul_add(k, K(BY_TYPE(-0x1.4442dp-23, -0x1.1a62633145c06p-53)), x);
        return mul_add(k, K(BY_TYPE(-0x1.84698ap-47, -0x1.c1cd129024e09p-106)), x);
    }
    /* All parts but the last are short enough to have exact products. */
    WIDE(double) wide_k = CONVERT(k, WIDE(double));
    WIDE(double) r = CONVERT(x, WIDE(double));
#if SCALAR_BITS == 32
    return CONVERT(r - wide_k * 0x1.921fb544p1 - wide_k * 0x1.0b4611a626331p-33, REAL);
#else
    return r - wide_k * 0x1.921fb5444p1 - wide_k * 0x1.68c234c4c4p-38 - wide_k * 0x1.3145c06e0e689p-77;
#endif
}

/* Moves the lowest bit of a sum with ROUNDER to the place of the sign. */
HELPER UBITS parity_as_sign(REAL rounded)
{
    return BITS_OF(rounded) << (SCALAR_BITS - 1);
}

/* sin r for |r| <= pi/2. Programs feed this to asin and sqrt(1 - s * s), so rounding must not take it past 1.
 */
HELPER REAL reduced_sin(REAL r)
{
    REAL z = r * r;
    return within(r * mul_add(z, POLYNOMIAL(sin, z), K(1)), K(-1), K(1));
}

/* The moderate_ functions are for |x| <= TRIG_LIMIT. */
HELPER REAL moderate_sin(REAL x)
{
    REAL rounded = mul_add(x, K(M_1_PI), K(ROUNDER));
    return flip_sign(reduced_sin(minus_pi_times(x, rounded - K(ROUNDER))), parity_as_sign(rounded));
}

HELPER REAL moderate_cos(REAL x)
{
    /* cos x = (-1)^n sin(x - (n - 1/2) pi) */
    REAL rounded = mul_add(ABS(x), K(M_1_PI), K(0.5)) + K(ROUNDER);
    REAL r = minus_pi_times(ABS(x), rounded - K(ROUNDER) - K(0.5));
    return flip_sign(reduced_sin(r), parity_as_sign(rounded));
}

HELPER REAL moderate_sincos(REAL x, __private REAL *cosine)
{
    /* Half the rounder rounds to halves, so the low two bits count quadrants. */
    REAL rounded = mul_add(x, K(M_1_PI), K(ROUNDER / 2));
    REAL r = minus_pi_times(x, rounded - K(ROUNDER / 2));
    REAL z = r * r;
    REAL s = r * mul_add(z, POLYNOMIAL(octant_sin, z), K(1));
    REAL c = mul_add(z, POLYNOMIAL(octant_cos, z), K(1));

    UBITS odd = parity_as_sign(rounded);
    UBITS lower_half = BITS_OF(rounded) << (SCALAR_BITS - 2);
    MASK swap = has_sign_bit(FROM_BITS(odd));
    *cosine = flip_sign(choose(swap, s, c), lower_half ^ odd);
    return flip_sign(choose(swap, c, s), lower_half);
}

HELPER REAL moderate_tan(REAL x)
{
    REAL cosine;
    REAL sine = moderate_sincos(x, &cosine);
    return sine / cosine;
}
