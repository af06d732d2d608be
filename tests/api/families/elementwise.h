/* Evaluates OpenCL C expressions on the device, element by element. Values travel as their bits. */
#pragma once

#include "harness.h"
#include "support/arith.h"

#include <stdint.h>

enum element {
    CHAR,
    UCHAR,
    SHORT,
    USHORT,
    INT,
    UINT,
    LONG,
    ULONG,
    FLOAT,
    DOUBLE,
    HALF,
    ELEMENT_COUNT
};

const char *name_of(enum element element);
int bits_of(enum element element);
__int128 least_of(enum element integer);
__int128 most_of(enum element integer);

__int128 integer_value(enum element integer, uint64_t bits);
/* Exact, for every element type. */
long double value_of(enum element element, uint64_t bits);
/* Wraps. */
uint64_t integer_bits(enum element integer, __int128 value);
/* Rounds as the processor is set to. */
uint64_t floating_bits(enum element floating, long double value);

/* A fixed sequence. */
uint64_t random_bits(void);

/* The two lengths to try a case with: a scalar, and a vector that differs from case to case. */
#define LENGTH_COUNT 2
int length_for(int choice, int test_case);

/*
 * In `text`, x, y and z are the operands and ELEMENT their element type. N(name) appends the vector length to
 * a name, and SUFFIXED(name, suffix) appends more.
 */
struct expression {
    char text[128];
    enum element result;
};

/* Every length divides this. */
#define OPERAND_COUNT 1008

struct evaluation {
    enum element element;
    int length;
    uint64_t x[OPERAND_COUNT], y[OPERAND_COUNT], z[OPERAND_COUNT];
    struct expression expressions[128];
    size_t expression_count;
    unsigned char *results;
};

struct evaluation *new_evaluation(enum element element, int length);
__attribute__((format(printf, 3, 4))) void add_expression(struct evaluation *evaluation, enum element result,
                                                          const char *format, ...);
void evaluate(struct evaluation *evaluation);
/* Any NaN passes for any other. */
void expect_result(const struct evaluation *evaluation, size_t expression, size_t index, uint64_t expected);
uint64_t result_of(const struct evaluation *evaluation, size_t expression, size_t index);
