/* The reduction that the logarithms and the power functions share. */

/* Splits a positive normal x into 2^e (1 + f), with 1 + f in [sqrt(1/2), sqrt(2)). Returns f. */
HELPER REAL split_normal(REAL x, __private REAL *e)
{
    UBITS lowest = BITS_OF(K(M_SQRT1_2));
    UBITS bits = BITS_OF(x) + (BITS_OF(K(1)) - lowest);
    /* Few CPUs convert 64-bit integers in vectors, so the exponent is planted in a mantissa. */
    *e = FROM_BITS(bits >> MANTISSA_BITS | BITS_OF(K(ROUNDER))) - K(ROUNDER + EXPONENT_BIAS);
    return FROM_BITS((bits & MANTISSA_MASK) + lowest) - K(1);
}

/* The same for any x. Where the logarithm is infinite or NaN, so is e, while f stays finite. */
HELPER REAL split_for_log(REAL x, __private REAL *e)
{
    REAL f = split_normal(x, e);
    UBITS normal_count = BITS_OF(K(INFINITY)) - BITS_OF(SMALLEST_NORMAL);
    MASK unusual = BITS_OF(x) - BITS_OF(SMALLEST_NORMAL) >= normal_count;
    if (SELDOM(unusual)) {
        REAL scaled_e;
        f = choose(unusual, split_normal(x * K(0x1p64), &scaled_e), f);
        scaled_e = choose(x == K(INFINITY), x, scaled_e - K(64));
        scaled_e = choose(x > K(0), scaled_e, choose(x == K(0), K(-INFINITY), K(NAN)));
        *e = choose(unusual, scaled_e, *e);
    }
    return f;
}

/* ln(1 + f), for the f of a split. */
HELPER REAL reduced_log(REAL f)
{
#if SCALAR_BITS == 32
    return mul_add(f * f, POLYNOMIAL(log, f), f);
#else
    /* This is 2 atanh(s). As 2 s = f - s f, the error of the division reaches only a small term. */
    REAL s = f / (f + K(2));
    REAL z = s * s;
    return mul_add(s, mul_add(z, POLYNOMIAL(atanh, z), -f), f);
#endif
}

HELPER REAL natural_log(REAL x)
{
    REAL e;
    REAL f = split_for_log(x, &e);
    return mul_add(e, K(M_LN2), reduced_log(f));
}
