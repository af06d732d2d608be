/* The math builtins' values in long double, their error bounds, and arguments to try them on. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum math_type {
    MATH_HALF,
    MATH_FLOAT,
    MATH_DOUBLE
};

enum {
    /* Multiples of every vector width. */
    MATH_SAMPLE_COUNT = 48 * 256,
    MATH_HALF_SAMPLE_COUNT = MATH_SAMPLE_COUNT + 48 * 1366,
};

struct math_arguments {
    long double x, y;
    int n;
};

struct math_function {
    /* OpenCL C of type T, in T x, T y and I n. It may use the variables T t and I i, and AS_T(integer). */
    const char *expression;
    long double (*reference)(long double x, long double y, int n);
    double ulps;
    /* Where the function is at its most interesting, for both x and y. */
    double low, high;
};

extern const struct math_function math_functions[];
extern const size_t math_function_count;

bool is_float_only(const struct math_function *function);
/* In ulps. */
double math_bound(const struct math_function *function, enum math_type type);

/* The first few thousand are the pairs of edge cases. Each is exact in the type. In those that only
 * half has, x takes every value. */
struct math_arguments math_sample(const struct math_function *function, enum math_type type, size_t index);

/* In ulps; infinite for the wrong NaN or zero, and for an inexact result where it is prescribed. */
double math_error(const struct math_function *function, enum math_type type, struct math_arguments arguments,
                  long double result);
