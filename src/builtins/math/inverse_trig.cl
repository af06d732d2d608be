/* The inverse trigonometric functions. Helpers take the size of a half turn: pi, or 1. */
#ifndef TEMPLATE
#define TEMPLATE "inverse_trig.cl"
#include "instantiate.h"
#else

HELPER REAL from_radians(REAL angle, double half_turn)
{
    return angle * K(half_turn / M_PI);
}

/* asin |x| up to 1/2. Beyond that, half of acos |x|. */
HELPER REAL reduced_asin(REAL x, double half_turn)
{
    MASK small = ABS(x) < K(0.5);
    REAL z = choose(small, x * x, mul_add(ABS(x), K(-0.5), K(0.5)));
    REAL s = choose(small, ABS(x), SQRT(z));
    return from_radians(mul_add(s * z, POLYNOMIAL(asin, z), s), half_turn);
}

HELPER REAL arc_sine(REAL x, double half_turn)
{
    REAL angle = reduced_asin(x, half_turn);
    return COPYSIGN(choose(ABS(x) < K(0.5), angle, mul_add(angle, K(-2), K(half_turn / 2))), x);
}

HELPER REAL arc_cosine(REAL x, double half_turn)
{
    REAL angle = COPYSIGN(reduced_asin(x, half_turn), x);
    REAL near_an_end = mul_add(angle, K(2), choose(x < K(0), K(half_turn), K(0)));
    return choose(ABS(x) < K(0.5), K(half_turn / 2) - angle, near_an_end);
}

/* The angle of a point in the first quadrant. */
HELPER REAL first_quadrant_angle(REAL y, REAL x, double half_turn)
{
    MASK steep = y > x;
    REAL t = choose(steep, x, y) / choose(steep, y, x);
    REAL z = t * t;
    REAL angle = from_radians(mul_add(t * z, POLYNOMIAL(atan, z), t), half_turn);
    angle = choose(steep, K(half_turn / 2) - angle, angle);
    /* This serves two infinities, and programs that take 4 * atan(1) for pi. */
    return choose(x == y, K(half_turn / 4), angle);
}

HELPER REAL angle_of(REAL y, REAL x, double half_turn)
{
    REAL angle = choose(ABS(y) + ABS(x) == K(0), K(0), first_quadrant_angle(ABS(y), ABS(x), half_turn));
    return COPYSIGN(choose(has_sign_bit(x), K(half_turn) - angle, angle), y);
}

#define INVERSES(suffix, half_turn)                                                                          \
    BUILTIN REAL asin##suffix(REAL x)                                                                        \
    {                                                                                                        \
        return arc_sine(x, half_turn);                                                                       \
    }                                                                                                        \
    BUILTIN REAL acos##suffix(REAL x)                                                                        \
    {                                                                                                        \
        return arc_cosine(x, half_turn);                                                                     \
    }                                                                                                        \
    BUILTIN REAL atan##suffix(REAL x)                                                                        \
    {                                                                                                        \
        return COPYSIGN(first_quadrant_angle(ABS(x), K(1), half_turn), x);                                   \
    }                                                                                                        \
    BUILTIN REAL atan2##suffix(REAL y, REAL x)                                                               \
    {                                                                                                        \
        return angle_of(y, x, half_turn);                                                                    \
    }

INVERSES(, M_PI)
INVERSES(pi, 1)

#endif
