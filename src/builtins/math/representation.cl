/* The functions that take the encoding of a number apart or put it together. */
#ifndef TEMPLATE
#define TEMPLATE "representation.cl"
#include "instantiate.h"
#else

/* Takes from `*n` as much as the exponent of a normal number holds, and gives that power of two. */
HELPER void take_factor(__private INT *n, __private REAL *factor)
{
    INT exponent = __builtin_elementwise_min(__builtin_elementwise_max(*n, (INT)(1 - EXPONENT_BIAS)),
                                             (INT)EXPONENT_BIAS);
    *n -= exponent;
    *factor = from_exponent_field(CONVERT(exponent + EXPONENT_BIAS, UBITS));
}

BUILTIN REAL ldexp(REAL x, INT n)
{
    /* The most extreme factor comes last, so whatever an earlier one rounds ends as zero anyway. */
    REAL first, middle, last;
    take_factor(&n, &last);
    take_factor(&n, &middle);
    take_factor(&n, &first);
    return x * first * middle * last;
}

#if WIDTH > 1
BUILTIN REAL ldexp(REAL x, int n)
{
    return ldexp(x, (INT)n);
}
#endif

BUILTIN REAL frexp(REAL x, __private INT *exponent)
{
    MASK denormal = ABS(x) < SMALLEST_NORMAL;
    MASK ordinary = is_finite(x) & (x != K(0));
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
    MASK outwards = (y > x) == (x > K(0));
    REAL next = choose(outwards, FROM_BITS(BITS_OF(x) + 1), FROM_BITS(BITS_OF(x) - 1));
    next = choose(x == K(0), COPYSIGN(FROM_BITS((UBITS)1), y), next);
    return choose(is_nan(x) | is_nan(y), x + y, choose(x == y, y, next));
}

#endif
