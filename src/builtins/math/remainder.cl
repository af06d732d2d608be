/* The exact remainders of a division. */
#ifndef TEMPLATE
#define TEMPLATE "remainder.cl"
#include "instantiate.h"
#else

/* How many low bits of the quotient remquo gives. */
#define QUOTIENT_BITS 7

/* a mod b, for a quotient that is short enough to be at most 1 too large after rounding. */
HELPER REAL short_division(REAL a, REAL b, __private REAL *quotient)
{
    REAL q = TRUNC(a / b);
    REAL r = choose(a < b, a, exact_mul_add(-q, b, a));
    *quotient = choose(r < K(0), q - K(1), q);
    return choose(r < K(0), r + b, r);
}

HELPER MASK has_long_quotient(REAL a, REAL b)
{
    return (a > b * K(BY_TYPE(0x1p22, 0x1p51))) & (a < K(INFINITY)) & (b > K(0));
}

#if WIDTH == 1
/* Takes multiples of b from a until the quotient is short, leaving the low bits of the quotient as they are.
 */
static JET_RARE JET_CONST JET_OVERLOAD REAL shorten_quotient(REAL a, REAL b)
{
    while (has_long_quotient(a, b)) {
        REAL ignored;
        a = short_division(a, ldexp(b, ilogb(a) - ilogb(b) - (MANTISSA_BITS - 1 - QUOTIENT_BITS)), &ignored);
    }
    return a;
}
#else
HELPER REAL shorten_quotient(REAL a, REAL b)
{
#pragma unroll
    for (int i = 0; i < WIDTH; i++)
        a[i] = shorten_quotient(a[i], b[i]);
    return a;
}
#endif

/* |x| mod |y|, and a number with the low bits of the truncated quotient. */
HELPER REAL divide_magnitudes(REAL x, REAL y, __private REAL *quotient)
{
    REAL a = ABS(x);
    if (SELDOM(has_long_quotient(a, ABS(y))))
        a = shorten_quotient(a, ABS(y));
    return short_division(a, ABS(y), quotient);
}

BUILTIN REAL fmod(REAL x, REAL y)
{
    REAL ignored;
    return COPYSIGN(divide_magnitudes(x, y, &ignored), x);
}

BUILTIN REAL remquo(REAL x, REAL y, __private INT *quotient)
{
    REAL q;
    REAL r = divide_magnitudes(x, y, &q);
    MASK odd = (BITS_OF(q + K(ROUNDER)) & 1) != 0;
    MASK round_up = (r + r > ABS(y)) | ((r + r == ABS(y)) & odd);
    q = choose(is_nan(r), K(0), choose(round_up, q + K(1), q));

    INT low_bits = CONVERT(BITS_OF(q + K(ROUNDER)) & ((1 << QUOTIENT_BITS) - 1), INT);
    *quotient = CONVERT(has_sign_bit(x) != has_sign_bit(y), INT) ? -low_bits : low_bits;
    return flip_sign(choose(round_up, r - ABS(y), r), BITS_OF(x));
}
IN_OTHER_SPACES(remquo, INT, (REAL x, REAL y), x, y)

BUILTIN REAL remainder(REAL x, REAL y)
{
    INT ignored;
    return remquo(x, y, &ignored);
}

#endif
