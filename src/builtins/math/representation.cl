/* The functions that take the encoding of a number apart or put it together. */
#ifndef TEMPLATE
#define TEMPLATE "representation.cl"
#include "instantiate.h"
#else

HELPER REAL power_of_two(INT exponent)
{
    return from_exponent_field(CONVERT(exponent + EXPONENT_BIAS, UBITS));
}

HELPER INT nearest_normal_exponent(INT n)
{
    return __builtin_elementwise_min(__builtin_elementwise_max(n, (INT)(1 - EXPONENT_BIAS)),
                                     (INT)EXPONENT_BIAS);
}

BUILTIN REAL ldexp(REAL x, INT n)
{
    /* The most extreme factor comes last, so whatever an earlier one rounds ends as zero anyway. */
    INT last = nearest_normal_exponent(n);
    INT middle = nearest_normal_exponent(n - last);
    INT first = nearest_normal_exponent(n - last - middle);
    return x * power_of_two(first) * power_of_two(middle) * power_of_two(last);
}

#if WIDTH > 1
BUILTIN REAL ldexp(REAL x, int n)
{
    return ldexp(x, (INT)n);
}
#endif

BUILTIN REAL frexp(REAL x, __private INT *exponent)
{
    BITS denormal = ABS(x) < SMALLEST_NORMAL;
    BITS ordinary = is_finite(x) & (x != K(0));
    UBITS bits = BITS_OF(choose(denormal, x * K(0x1p64), x));
    BITS field = __builtin_astype((bits & ~SIGN_BIT) >> MANTISSA_BITS, BITS);
    BITS unbiased = field - (denormal ? (BITS)(EXPONENT_BIAS + 63) : (BITS)(EXPONENT_BIAS - 1));
    *exponent = CONVERT(ordinary ? unbiased : (BITS)0, INT);
    return choose(ordinary, FROM_BITS((bits & (SIGN_BIT | MANTISSA_MASK)) | BITS_OF(K(0.5))), x);
}
IN_OTHER_SPACES(frexp, INT, (REAL x), x)

BUILTIN INT ilogb(REAL x)
{
    INT exponent;
    frexp(x, &exponent);
    INT result = CONVERT(x == K(0), INT) ? (INT)FP_ILOGB0 : exponent - 1;
    result = CONVERT(is_finite(x), INT) ? result : (INT)INT_MAX;
    return CONVERT(is_nan(x), INT) ? (INT)FP_ILOGBNAN : result;
}

BUILTIN REAL logb(REAL x)
{
    INT exponent;
    frexp(x, &exponent);
    return choose(x == K(0), K(-INFINITY), choose(is_finite(x), CONVERT(exponent - 1, REAL), x * x));
}

BUILTIN REAL nan(UBITS code)
{
    UBITS quiet = MANTISSA_MASK ^ (MANTISSA_MASK >> 1);
    return FROM_BITS(BITS_OF(K(INFINITY)) | quiet | (code & MANTISSA_MASK));
}

BUILTIN REAL nextafter(REAL x, REAL y)
{
    BITS outwards = (y > x) == (x > K(0));
    REAL next = choose(outwards, FROM_BITS(BITS_OF(x) + 1), FROM_BITS(BITS_OF(x) - 1));
    next = choose(x == K(0), COPYSIGN(FROM_BITS((UBITS)1), y), next);
    return choose(is_nan(x) | is_nan(y), x + y, choose(x == y, y, next));
}

#endif
