/*
 * The transcendental functions of half. The 16 bits of the native_ functions are more than these need, and
 * plain formulas neither overflow nor cancel much. All are within 0.7 ulp.
 */
#ifndef TEMPLATE
#define TEMPLATE "half_transcendental.cl"
#include "instantiate.h"
#elif SCALAR_BITS == 32
#include "half.h"
#include "trig_core.h"

/* For functions that are all but x below `limit`, where their formula cancels. */
HELPER REAL unless_small(REAL x, float limit, REAL formula)
{
    return choose(ABS(x) < limit, x, formula);
}

UNARY(exp, native_exp(x))
UNARY(exp2, native_exp2(x))
UNARY(exp10, native_exp10(x))
UNARY_AS_FLOAT(expm1)

UNARY(log, native_log(x))
UNARY(log2, native_log2(x))
UNARY(log10, native_log10(x))
UNARY(log1p, unless_small(x, 0x1p-13f, native_log(x + K(1))))

UNARY(rsqrt, K(1) / SQRT(x))
UNARY(cbrt, COPYSIGN(native_exp2(native_log2(ABS(x)) * K(1.0 / 3)), x))
BINARY(hypot,
       choose((ABS(x) == K(INFINITY)) | (ABS(y) == K(INFINITY)), K(INFINITY), SQRT(mul_add(x, x, y *y))))
BINARY_AS_FLOAT(pow)
BINARY_AS_FLOAT(powr)

#define WITH_INTEGER_AS_FLOAT(name)                                                                          \
    BUILTIN REAL name(REAL, INT);                                                                            \
    BUILTIN HALF name(HALF x, INT n)                                                                         \
    {                                                                                                        \
        return narrow(name(widen(x), n));                                                                    \
    }

WITH_INTEGER_AS_FLOAT(pown)
WITH_INTEGER_AS_FLOAT(rootn)

/* No half is beyond TRIG_LIMIT. */
UNARY(sin, moderate_sin(x))
UNARY(cos, moderate_cos(x))
UNARY(tan, moderate_tan(x))
UNARY_AS_FLOAT(sinpi)
UNARY_AS_FLOAT(cospi)
UNARY_AS_FLOAT(tanpi)

BUILTIN HALF sincos(HALF x, __private HALF *cosine)
{
    REAL wide_cosine;
    REAL sine = moderate_sincos(widen(x), &wide_cosine);
    *cosine = narrow(wide_cosine);
    return narrow(sine);
}
HALF_IN_OTHER_SPACES(sincos, HALF, (HALF x), x)

UNARY_AS_FLOAT(asin)
UNARY_AS_FLOAT(acos)
UNARY_AS_FLOAT(atan)
BINARY_AS_FLOAT(atan2)
UNARY_AS_FLOAT(asinpi)
UNARY_AS_FLOAT(acospi)
UNARY_AS_FLOAT(atanpi)
BINARY_AS_FLOAT(atan2pi)

UNARY_AS_FLOAT(sinh)
UNARY_AS_FLOAT(cosh)
UNARY_AS_FLOAT(tanh)
UNARY(asinh, unless_small(x, 0x1p-7f, COPYSIGN(native_log(ABS(x) + SQRT(mul_add(x, x, K(1)))), x)))
UNARY(acosh, choose(x < K(1), K(NAN), native_log(x + SQRT(mul_add(x, x, K(-1))))))
UNARY(atanh, unless_small(x, 0x1p-7f, native_log2((K(1) + x) / (K(1) - x)) * K(M_LN2 / 2)))

UNARY_AS_FLOAT(erf)
UNARY_AS_FLOAT(erfc)
UNARY_AS_FLOAT(tgamma)
UNARY_AS_FLOAT(lgamma)

BUILTIN REAL lgamma_r(REAL, __private INT *);
BUILTIN HALF lgamma_r(HALF x, __private INT *sign)
{
    return narrow(lgamma_r(widen(x), sign));
}
HALF_IN_OTHER_SPACES(lgamma_r, INT, (HALF x), x)

#endif
