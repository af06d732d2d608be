/* The error and gamma functions. */
#ifndef TEMPLATE
#define TEMPLATE "special.cl"
#include "instantiate.h"
#else
#include "exp_core.h"

SLEEF(erf_u10)(REAL);
SLEEF(erfc_u15)(REAL);
SLEEF(lgamma_u10)(REAL);
SLEEF(tgamma_u10)(REAL);

BUILTIN REAL erf(REAL x)
{
#if SCALAR_BITS == 32
    /* 1 - e^ln(erfc |x|) is one formula for the whole range. */
    REAL a = at_most(ABS(x), K(4));
    return COPYSIGN(scaled_expm1(a * POLYNOMIAL(erf, a), K(1)), x);
#else
    return __jet_sleef_erf_u10(x);
#endif
}

BUILTIN REAL erfc(REAL x)
{
    return __jet_sleef_erfc_u15(x);
}

BUILTIN REAL tgamma(REAL x)
{
    return __jet_sleef_tgamma_u10(x);
}

BUILTIN REAL lgamma(REAL x)
{
    return __jet_sleef_lgamma_u10(x);
}

BUILTIN REAL lgamma_r(REAL x, __private INT *sign)
{
    /* Below zero, gamma has a pole at each integer and is negative above the odd ones. */
    REAL below = __builtin_elementwise_floor(x);
    REAL sign_below_zero = choose(TRUNC(below * K(0.5)) * K(2) == below, K(1), K(-1));
    *sign = CONVERT(choose(x > K(0), K(1), choose(below < x, sign_below_zero, K(0))), INT);
    return lgamma(x);
}
IN_OTHER_SPACES(lgamma_r, INT, (REAL x), x)

#endif
