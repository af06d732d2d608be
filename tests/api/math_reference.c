#include "math_reference.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define PI 3.14159265358979323846264338327950288L
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static long double sin_pi(long double x)
{
    long double turn = remainderl(x, 2);
    long double r = fminl(fabsl(turn), 1 - fabsl(turn));
    return copysignl(sinl(PI * r), r == 0 ? x : turn);
}

static long double cos_pi(long double x)
{
    return sinl(PI * (0.5L - fabsl(remainderl(x, 2))));
}

static long double power_of_positive(long double x, long double y)
{
    return isnan(y * logl(x)) ? NAN : powl(fabsl(x), y);
}

static long double root(long double x, int n)
{
    if (n == 0 || (x < 0 && n % 2 == 0))
        return NAN;
    return copysignl(powl(fabsl(x), 1.0L / n), n % 2 ? x : 1);
}

static long double fraction(long double x)
{
    return x == 0 || isinf(x) ? copysignl(0, x) : x - floorl(x);
}

static int binary_exponent(long double x)
{
    return isfinite(x) && x != 0 ? ilogbl(x) + 1 : 0;
}

static long double low_quotient_bits(long double x, long double y)
{
    long double rest = remainderl(x, y);
    if (isnan(rest) || isinf(y))
        return 0;
    long double part = fmodl(x, 128 * y);
    return (int)roundl((part - rest) / y) % 128;
}

static long double sign_of_gamma(long double x)
{
    if (x > 0)
        return 1;
    if (!(floorl(x) < x))
        return 0;
    return fmodl(floorl(x), 2) == 0 ? 1 : -1;
}

static long double larger_magnitude(long double x, long double y, int direction)
{
    if (direction * fabsl(x) > direction * fabsl(y))
        return x;
    if (direction * fabsl(y) > direction * fabsl(x))
        return y;
    return direction > 0 ? fmaxl(x, y) : fminl(x, y);
}

/* Adding 0 hides the sign of a zero where the specification leaves it open. */
/* clang-format off */
#define FUNCTIONS(X) \
    X(acos, "acos(x)", acosl(x), 4, -1, 1) \
    X(acosh, "acosh(x)", acoshl(x), 4, 1, 4) \
    X(acospi, "acospi(x)", acosl(x) / PI, 5, -1, 1) \
    X(asin, "asin(x)", asinl(x), 4, -1, 1) \
    X(asinh, "asinh(x)", asinhl(x), 4, -4, 4) \
    X(asinpi, "asinpi(x)", asinl(x) / PI, 5, -1, 1) \
    X(atan, "atan(x)", atanl(x), 5, -3, 3) \
    X(atan2, "atan2(x, y)", atan2l(x, y), 6, -3, 3) \
    X(atan2pi, "atan2pi(x, y)", atan2l(x, y) / PI, 6, -3, 3) \
    X(atanh, "atanh(x)", atanhl(x), 5, -1, 1) \
    X(atanpi, "atanpi(x)", atanl(x) / PI, 5, -3, 3) \
    X(cbrt, "cbrt(x)", cbrtl(x), 2, -8, 8) \
    X(ceil, "ceil(x)", ceill(x), 0, -9, 9) \
    X(copysign, "copysign(x, y)", copysignl(x, y), 0, -9, 9) \
    X(cos, "cos(x)", cosl(x), 4, -7, 7) \
    X(cosh, "cosh(x)", coshl(x), 4, -3, 3) \
    X(cospi, "cospi(x)", cos_pi(x), 4, -3, 3) \
    X(erf, "erf(x)", erfl(x), 16, -5, 5) \
    X(erfc, "erfc(x)", erfcl(x), 16, -3, 28) \
    X(exp, "exp(x)", expl(x), 3, -110, 90) \
    X(exp10, "exp10(x)", powl(10, x), 3, -47, 40) \
    X(exp2, "exp2(x)", exp2l(x), 3, -155, 130) \
    X(expm1, "expm1(x)", expm1l(x), 3, -2, 2) \
    X(fabs, "fabs(x)", fabsl(x), 0, -9, 9) \
    X(fdim, "fdim(x, y)", fdiml(x, y), 0.5, -9, 9) \
    X(floor, "floor(x)", floorl(x), 0, -9, 9) \
    X(fma, "fma(x, y, -x)", fmal(x, y, -x), 0.5, 0.9, 1.1) \
    X(fmax, "fmax(x, y) + 0", fmaxl(x, y) + 0, 0, -9, 9) \
    X(fmin, "fmin(x, y) + 0", fminl(x, y) + 0, 0, -9, 9) \
    X(fmod, "fmod(x, y)", fmodl(x, y), 0, -99, 99) \
    X(fract, "fract(x, &t)", fraction(x), 1, -9, 9) \
    X(fract_whole, "(fract(x, &t), t)", floorl(x), 0, -9, 9) \
    X(frexp, "frexp(x, &i)", ldexpl(x, -binary_exponent(x)), 0, -9, 9) \
    X(frexp_exponent, "(frexp(x, &i), AS_T(i))", binary_exponent(x), 0, -9, 9) \
    X(hypot, "hypot(x, y)", hypotl(x, y), 4, -9, 9) \
    X(ilogb, "AS_T(ilogb(x))", isnan(x) ? INT_MAX : x == 0 ? INT_MIN : ilogbl(x), 0.5, -9, 9) \
    X(ldexp, "ldexp(x, n)", ldexpl(x, n), 0.5, -9, 9) \
    X(lgamma, "lgamma(x)", lgammal(x), 16, 3, 99) \
    X(lgamma_sign, "(lgamma_r(x, &i), AS_T(i))", sign_of_gamma(x), 0, -9, 9) \
    X(log, "log(x)", logl(x), 3, 0.3, 3) \
    X(log10, "log10(x)", log10l(x), 3, 0.3, 3) \
    X(log1p, "log1p(x)", log1pl(x), 2, -1, 2) \
    X(log2, "log2(x)", log2l(x), 3, 0.3, 3) \
    X(logb, "logb(x)", logbl(x), 0, -9, 9) \
    X(maxmag, "maxmag(x, y) + 0", larger_magnitude(x, y, 1) + 0, 0, -9, 9) \
    X(minmag, "minmag(x, y) + 0", larger_magnitude(x, y, -1) + 0, 0, -9, 9) \
    X(modf, "modf(x, &t)", copysignl(isinf(x) ? 0 : x - truncl(x), x), 0, -9, 9) \
    X(modf_whole, "(modf(x, &t), t)", truncl(x), 0, -9, 9) \
    X(pow, "pow(x, y)", powl(x, y), 16, -3, 30) \
    X(pown, "pown(x, n)", powl(x, n), 16, -1.5, 1.5) \
    X(powr, "powr(x, y)", power_of_positive(x, y), 16, 0, 30) \
    X(remainder, "remainder(x, y)", remainderl(x, y), 0, -99, 99) \
    X(remquo_quotient, "(remquo(x, y, &i), AS_T(i))", low_quotient_bits(x, y), 0, -99, 99) \
    X(rint, "rint(x)", rintl(x), 0, -9, 9) \
    X(rootn, "rootn(x, n)", root(x, n), 16, -99, 99) \
    X(round, "round(x)", roundl(x), 0, -9, 9) \
    X(rsqrt, "rsqrt(x)", 1 / sqrtl(x), 2, 0, 4) \
    X(sin, "sin(x)", sinl(x), 4, -7, 7) \
    X(sincos_sin, "sincos(x, &t)", sinl(x), 4, -7, 7) \
    X(sincos_cos, "(sincos(x, &t), t)", cosl(x), 4, -7, 7) \
    X(sinh, "sinh(x)", sinhl(x), 4, -4, 4) \
    X(sinpi, "sinpi(x)", sin_pi(x), 4, -3, 3) \
    X(sqrt, "sqrt(x)", sqrtl(x), 0.5, 0, 4) \
    X(tan, "tan(x)", tanl(x), 5, -7, 7) \
    X(tanh, "tanh(x)", tanhl(x), 5, -2, 2) \
    X(tanpi, "tanpi(x)", sin_pi(x) / cos_pi(x), 6, -3, 3) \
    X(tgamma, "tgamma(x)", tgammal(x), 16, -190, 180) \
    X(trunc, "trunc(x)", truncl(x), 0, -9, 9) \
    X(half_powr, "half_powr(x, y)", power_of_positive(x, y), 8192, 0, 30) \
    X(native_cos, "native_cos(x) + 2", cosl(x) + 2, 16, -1e4, 1e4) \
    X(native_exp, "native_exp(x)", expl(x), 256, -80, 80) \
    X(native_exp10, "native_exp10(x)", powl(10, x), 256, -35, 35) \
    X(native_log, "native_log(x)", logl(x), 256, 0.01, 9) \
    X(native_log10, "native_log10(x)", log10l(x), 256, 0.01, 9) \
    X(native_powr, "native_powr(x, y)", powl(x, y), 512, 0.01, 9) \
    X(native_sin, "native_sin(x) + 2", sinl(x) + 2, 16, -1e4, 1e4) \
    X(native_tan, "native_tan(x)", tanl(x), 16, -1e4, 1e4)
/* clang-format on */

#define DEFINE_REFERENCE(name, expression, value, ...)                                                       \
    static long double reference_##name(long double x, long double y, int n)                                 \
    {                                                                                                        \
        (void)y, (void)n;                                                                                    \
        return value;                                                                                        \
    }
#define DESCRIBE(name, expression, value, ...) {expression, reference_##name, __VA_ARGS__},

FUNCTIONS(DEFINE_REFERENCE)
const struct math_function math_functions[] = {FUNCTIONS(DESCRIBE)};
const size_t math_function_count = COUNT(math_functions);

static bool is_native(const struct math_function *function)
{
    return strstr(function->expression, "native_");
}

bool is_float_only(const struct math_function *function)
{
    return is_native(function) || strstr(function->expression, "half_");
}

/* For half this is less than the specification allows. The fraction of a tiny negative number stops below 1.
 */
double math_bound(const struct math_function *function, enum math_type type)
{
    return type == MATH_HALF && function->reference != reference_fract ? fmin(function->ulps, 0.7)
                                                                       : function->ulps;
}

static const struct {
    int precision, least_exponent;
} formats[] = {{11, -13}, {FLT_MANT_DIG, FLT_MIN_EXP}, {DBL_MANT_DIG, DBL_MIN_EXP}};

/* Each is tried with both signs. */
/* clang-format off */
static const double edges[] = {
    0, INFINITY, NAN, 0.5, 1, 1.5, 2, 2.5, 3, M_PI_2, M_PI,
    /* the limits of half */
    0x1p-24, 0x1p-14, 65504,
    /* of float */
    FLT_TRUE_MIN, 3 * FLT_TRUE_MIN, FLT_MIN, FLT_MAX, 0x1.fffffep-2, 0x1.fffffep-1, 0x1.000002p0, 0x1.000002p23,
    /* and of double */
    DBL_TRUE_MIN, 3 * DBL_TRUE_MIN, DBL_MIN, DBL_MAX, 0x1.fffffffffffffp-2, 0x1.0000000000001p0, 0x1.0000000000001p52,
    /* just short of overflow and underflow */
    88.72, 89.41, 103.9, 127.9, 149.5, 709.78, 710.47, 745.1, 1023.9, 1074.5,
    /* very near a multiple of pi / 2 */
    252.89820861816406, 45.553093477052,
};
/* clang-format on */
static const int edge_integers[] = {0,   1,    -1,   2,     -2,        3,       -3,
                                    277, -277, 2097, -2097, 0x1000001, INT_MAX, INT_MIN};

static long double signed_edge(size_t index)
{
    return index % 2 ? -edges[index / 2] : edges[index / 2];
}

/* A well-mixed function of the seed. */
static uint64_t scramble(uint64_t seed)
{
    for (int round = 0; round < 3; round++)
        seed = (seed ^ seed >> 31) * 0x9e3779b97f4a7c15 + 1;
    return seed ^ seed >> 31;
}

static long double random_between(uint64_t seed, long double low, long double high)
{
    return low + (high - low) * scramble(seed) * 0x1p-64L;
}

/* With an exponent that is uniform in [-range, range]. */
static long double random_magnitude(uint64_t seed, int range)
{
    return exp2l(random_between(seed, -range, range)) * (scramble(~seed) % 2 ? 1 : -1);
}

static long double round_to_type(long double x, enum math_type type)
{
    if (type == MATH_HALF)
        return (_Float16)x;
    return type == MATH_DOUBLE ? (double)x : (float)x;
}

static long double half_with_bits(uint16_t bits)
{
    _Float16 value;
    memcpy(&value, &bits, sizeof(value));
    return value;
}

struct math_arguments math_sample(const struct math_function *function, enum math_type type, size_t index)
{
    const size_t edge_count = 2 * COUNT(edges);
    uint64_t seed = 3 * index;
    struct math_arguments sample = {.n = (int)random_between(seed + 2, -300, 300)};
    bool has_narrow_domain = is_native(function) || function->reference == reference_lgamma;

    if (has_narrow_domain || (index >= edge_count * edge_count && index % 2)) {
        sample.x = random_between(seed, function->low, function->high);
        sample.y = random_between(seed + 1, function->low, function->high);
    } else if (index < edge_count * edge_count) {
        sample.x = signed_edge(index % edge_count);
        sample.y = signed_edge(index / edge_count);
        sample.n = edge_integers[index / edge_count % COUNT(edge_integers)];
    } else {
        int whole_range = formats[type].precision - formats[type].least_exponent;
        int range = index % 4 ? (type == MATH_HALF ? 4 : 20) : whole_range;
        sample.x = random_magnitude(seed, range);
        sample.y = random_magnitude(seed + 1, range);
    }
    if (index >= MATH_SAMPLE_COUNT && !has_narrow_domain) {
        sample.x = half_with_bits((uint16_t)index);
        sample.n /= 10;
    }
    sample.x = round_to_type(sample.x, type);
    sample.y = round_to_type(sample.y, type);
    return sample;
}

double math_error(const struct math_function *function, enum math_type type, struct math_arguments arguments,
                  long double result)
{
    long double exact = function->reference(arguments.x, arguments.y, arguments.n);
    long double rounded = round_to_type(exact, type);
    if (isnan(exact) || isnan(result))
        return isnan(exact) && isnan(result) ? 0 : INFINITY;
    if (result == rounded)
        return !signbit(result) == !signbit(rounded) ? 0 : INFINITY;
    if (exact == 0 || isinf(exact) || arguments.x == 0 || isinf(arguments.x))
        return INFINITY;

    int lowest = formats[type].least_exponent;
    int exponent = binary_exponent(exact) > lowest ? binary_exponent(exact) : lowest;
    return (double)ldexpl(fabsl(result - exact), formats[type].precision - exponent);
}
