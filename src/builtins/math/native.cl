/*
 * The native_ functions, good to about 16 bits on ordinary arguments, and the half_ functions. Zeros,
 * infinities and NaN give what the full functions give.
 */
#ifndef TEMPLATE
#define TEMPLATE "native.cl"
#include "instantiate.h"
#elif SCALAR_BITS == 32
#include "log_core.h"
#include "trig_core.h"

BUILTIN REAL native_exp2(REAL x)
{
    /* The ends of this range have the exponent fields of zero and infinity. */
    x = within(x, K(-EXPONENT_BIAS), K(EXPONENT_BIAS + 1));
    /* Rounding to the nearest would take finite results to infinity. */
    REAL k = __builtin_elementwise_floor(x);
    REAL r = x - k;
    REAL scale = from_exponent_field(BITS_OF(k + K(ROUNDER + EXPONENT_BIAS)));
    return mul_add(r, POLYNOMIAL(native_exp2, r), K(1)) * scale;
}

BUILTIN REAL native_log2(REAL x)
{
    REAL e;
    REAL f = split_for_log(x, &e);
    return mul_add(f, POLYNOMIAL(native_log2, f), e);
}

/* x less the nearest multiple of pi, and in `*sign` whether that multiple is odd. Huge x give junk. */
HELPER REAL modulo_pi(REAL x, __private UBITS *sign)
{
    REAL rounded = mul_add(x, K(M_1_PI), K(ROUNDER));
    REAL k = rounded - K(ROUNDER);
    *sign = parity_as_sign(rounded);
    return mul_add(k, K(-0x1.fb5444p-11), mul_add(k, K(-0x1.92p1), x));
}

BUILTIN REAL native_sin(REAL x)
{
    UBITS sign;
    REAL r = modulo_pi(x, &sign);
    return flip_sign(within(r * mul_add(r * r, POLYNOMIAL(native_sin, r * r), K(1)), K(-1), K(1)), sign);
}

BUILTIN REAL native_cos(REAL x)
{
    UBITS sign;
    REAL r = modulo_pi(x, &sign);
    /* Up to here the polynomial stays within [-1, 1]. */
    REAL z = at_most(r * r, K(8));
    return flip_sign(mul_add(z, POLYNOMIAL(native_cos, z), K(1)), sign);
}

#define UNARY(name, value)                                                                                   \
    BUILTIN REAL name(REAL x)                                                                                \
    {                                                                                                        \
        return value;                                                                                        \
    }
#define BINARY(name, value)                                                                                  \
    BUILTIN REAL name(REAL x, REAL y)                                                                        \
    {                                                                                                        \
        return value;                                                                                        \
    }

UNARY(native_exp, native_exp2(x *K(M_LOG2E)))
UNARY(native_exp10, native_exp2(x *K(M_LN10 / M_LN2)))
UNARY(native_log, native_log2(x) * K(M_LN2))
UNARY(native_log10, native_log2(x) * K(M_LN2 / M_LN10))
UNARY(native_recip, K(1) / x)
UNARY(native_rsqrt, rsqrt(x))
UNARY(native_sqrt, SQRT(x))
UNARY(native_tan, tan(x))
BINARY(native_divide, x / y)
BINARY(native_powr, native_exp2(y *native_log2(x)))

/* These must keep the special cases of the full functions, and those are most of the difference in cost. */
UNARY(half_cos, cos(x))
UNARY(half_exp, exp(x))
UNARY(half_exp2, exp2(x))
UNARY(half_exp10, exp10(x))
UNARY(half_log, log(x))
UNARY(half_log2, log2(x))
UNARY(half_log10, log10(x))
UNARY(half_recip, K(1) / x)
UNARY(half_rsqrt, rsqrt(x))
UNARY(half_sin, sin(x))
UNARY(half_sqrt, SQRT(x))
UNARY(half_tan, tan(x))
BINARY(half_divide, x / y)
BINARY(half_powr, powr(x, y))

#endif
