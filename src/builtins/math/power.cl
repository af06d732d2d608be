/* Powers and roots. */
#ifndef TEMPLATE
#define TEMPLATE "power.cl"
#include "instantiate.h"
#else
#include "exp_core.h"
#include "log_core.h"

BUILTIN REAL sqrt(REAL x)
{
    return SQRT(x);
}

JET_CONST JET_OVERLOAD REAL __jet_estimate_rsqrt(REAL);

BUILTIN REAL rsqrt(REAL x)
{
    if (!__jet_has_estimates())
        return K(1) / SQRT(x);
    /* The result is y / sqrt(1 - e). If y is zero or infinite, any positive e in place of the NaN keeps it.
     */
    REAL y = __jet_estimate_rsqrt(x);
    REAL e = mul_add(-(x * y), y, K(1));
    e = choose(e < K(1), e, K(1));
#if SCALAR_BITS == 32
    return mul_add(y * K(0.5), e, y);
#else
    return mul_add(y * e, POLYNOMIAL(rsqrt, e), y);
#endif
}

/* With |x| = 2^(3 k + j) (1 + f), the root of the last two factors is guessed, and mended by Halley's step.
 */
BUILTIN REAL cbrt(REAL x)
{
    REAL e;
    REAL f = split_for_log(ABS(x), &e);
    REAL rounded = mul_add(e, K(1.0 / 3), K(ROUNDER + EXPONENT_BIAS));
    REAL j = mul_add(rounded - K(ROUNDER + EXPONENT_BIAS), K(-3), e);
    /* These parabolas give 2^j and its cube root, for a j of -1, 0 or 1. */
    REAL cube = (f + K(1)) * mul_add(j, mul_add(j, K(0.25), K(0.75)), K(1));
    REAL guess =
        POLYNOMIAL(cbrt, f) * mul_add(j, mul_add(j, K(0.026810787939486), K(0.233110261955387)), K(1));
    REAL square = guess * guess;
    REAL excess = mul_add(residual(guess, guess, -square), guess, residual(square, guess, -cube));
    REAL root = guess - guess * excess / mul_add(cube, K(3), excess + excess);
    return choose(is_finite(e), COPYSIGN(root * from_exponent_field(BITS_OF(rounded)), x), x);
}

BUILTIN REAL hypot(REAL x, REAL y)
{
    REAL sum = mul_add(x, x, y * y);
    REAL result = SQRT(sum);
    MASK unsafe = !is_safe_sum_of_squares(sum);
    if (SELDOM(unsafe)) {
        REAL scale = rescaling_for(sum);
        REAL rescaled = SQRT(mul_add(x * scale, x * scale, (y * scale) * (y * scale))) / scale;
        rescaled = choose((ABS(x) == K(INFINITY)) | (ABS(y) == K(INFINITY)), K(INFINITY), rescaled);
        result = choose(unsafe, rescaled, result);
    }
    return result;
}

/* `magnitude`, with the sign of x if n is odd. */
HELPER REAL signed_if_odd(REAL magnitude, REAL x, INT n)
{
    return flip_sign(magnitude, BITS_OF(x) & (CONVERT(n, UBITS) << (SCALAR_BITS - 1)));
}

/* 2 atanh(s + s_low) / ln(2), as the result plus `*tail`. */
HELPER REAL extended_series(REAL s, REAL s_low, __private REAL *tail)
{
    REAL z = s * s;
#if SCALAR_BITS == 32
    const REAL factor = K(2 * M_LOG2E);
    const REAL factor_low = K(2 * M_LOG2E - (float)(2 * M_LOG2E));
    REAL head = s * factor;
    REAL low = mul_add(s_low, mul_add(z, factor, factor), residual(s, factor, -head));
    *tail = mul_add(s, mul_add(z, POLYNOMIAL(power_log2, z), factor_low), low);
#else
    /* Exponents reach further in double, so the cubic term needs the extra precision too. */
    const REAL factor = K(0x1.ec709dc3a03fdp-1); /* 2 / (3 ln(2)) */
    const REAL factor_low = K(0x1.d27f05548af0cp-55);
    REAL cube = s * z;
    REAL sum = mul_add(s, K(3), cube);
    REAL low = mul_add(s, residual(s, s, -z), residual(s, z, -cube)) + (residual(s, K(3), -sum) + cube);
    low = mul_add(s_low, mul_add(z, K(3), K(3)), low);
    low = mul_add(cube * z, POLYNOMIAL(power_atanh, z), low);
    REAL head = sum * factor;
    *tail = mul_add(low, factor, mul_add(sum, factor_low, residual(sum, factor, -head)));
#endif
    return head;
}

/* log2 x with bits to spare, as the result plus `*low`. It is e + 2 atanh(s) / ln(2), with s = f / (2 + f).
 */
HELPER REAL extended_log2(REAL x, __private REAL *low)
{
    REAL e;
    REAL f = split_for_log(x, &e);
    REAL inverse = K(1) / (f + K(2));
    REAL s = f * inverse;
    REAL tail;
    REAL head = extended_series(s, residual(-s, f, mul_add(s, K(-2), f)) * inverse, &tail);
    REAL high = e + head + tail;
    *low = e - high + head + tail;
    return high;
}

/* 2^((y + y_low) log2 x), which has just the special cases of powr. */
HELPER REAL extended_power(REAL x, REAL y, REAL y_low)
{
    REAL log_low;
    REAL log_high = extended_log2(x, &log_low);
    REAL product = y * log_high;
    REAL correction = mul_add(y, log_low, residual(y, log_high, -product));
    correction = choose(y_low == K(0), correction, mul_add(y_low, log_high, correction));
    return corrected_exp2(product, choose(ABS(product) < K(2 * EXPONENT_BIAS), correction, K(0)));
}

HELPER REAL general_pow(REAL x, REAL y)
{
    REAL result = extended_power(ABS(x), y, K(0));
    result = choose((y == K(0)) | (x == K(1)) | ((x == K(-1)) & !is_nan(y)), K(1), result);
    MASK negative = has_sign_bit(x);
    if (SELDOM(negative)) {
        MASK whole = TRUNC(y) == y;
        MASK odd = whole & (TRUNC(y * K(0.5)) * K(2) != y);
        result = choose(negative & odd, -result, result);
        result = choose((x < K(0)) & is_finite(x) & !whole, K(NAN), result);
    }
    return result;
}

HELPER REAL general_pown(REAL x, INT n)
{
    /* Both parts of n convert exactly to float. */
    REAL y = CONVERT(n, REAL);
    REAL y_low = BY_TYPE(CONVERT(n & ~0xff, REAL) - y + CONVERT(n & 0xff, REAL), K(0));
    return choose(y == K(0), K(1), signed_if_odd(extended_power(ABS(x), y, y_low), x, n));
}

/* Squares are common, and their exponent is nearly always a constant that removes the general case. */
BUILTIN REAL pow(REAL x, REAL y)
{
    return choose(y == K(2), x * x, general_pow(x, y));
}

BUILTIN REAL pown(REAL x, INT n)
{
    return choose(CONVERT(n, BITS) == 2, x * x, general_pown(x, n));
}

BUILTIN REAL powr(REAL x, REAL y)
{
    return extended_power(x, y, K(0));
}

BUILTIN REAL rootn(REAL x, INT n)
{
    REAL degree = CONVERT(n, REAL);
    REAL y = K(1) / degree;
    REAL root = extended_power(ABS(x), y, residual(-y, degree, K(1)) * y);
    MASK undefined = (degree == K(0)) | ((x < K(0)) & (CONVERT(n & 1, BITS) == 0));
    return choose(undefined, K(NAN), signed_if_odd(root, x, n));
}

#endif
