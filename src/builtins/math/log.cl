/* The logarithms. */
#ifndef TEMPLATE
#define TEMPLATE "log.cl"
#include "instantiate.h"
#else
#include "log_core.h"

BUILTIN REAL log(REAL x)
{
    return natural_log(x);
}

BUILTIN REAL log2(REAL x)
{
    REAL e;
    REAL f = split_for_log(x, &e);
    return mul_add(reduced_log(f), K(M_LOG2E), e);
}

BUILTIN REAL log10(REAL x)
{
    REAL e;
    REAL f = split_for_log(x, &e);
    /* With log10(2) in two parts, a power of ten gives a whole number. */
    REAL small = mul_add(reduced_log(f), K(M_LOG10E), e * K(BY_TYPE(0x1.3509f8p-18, 0x1.fef311f12b358p-46)));
    return mul_add(e, K(BY_TYPE(0x1.344p-2, 0x1.34413509f78p-2)), small);
}

SLEEF(log1p_u10)(REAL);

BUILTIN REAL log1p(REAL x)
{
    /* SLEEF overflows on the largest arguments, and drops the last bit of a denormal. */
    REAL result = choose(ABS(x) < K(0x1p-60), x, __jet_sleef_log1p_u10(x));
    MASK huge = x > K(0x1p60);
    if (SELDOM(huge))
        result = choose(huge, log(x), result);
    return result;
}

#endif
