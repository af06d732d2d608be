/* The trigonometric functions. Arguments too large for a short reduction go to SLEEF. */
#ifndef TEMPLATE
#define TEMPLATE "trig.cl"
#include "instantiate.h"
#else
#include "trig_core.h"

SLEEF(sin_u10)(REAL);
SLEEF(cos_u10)(REAL);
SLEEF(tan_u10)(REAL);

BUILTIN REAL sin(REAL x)
{
    REAL result = moderate_sin(x);
    MASK huge = ABS(x) > TRIG_LIMIT;
    if (SELDOM(huge))
        result = choose(huge, __jet_sleef_sin_u10(x), result);
    return result;
}

BUILTIN REAL cos(REAL x)
{
    REAL result = moderate_cos(x);
    MASK huge = ABS(x) > TRIG_LIMIT;
    if (SELDOM(huge))
        result = choose(huge, __jet_sleef_cos_u10(x), result);
    return result;
}

BUILTIN REAL sincos(REAL x, __private REAL *cosine)
{
    REAL sine = moderate_sincos(x, cosine);
    MASK huge = ABS(x) > TRIG_LIMIT;
    if (SELDOM(huge)) {
        sine = choose(huge, __jet_sleef_sin_u10(x), sine);
        *cosine = choose(huge, __jet_sleef_cos_u10(x), *cosine);
    }
    return sine;
}
IN_OTHER_SPACES(sincos, REAL, (REAL x), x)

/* For an angle whose sine and cosine are both wanted. Once they are inlined, they share their work. */
BUILTIN REAL __jet_paired_sin(REAL x)
{
    REAL cosine;
    return sincos(x, &cosine);
}

BUILTIN REAL __jet_paired_cos(REAL x)
{
    REAL cosine;
    sincos(x, &cosine);
    return cosine;
}

BUILTIN REAL tan(REAL x)
{
    REAL result = moderate_tan(x);
    MASK huge = ABS(x) > TRIG_LIMIT;
    if (SELDOM(huge))
        result = choose(huge, __jet_sleef_tan_u10(x), result);
    return result;
}

/* x less the nearest even integer. It is exact. */
HELPER REAL modulo_two(REAL x)
{
    return mul_add(ROUND_EVEN(x * K(0.5)), K(-2), x);
}

BUILTIN REAL sinpi(REAL x)
{
    REAL turn = modulo_two(x);
    REAL r = at_most(ABS(turn), K(1) - ABS(turn));
    return COPYSIGN(reduced_sin(r * K(M_PI)), choose(r == K(0), x, turn));
}

BUILTIN REAL cospi(REAL x)
{
    return reduced_sin((K(0.5) - ABS(modulo_two(x))) * K(M_PI));
}

BUILTIN REAL tanpi(REAL x)
{
    return sinpi(x) / cospi(x);
}

#endif
