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

/* Zero at the poles. Between those at and below zero, the sign alternates. */
HELPER REAL sign_of_gamma(REAL x)
{
    REAL below = __builtin_elementwise_floor(x);
    REAL alternating = choose(TRUNC(below * K(0.5)) * K(2) == below, K(1), K(-1));
    return choose(x > K(0), K(1), choose(below < x, alternating, K(0)));
}

BUILTIN REAL tgamma(REAL x)
{
    REAL result = __jet_sleef_tgamma_u10(x);
    MASK near_underflow = x < K(BY_TYPE(-30, -165));
    if (SELDOM(near_underflow)) {
        /* SLEEF's reflection underflows before the result does. Legendre's duplication formula does not. */
        REAL product = __jet_sleef_tgamma_u10(x * K(0.5)) * exp2(x) * K(M_2_SQRTPI / 4);
        product *= __jet_sleef_tgamma_u10(mul_add(x, K(0.5), K(0.5)));
        result = choose(near_underflow, COPYSIGN(product, sign_of_gamma(x)), result);
    }
    return result;
}

BUILTIN REAL lgamma(REAL x)
{
    return __jet_sleef_lgamma_u10(x);
}

BUILTIN REAL lgamma_r(REAL x, __private INT *sign)
{
    *sign = CONVERT(sign_of_gamma(x), INT);
    return lgamma(x);
}
IN_OTHER_SPACES(lgamma_r, INT, (REAL x), x)

#endif
