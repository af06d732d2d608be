/* The limits on programs and on the compiler process. docs/reference/limits.md says what happens at each. */
#pragma once

enum {
    JET_MAX_SOURCE_MIB = 64, /* the source, and each file that it includes */
    JET_MAX_VARIABLE_MIB = 64,
    JET_MAX_ALL_VARIABLES_MIB = 256,
    JET_MAX_ARGUMENTS_MIB = 1,
    /* CPU time for one request. */
    JET_MAX_COMPILE_SECONDS = 300,
    JET_MAX_COMPILER_MIB = 8192,
    /* Clang recurses once for each operator of an expression, and generated code has long ones. */
    JET_COMPILER_STACK_MIB = 256,
};
