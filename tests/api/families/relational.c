/* The relational functions on floating-point numbers, against C's. */
#include "elementwise.h"

#include <float.h>
#include <math.h>

#define PREDICATES(X)                                                                                        \
    X("isequal(x, y)", x == y)                                                                               \
    X("isnotequal(x, y)", x != y)                                                                            \
    X("isgreater(x, y)", x > y)                                                                              \
    X("isgreaterequal(x, y)", x >= y)                                                                        \
    X("isless(x, y)", x < y)                                                                                 \
    X("islessequal(x, y)", x <= y)                                                                           \
    X("islessgreater(x, y)", islessgreater(x, y))                                                            \
    X("isordered(x, y)", !isunordered(x, y))                                                                 \
    X("isunordered(x, y)", isunordered(x, y))                                                                \
    X("isfinite(x)", isfinite(x))                                                                            \
    X("isinf(x)", isinf(x))                                                                                  \
    X("isnan(x)", isnan(x))                                                                                  \
    X("isnormal(x)", isfinite(x) && fabsl(x) >= least_normal)                                                \
    X("signbit(x)", signbit(x))

#define ADD(text, expected) add_expression(evaluation, truth, text);
#define CHECK(text, expected) expect_result(evaluation, row++, i, (expected) ? true_bits : 0);

static const struct {
    enum element mask;
    long double least_normal, most;
} formats[] = {{INT, FLT_MIN, FLT_MAX}, {LONG, DBL_MIN, DBL_MAX}, {SHORT, 0x1p-14, 65504}};

TEST_LOOP(special_values, 3 * LENGTH_COUNT)
{
    enum element type = FLOAT + iteration / LENGTH_COUNT;
    int length = length_for(iteration % LENGTH_COUNT, type);
    enum element mask = formats[type - FLOAT].mask;
    enum element truth = length == 1 ? INT : mask;
    uint64_t true_bits = length == 1 ? 1 : integer_bits(truth, -1);
    long double least_normal = formats[type - FLOAT].least_normal;
    const long double values[] = {
        0.0,      -0.0,      1,   -1,  least_normal, -least_normal / 2, formats[type - FLOAT].most,
        INFINITY, -INFINITY, NAN, -NAN};

    struct evaluation *evaluation = new_evaluation(type, length);
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        evaluation->x[i] = floating_bits(type, values[i % JET_COUNT(values)]);
        evaluation->y[i] = floating_bits(type, values[i / JET_COUNT(values) % JET_COUNT(values)]);
        evaluation->z[i] = i % 3 ? integer_bits(mask, random_bits()) : 0;
    }
    PREDICATES(ADD)
    add_expression(evaluation, type, "bitselect(x, y, z)");
    add_expression(evaluation, type, "select(x, y, N(as_u%s)(z))", name_of(mask));
    evaluate(evaluation);

    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        long double x = value_of(type, evaluation->x[i]);
        long double y = value_of(type, evaluation->y[i]);
        uint64_t z = evaluation->z[i];
        bool selected = length == 1 ? z != 0 : integer_value(mask, z) < 0;
        size_t row = 0;
        PREDICATES(CHECK)
        expect_result(evaluation, row++, i, (evaluation->x[i] & ~z) | (evaluation->y[i] & z));
        expect_result(evaluation, row, i, selected ? evaluation->y[i] : evaluation->x[i]);
    }
}
