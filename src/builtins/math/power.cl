/* Powers and roots. */
#ifndef TEMPLATE
#define TEMPLATE "power.cl"
#include "instantiate.h"
#else

BUILTIN REAL sqrt(REAL x)
{
    return SQRT(x);
}

BUILTIN REAL rsqrt(REAL x)
{
    return K(1) / SQRT(x);
}

SLEEF(cbrt_u10)(REAL);

BUILTIN REAL cbrt(REAL x)
{
    return __jet_sleef_cbrt_u10(x);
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

#if SCALAR_BITS == 32
#include "exp_core.h"
#include "log_core.h"

/* log2 x to 28 bits, as the result plus `*low`. It is e + 2 atanh(s) / ln(2), with s = f / (2 + f). */
HELPER REAL extended_log2(REAL x, __private REAL *low)
{
    const REAL factor = K(2 * M_LOG2E);
    const REAL factor_low = K(2 * M_LOG2E - (float)(2 * M_LOG2E));

    REAL e;
    REAL f = split_for_log(x, &e);
    REAL inverse = K(1) / (f + K(2));
    REAL s = f * inverse;
    REAL s_low = exact_mul_add(-s, f, mul_add(s, K(-2), f)) * inverse;
    REAL z = s * s;

    REAL head = s * factor;
    REAL tail = mul_add(s_low, mul_add(z, factor, factor), exact_mul_add(s, factor, -head));
    tail = mul_add(s, mul_add(z, POLYNOMIAL(power_log2, z), factor_low), tail);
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
    REAL correction = mul_add(y, log_low, exact_mul_add(y, log_high, -product));
    correction = choose(y_low == K(0), correction, mul_add(y_low, log_high, correction));
    return corrected_exp2(product, choose(ABS(product) < K(256), correction, K(0)));
}

HELPER REAL general_powr(REAL x, REAL y)
{
    return extended_power(x, y, K(0));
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
    /* Both parts of n convert exactly. */
    REAL y = CONVERT(n, REAL);
    REAL y_low = CONVERT(n & ~0xff, REAL) - y + CONVERT(n & 0xff, REAL);
    return choose(n == 0, K(1), signed_if_odd(extended_power(ABS(x), y, y_low), x, n));
}

HELPER REAL positive_root(REAL x, REAL degree)
{
    REAL y = K(1) / degree;
    return extended_power(x, y, exact_mul_add(-y, degree, K(1)) * y);
}

#else

SLEEF(pow_u10)(REAL, REAL);

HELPER REAL general_pow(REAL x, REAL y)
{
    return __jet_sleef_pow_u10(x, y);
}

HELPER REAL general_powr(REAL x, REAL y)
{
    MASK infinite_log = (x == K(0)) | (x == K(INFINITY));
    MASK undefined = !(x >= K(0)) | (infinite_log & (y == K(0))) | ((x == K(1)) & !is_finite(y));
    return choose(undefined, K(NAN), general_pow(ABS(x), y));
}

HELPER REAL general_pown(REAL x, INT n)
{
    return general_pow(x, CONVERT(n, REAL));
}

HELPER REAL positive_root(REAL x, REAL degree)
{
    /* The logarithm magnifies the rounding of 1 / degree. Halves of y have exact products with the degree. */
    REAL y = K(1) / degree;
    REAL y_high = FROM_BITS(BITS_OF(y) >> 32 << 32);
    REAL y_low = (K(1) - y_high * degree - (y - y_high) * degree) * y;
    REAL root = general_pow(x, y);
    return choose((x > K(0)) & is_finite(x) & is_finite(root), mul_add(root, y_low * log(x), root), root);
}

#endif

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
    return general_powr(x, y);
}

BUILTIN REAL rootn(REAL x, INT n)
{
    REAL degree = CONVERT(n, REAL);
    MASK undefined = (degree == K(0)) | ((x < K(0)) & (CONVERT(n & 1, BITS) == 0));
    return choose(undefined, K(NAN), signed_if_odd(positive_root(ABS(x), degree), x, n));
}

#endif
