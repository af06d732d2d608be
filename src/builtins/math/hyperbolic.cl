/* The hyperbolic functions and their inverses. */
#ifndef TEMPLATE
#define TEMPLATE "hyperbolic.cl"
#include "instantiate.h"
#else
#include "exp_core.h"

/* e^|x| / 2, which is finite a little further than e^|x|. */
HELPER REAL half_of_exp(REAL x)
{
    return shifted_exp(at_most(ABS(x), K(BY_TYPE(90, 711))), -1);
}

BUILTIN REAL cosh(REAL x)
{
    REAL growing = half_of_exp(x);
    return growing + K(0.25) / growing;
}

BUILTIN REAL sinh(REAL x)
{
    REAL growing = half_of_exp(x);
    REAL z = x * x;
    REAL near_zero = mul_add(x, z * POLYNOMIAL(sinh, z), x);
    return choose(z < K(4), near_zero, COPYSIGN(growing - K(0.25) / growing, x));
}

BUILTIN REAL tanh(REAL x)
{
    REAL e = scaled_expm1(at_most(ABS(x + x), K(40)), K(1));
    return COPYSIGN(e / (e + K(2)), x);
}

/* The square of the argument can overflow. Long before that, both inverses have become ln(2 |x|). */
HELPER REAL repair_huge(REAL result, MASK huge, REAL x)
{
    if (SELDOM(huge))
        result = choose(huge, COPYSIGN(log(ABS(x)) + K(M_LN2), x), result);
    return result;
}

BUILTIN REAL asinh(REAL x)
{
    REAL a = ABS(x);
    REAL result = log1p(mul_add(a, a / (K(1) + SQRT(mul_add(a, a, K(1)))), a));
    return repair_huge(COPYSIGN(result, x), a > K(0x1p60), x);
}

BUILTIN REAL acosh(REAL x)
{
    REAL above = choose(x < K(1), K(NAN), x - K(1));
    return repair_huge(log1p(above + SQRT(mul_add(above, above, above + above))), x > K(0x1p60), x);
}

BUILTIN REAL atanh(REAL x)
{
    REAL a = ABS(x);
    return COPYSIGN(K(0.5) * log1p((a + a) / (K(1) - a)), x);
}

#endif
