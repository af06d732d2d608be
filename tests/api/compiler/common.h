/* What the tests of the compiler share. */
#pragma once

#include "harness.h"

/* A kernel, k, that stores the expression in its one argument. */
#define STORING(expression) "kernel void k(global int *out) { *out = " expression "; }\n"

/* Runs one work-item of such a kernel, and releases it. */
int result_of_program(cl_program program);
int result_of(const char *source, const char *options);

/* Returns the log. */
char *expect_build_error(cl_int expected, const char *source, const char *options);

/* The descriptor of the library's socket to a compiler process, or -1 if it has none. */
int compiler_socket(void);
/* Starts a new compiler process, and adopts it so as to learn its id. */
pid_t start_compiler(void);
