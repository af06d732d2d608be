/* Conversions and half stores in every rounding, against the processor set to that rounding. */
#include "elementwise.h"

#include <fenv.h>
#include <math.h>

static const struct rounding {
    const char *suffix;
    int to_integer, to_floating;
} roundings[] = {
    {"", FE_TOWARDZERO, FE_TONEAREST},      {"_rte", FE_TONEAREST, FE_TONEAREST},
    {"_rtz", FE_TOWARDZERO, FE_TOWARDZERO}, {"_rtp", FE_UPWARD, FE_UPWARD},
    {"_rtn", FE_DOWNWARD, FE_DOWNWARD},
};

static long double whole(long double value, int mode)
{
    fesetround(mode);
    volatile long double rounded = nearbyintl(value);
    fesetround(FE_TONEAREST);
    return rounded;
}

/* Numbers at and around powers of two and the ties of narrower types, of both signs, then random ones. */
static uint64_t operand(enum element type, size_t index)
{
    static const int exponents[] = {0,  7,  8,  15, 16,  24,  25,  31,   32,
                                    53, 54, 63, 64, -14, -25, 128, -149, -150};
    static const long double factors[] = {1, 1.5, 2.5, 1 + 0x1p-11, 1 - 0x1p-12, 1 + 0x1p-24, 1 - 0x1p-25};
    static const long double specials[] = {0.0,   -0.0,  0.5,      -0.5,      127.5, -128.5,
                                           254.5, 255.5, INFINITY, -INFINITY, NAN};
    const size_t near_power_count = 6 * JET_COUNT(factors) * JET_COUNT(exponents);

    if (index >= near_power_count) {
        size_t special = index - near_power_count;
        if (type < FLOAT)
            return integer_bits(type, random_bits() >> (index % 2 ? 0 : index % 40));
        if (special < JET_COUNT(specials))
            return floating_bits(type, specials[special]);
        return floating_bits(type, ldexpl((int64_t)random_bits(), (int)(index % 96) - 94));
    }
    int step = (int)(index % 3) - 1;
    int sign = index / 3 % 2 ? -1 : 1;
    long double value =
        sign * ldexpl(factors[index / 6 % JET_COUNT(factors)], exponents[index / 6 / JET_COUNT(factors)]);
    if (type < FLOAT)
        return integer_bits(type, (__int128)fmodl(value, 0x1p64) + step);
    return isfinite(value_of(type, floating_bits(type, value) + step))
               ? integer_bits(type, floating_bits(type, value) + step)
               : 0;
}

static void check_to_integer(const struct evaluation *evaluation, size_t row, int mode)
{
    enum element from = evaluation->element;
    enum element to = evaluation->expressions[row].result;
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        long double value = whole(value_of(from, evaluation->x[i]), mode);
        long double clamped = isnan(value) ? 0 : fminl(fmaxl(value, least_of(to)), most_of(to));
        /* Without saturation, integers wrap and other numbers must fit. */
        if (from < FLOAT || clamped == value)
            expect_result(evaluation, row, i, integer_bits(to, (__int128)value));
        expect_result(evaluation, row + 1, i, integer_bits(to, (__int128)clamped));
    }
}

static uint64_t rounded_bits(enum element floating, long double value, int mode)
{
    fesetround(mode);
    uint64_t bits = floating_bits(floating, value);
    fesetround(FE_TONEAREST);
    return bits;
}

static void check_to_floating(const struct evaluation *evaluation, size_t row, int mode)
{
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        long double value = value_of(evaluation->element, evaluation->x[i]);
        expect_result(evaluation, row, i, rounded_bits(evaluation->expressions[row].result, value, mode));
    }
}

static struct evaluation *conversion_operands(enum element type, int length)
{
    struct evaluation *evaluation = new_evaluation(type, length);
    for (size_t i = 0; i < OPERAND_COUNT; i++)
        evaluation->x[i] = operand(type, i);
    return evaluation;
}

/* Scalars try every rounding. Vectors, which take longer to compile, try one for each pair of types. */
static bool is_tried(const struct evaluation *evaluation, enum element to, size_t rounding)
{
    return evaluation->length == 1 || rounding == (evaluation->element + to) % JET_COUNT(roundings);
}

TEST_LOOP(between_all_types, ELEMENT_COUNT *LENGTH_COUNT)
{
    enum element from = iteration / LENGTH_COUNT;
    struct evaluation *evaluation = conversion_operands(from, length_for(iteration % LENGTH_COUNT, from));
    for (enum element to = 0; to < ELEMENT_COUNT; to++) {
        for (size_t r = 0; r < JET_COUNT(roundings); r++) {
            if (!is_tried(evaluation, to, r))
                continue;
            add_expression(evaluation, to, "SUFFIXED(N(convert_%s), %s)(x)", name_of(to),
                           roundings[r].suffix);
            if (to < FLOAT)
                add_expression(evaluation, to, "SUFFIXED(N(convert_%s), _sat%s)(x)", name_of(to),
                               roundings[r].suffix);
        }
    }
    evaluate(evaluation);

    size_t row = 0;
    for (enum element to = 0; to < ELEMENT_COUNT; to++) {
        for (size_t r = 0; r < JET_COUNT(roundings); r++) {
            if (!is_tried(evaluation, to, r))
                continue;
            if (to < FLOAT)
                check_to_integer(evaluation, row, roundings[r].to_integer);
            else
                check_to_floating(evaluation, row, roundings[r].to_floating);
            row += to < FLOAT ? 2 : 1;
        }
    }
}

TEST(a_conversion_out_of_range_gives_some_value)
{
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void k(global int *out) { out[get_global_id(0)] = (convert_int(1e30F) & 1) | 7; }), "");
    cl_mem out = make_buffer(2 * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(out));
    launch(kernel, 2, 0);
    EXPECT_BUFFER(out, int, 7, 7);
}

/* Through private memory, and back as float. The bits of halves are tested with the other loads and stores.
 */
TEST_LOOP(to_half_and_back, 2 * LENGTH_COUNT)
{
    enum element from = FLOAT + iteration / LENGTH_COUNT;
    struct evaluation *evaluation = conversion_operands(from, length_for(iteration % LENGTH_COUNT, from));
    for (size_t r = 0; r < JET_COUNT(roundings); r++)
        add_expression(evaluation, FLOAT,
                       "({ ushort16 m; half *p = (half *)&m; SUFFIXED(N(vstore_half), %s)(x, 0, p); "
                       "N(vload_half)(0, p); })",
                       roundings[r].suffix);
    evaluate(evaluation);

    for (size_t r = 0; r < JET_COUNT(roundings); r++) {
        for (size_t i = 0; i < OPERAND_COUNT; i++) {
            long double value = value_of(from, evaluation->x[i]);
            long double expected = value_of(HALF, rounded_bits(HALF, value, roundings[r].to_floating));
            expect_result(evaluation, r, i, floating_bits(FLOAT, expected));
        }
    }
}
