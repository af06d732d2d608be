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

SLEEF(asinh_u10)(REAL);
SLEEF(acosh_u10)(REAL);
SLEEF(atanh_u10)(REAL);

/* SLEEF squares the argument, which can overflow. Long before that, both inverses have become ln(2 |x|). */
HELPER REAL repair_huge(REAL result, MASK huge, REAL x)
{
    if (SELDOM(huge))
        result = choose(huge, COPYSIGN(log(ABS(x)) + K(M_LN2), x), result);
    return result;
}

BUILTIN REAL asinh(REAL x)
{
    return repair_huge(__jet_sleef_asinh_u10(x), ABS(x) > K(0x1p60), x);
}

BUILTIN REAL acosh(REAL x)
{
    return repair_huge(__jet_sleef_acosh_u10(x), x > K(0x1p60), x);
}

BUILTIN REAL atanh(REAL x)
{
    return __jet_sleef_atanh_u10(x);
}

#endif
