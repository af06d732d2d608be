/* Which function a name means, when builtins and the program's own declarations share it. */
#include "common.h"

#include "support/arith.h"

#include <string.h>

#define OWN "__attribute__((overloadable)) "

static const struct {
    const char *source;
    int value;
} programs[] = {
    {OWN
     "long fma(long a, long b, long c) { return 100; }" STORING("fma(1L, 1L, 1L) + fma(0.5f, 4.0f, 1.0f)"),
     103},
    {OWN "int sqrt(int);" STORING("sqrt(1) + sqrt(9.0f)") OWN "int sqrt(int x) { return 100; }", 103},
    {"int early(void) { return sqrt(9.0f); }" OWN
     "int sqrt(int x) { return 100; }" STORING("early() + sqrt(1) + sqrt(4.0f)"),
     105},
    {"static " OWN "int sqrt(int x) { return sqrt((float)x); }" STORING("sqrt(49)"), 7},
    {"inline " OWN "int sqrt(int x) { return sqrt((float)x); }" STORING("sqrt(49)"), 7},
    {"#define DEFINE(a, b) " OWN
     "int a##b(int x) { return 100; }\nDEFINE(fa, bs)" STORING("fabs(1) + 2 * fabs(-1.5f)"),
     103},
    /* With a builtin's own parameters. */
    {OWN "int max(int a, int b) { return 100; }" STORING("max(1, 2) + 2 * max(1.0f, 1.5f)"), 103},
    {"int max(int a, int b) { return 100; }" STORING("max(1, 2) + 2 * max(1.0f, 1.5f)"), 103},
    {"static " OWN "int max(int a, int b) { return 100 + max((uint)a, 2u); }"
     "static " OWN "long max(const long a, long b) { return 1000; }" STORING(
         "max(1, 2) + max(1L, 2L) + 2 * max(1.0f, 1.5f)"),
     1105},
    /* Not overloadable. */
    {"int mix(int a) { return 100; }" STORING("mix(1) + mix(2.0f, 4.0f, 0.5f)"), 103},
    {"static int max(int a, int b) { return 100; }" STORING("max(1, 2u)"), 100},
    {"kernel void rotate(global int *p) { *p = rotate(*p, 1); }" STORING("rotate(3, 1)"), 6},
    /* Not functions. */
    {"static constant int step = 4; typedef int length;" STORING("(length)step"), 4},
    {OWN "int step(int x) { return 100; } int f(int step) { return step; }" STORING(
         "f(2) + step(1) + step(1.0f, 2.0f)"),
     103},
    {OWN "int fabs(int x) { return 100; } constant int size = sizeof(fabs(1.0));" STORING("size"), 8},
    /* Intel's builtins, which Clang's table lacks. */
    {"#define JOIN(a, b) a##b\n" STORING("JOIN(in, tel_sub_group_shuffle)(5, 0)"), 5},
    {"typedef struct { int x; } box;" OWN
     "int intel_sub_group_shuffle(box b, uint i) { return intel_sub_group_shuffle(b.x, i); }" STORING(
         "intel_sub_group_shuffle((box){5}, 0)"),
     5},
};

TEST_LOOP(calls_the_overload_that_fits, JET_COUNT(programs))
{
    cl_program program = build_program(programs[iteration].source, "");
    ck_assert_str_eq(build_log(program), "");
    ck_assert_int_eq(result_of_program(program), programs[iteration].value);
}

TEST(keeps_builtins_beside_the_overloads_of_a_header)
{
    write_file("own.h", OWN "int fabs(int x) { return 100; }\n");
    ck_assert_int_eq(result_of("#include \"own.h\"\n" STORING("fabs(1) + 2 * fabs(-1.5f)"), ""), 103);
}

TEST(logs_a_warning_before_an_intel_builtin_once)
{
    const char *source = "#warning look here\n" STORING("intel_sub_group_shuffle(5, 0)");
    const char *log = build_log(build_program(source, ""));
    EXPECT_CONTAINS(log, "1 warning generated");
    ck_assert_ptr_null(strstr(strstr(log, "warning: look here") + 1, "warning: look here"));
}
