/* The exponential functions. */
#ifndef TEMPLATE
#define TEMPLATE "exp.cl"
#include "instantiate.h"
#else
#include "exp_core.h"

BUILTIN REAL exp(REAL x)
{
    return shifted_exp(within(x, K(BY_TYPE(-105, -746)), K(BY_TYPE(89, 710))), 0);
}

BUILTIN REAL exp2(REAL x)
{
    /* Adding -0 changes nothing, so it costs nothing. */
    return corrected_exp2(x, K(-0.0));
}

BUILTIN REAL exp10(REAL x)
{
    x = within(x, K(BY_TYPE(-46, -325)), K(BY_TYPE(39, 309)));
    REAL rounded = mul_add(x, K(M_LN10 / M_LN2), K(EXP_ROUNDER));
    REAL k = rounded - K(EXP_ROUNDER);
    /* x - k log10(2), in two parts. */
    REAL r = mul_add(k, K(BY_TYPE(-0x1.3442p-2, -0x1.34413509f78p-2)), x);
    r = mul_add(k, K(BY_TYPE(0x1.95ec1p-19, -0x1.fef311f12b358p-46)), r);
    return scale_by(mul_add(r, POLYNOMIAL(exp10, r), K(1)), rounded);
}

BUILTIN REAL expm1(REAL x)
{
    /* Just below overflow, the power of two in the result is itself too large. */
    MASK large = x > K(1);
    REAL scaled = scaled_expm1(within(x, K(-40), K(BY_TYPE(89, 710))), choose(large, K(0.5), K(1)));
    return COPYSIGN(choose(large, scaled + scaled, scaled), x);
}

#endif
