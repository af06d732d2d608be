/* The math builtins' values in long double, their error bounds, and arguments to try them on. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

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

/* The first few thousand are the pairs of edge cases. Each is exact in the type. */
struct math_arguments math_sample(const struct math_function *function, bool is_double, size_t index);

/* In ulps; infinite for the wrong NaN or zero, and for an inexact result where it is prescribed. */
double math_error(const struct math_function *function, bool is_double, struct math_arguments arguments,
                  long double result);
