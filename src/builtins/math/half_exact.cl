/* The functions of half whose results are exact or correctly rounded. */
#ifndef TEMPLATE
#define TEMPLATE "half_exact.cl"
#include "instantiate.h"
#elif SCALAR_BITS == 32
#include "half.h"

UNARY_AS_FLOAT(ceil)
UNARY_AS_FLOAT(floor)
UNARY_AS_FLOAT(rint)
UNARY_AS_FLOAT(round)
UNARY_AS_FLOAT(trunc)
UNARY_AS_FLOAT(logb)
BINARY_AS_FLOAT(fmax)
BINARY_AS_FLOAT(fmin)
BINARY_AS_FLOAT(maxmag)
BINARY_AS_FLOAT(minmag)
BINARY_AS_FLOAT(fmod)
BINARY_AS_FLOAT(remainder)

/* Float has more than twice the precision, so rounding a sum or a root twice is the same as rounding once. */
BINARY_AS_FLOAT(fdim)
UNARY(sqrt, SQRT(x))

BUILTIN HALF fabs(HALF x)
{
    return ABS(x);
}

BUILTIN HALF copysign(HALF x, HALF y)
{
    return COPYSIGN(x, y);
}

BUILTIN HALF fma(HALF a, HALF b, HALF c)
{
    /* The product is exact. The sum is truncated, and left odd if inexact, so that it can be rounded again.
     */
    REAL product = widen(a) * widen(b);
    REAL sum = product + widen(c);
    REAL from_c = sum - product;
    REAL error = (product - (sum - from_c)) + (widen(c) - from_c);
    UBITS truncated = BITS_OF(sum) - ((BITS_OF(sum) ^ BITS_OF(error)) >> 31);
    return narrow(choose(ABS(error) > K(0), FROM_BITS(truncated | 1), sum));
}

BUILTIN HALF mad(HALF a, HALF b, HALF c)
{
#pragma clang fp contract(on)
    return a * b + c;
}

BUILTIN REAL fract(REAL, __private REAL *);
BUILTIN HALF fract(HALF x, __private HALF *whole)
{
    REAL below;
    REAL fraction = fract(widen(x), &below);
    *whole = narrow(below);
    return narrow(at_most(fraction, K(1 - HALF_EPSILON / 2)));
}
HALF_IN_OTHER_SPACES(fract, HALF, (HALF x), x)

BUILTIN REAL modf(REAL, __private REAL *);
BUILTIN HALF modf(HALF x, __private HALF *whole)
{
    REAL truncated;
    REAL fraction = modf(widen(x), &truncated);
    *whole = narrow(truncated);
    return narrow(fraction);
}
HALF_IN_OTHER_SPACES(modf, HALF, (HALF x), x)

BUILTIN REAL remquo(REAL, REAL, __private INT *);
BUILTIN HALF remquo(HALF x, HALF y, __private INT *quotient)
{
    return narrow(remquo(widen(x), widen(y), quotient));
}
HALF_IN_OTHER_SPACES(remquo, INT, (HALF x, HALF y), x, y)

BUILTIN REAL frexp(REAL, __private INT *);
BUILTIN HALF frexp(HALF x, __private INT *exponent)
{
    return narrow(frexp(widen(x), exponent));
}
HALF_IN_OTHER_SPACES(frexp, INT, (HALF x), x)

BUILTIN INT ilogb(REAL);
BUILTIN INT ilogb(HALF x)
{
    return ilogb(widen(x));
}

BUILTIN HALF ldexp(HALF x, INT n)
{
    /* This takes any half out of range, and keeps the product exact. */
    const INT limit = 64;
    n = __builtin_elementwise_min(__builtin_elementwise_max(n, -limit), limit);
    return narrow(widen(x) * from_exponent_field(CONVERT(n + EXPONENT_BIAS, UBITS)));
}

BUILTIN HALF nan(HALF_BITS code)
{
    return __builtin_astype((HALF_BITS)((code & (HALF_BITS)0x1ff) | (HALF_BITS)0x7e00), HALF);
}

BUILTIN HALF nextafter(HALF from, HALF to)
{
    REAL x = widen(from);
    REAL y = widen(to);
    UBITS bits = CONVERT(__builtin_astype(from, HALF_BITS), UBITS);
    HALF_BITS stepped = CONVERT((y > x) == (x > K(0)) ? bits + 1 : bits - 1, HALF_BITS);
    REAL next = choose(x == K(0), COPYSIGN(K(0x1p-24), y), widen(__builtin_astype(stepped, HALF)));
    return narrow(choose(is_nan(x) | is_nan(y), x + y, choose(x == y, y, next)));
}

#if WIDTH > 1
#define WITH_SCALAR(name, type, vector)                                                                      \
    BUILTIN HALF name(HALF x, type y)                                                                        \
    {                                                                                                        \
        return name(x, (vector)y);                                                                           \
    }

WITH_SCALAR(fmax, half, HALF)
WITH_SCALAR(fmin, half, HALF)
WITH_SCALAR(ldexp, int, INT)
#endif

#endif
