/* The error and gamma functions. */
#ifndef TEMPLATE
#define TEMPLATE "special.cl"
#include "instantiate.h"
#else
#include "exp_core.h"

SLEEF(lgamma_u10)(REAL);
SLEEF(tgamma_u10)(REAL);

HELPER REAL erfc_of_magnitude(REAL x)
{
    const REAL centre = K(BY_TYPE(2, 4));
    REAL a = at_most(ABS(x), K(BY_TYPE(10.2, 27.3)));
    REAL inverse = K(1) / (a + centre);
    REAL factor = POLYNOMIAL(erfc, (a - centre) * inverse) * inverse;
    /* The exponential magnifies the rounding of the square. */
    REAL square = a * a;
    return mul_add(factor, residual(-a, a, square), factor) * shifted_exp(-square, 0);
}

BUILTIN REAL erf(REAL x)
{
#if SCALAR_BITS == 32
    /* 1 - e^ln(erfc |x|) is one formula for the whole range. */
    REAL a = at_most(ABS(x), K(4));
    return COPYSIGN(scaled_expm1(a * POLYNOMIAL(erf, a), K(1)), x);
#else
    return choose(ABS(x) < K(1), x * POLYNOMIAL(erf, x * x), COPYSIGN(K(1) - erfc_of_magnitude(x), x));
#endif
}

BUILTIN REAL erfc(REAL x)
{
    REAL tail = erfc_of_magnitude(x);
    return choose(x < K(0), K(2) - tail, tail);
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
