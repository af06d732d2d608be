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

BUILTIN REAL log1p(REAL x)
{
    REAL sum = x + K(1), e;
    REAL f = split_for_log(sum, &e);
    /* What the sum lost by rounding, as it shows in the logarithm. */
    REAL lost = choose(is_finite(e), (x - (sum - K(1))) / sum, K(0));
    return COPYSIGN(mul_add(e, K(M_LN2), reduced_log(f) + lost), x);
}

#endif
