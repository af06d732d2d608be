/* A program that builds also launches: what its code calls is there, or else the build says what is not. */
#include "common.h"

#include "support/arith.h"
#include "support/bytes.h"

#include <stdlib.h>

enum {
    ITEMS = 16
};

/* Each claim holds where x is 3 and f is 3.0f, which the compiler does not know. */
static const char *const claims[] = {
    "((long long)x << 100) / -((long long)x << 98) == -4 && -((long long)x << 100) % (x + 4) == -6",
    "(x + 0ULL << 100) / (x + 0ULL << 97) == 8 && (x + 0ULL << 100) % (x + 4) == 6",
    "(1LL << x * 30) * x >> x * 29 == 24",
    "(long long)(f * -0x1p80f) >> 80 == -3 && (unsigned long long)(f * 0x1p80f) >> 80 == 3",
    "(long long)(f * -0x1p80) >> 80 == -3 && (unsigned long long)(f * 0x1p80) >> 80 == 3",
    "(float)(-x * (1LL << 80)) == -0x3p80f && (float)(x * (1ULL << 80)) == 0x3p80f",
    "(double)(-x * (1LL << 80)) == -0x3p80 && (double)(x * (1ULL << 80)) == 0x3p80",
    "(long long)(half)f == 3 && (unsigned long long)(half)f == 3",
    "(half)(x * 5LL + ((long long)(x - 3) << 70)) == 15",
    "((_BitInt(100))x << 80) / ((_BitInt(100))x << 78) == 4",
    "f + 0x1p-100L > f && (f * 1.5L - x) / f == 0.5L",
    "(float)(f / 7.0L) == f / 7 && (double)(f / 7.0L) == f / 7.0 && (half)((half)f * 1.5L) == 4.5h",
    "(int)(x * 1.5L) == 4 && (ulong)((ulong)x * 1.5L) == 4 && (long long)(x * 0x1p80L) >> 80 == 3",
    "__builtin_sqrtl(f * 3.0L) == 3 && __builtin_floorl(f / 2.0L) == 1 && __builtin_fmodl(f, 2) == 1",
    "__builtin_powif(f, x) == 27 && __builtin_powi(f, x) == 27 && __builtin_powil(f, x) == 27",
    "NEAR(__builtin_sinf(f), 0.14112) && NEAR(__builtin_cos(f), -0.98999)",
    "NEAR(__builtin_tanf(f), -0.14255)",
    "NEAR(__builtin_asinf(1 / f), 0.33984) && NEAR(__builtin_acos(1 / f), 1.23096)",
    "NEAR(__builtin_atanf(f), 1.24905) && NEAR(__builtin_atan2(f, 2), 0.98279)",
    "NEAR(__builtin_sinhf(f), 10.01787) && NEAR(__builtin_cosh(f), 10.06766)",
    "NEAR(__builtin_tanhf(f), 0.99505)",
    "NEAR(__builtin_expf(f), 20.08554) && __builtin_exp2(f) == 8 && NEAR(__builtin_exp10f(f), 1000)",
    "NEAR(__builtin_logf(f), 1.09861) && NEAR(__builtin_log2(f), 1.58496)",
    "NEAR(__builtin_log10f(f), 0.47712)",
    "__builtin_powf(f, f) == 27 && __builtin_fmodf(f, 2) == 1 && __builtin_fmaf(f, f, f) == 12",
    "__builtin_lrintf(f / 2) == 2 && __builtin_lround(f + 1.5) == 5 && __builtin_ldexpf(f, x) == 24",
    "__builtin_frexpf(f, &whole) == 0.75f && whole == 2 && __builtin_modff(f / 2, &part) == 0.5f",
    "part == 1",
    "__real__(__builtin_complex(f, 1.0f) * __builtin_complex(f, 2.0f)) == 7",
    "__imag__(__builtin_complex(f, f) / __builtin_complex(f, 0.0f)) == 1",
    "({ int y = x; __asm__ volatile(\"\" : \"+r\"(y) : : \"memory\"); y; }) == 3",
    "other_name() == get_global_id(0)",
};

static const struct {
    const char *variable;
    const char *value;
    const char *options;
} settings[] = {
    {"JETCL_WIDTH", "1", ""},
    {"JETCL_WIDTH", "8", ""},
    {"JETCL_WIDTH", "1", "-cl-opt-disable"},
#ifdef __x86_64__
    {"JETCL_CPU", "x86-64-v2", ""},
#endif
};

TEST_LOOP(runs_what_needs_a_library_of_the_host, JET_COUNT(settings))
{
    ck_assert_int_eq(setenv(settings[iteration].variable, settings[iteration].value, true), 0);
    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                              "#define NEAR(a, b) (fabs((a) - (double)(b)) < 1e-3)\n"
                              "size_t id(void) { return get_global_id(0); }\n"
                              "size_t other_name(void) __attribute__((alias(\"id\")));\n"
                              "kernel void k(global int *data) {\n"
                              "    int x = data[id()], failed = 0, whole; float f = x, part;\n");
    for (size_t i = 0; i < JET_COUNT(claims); i++)
        jet_bytes_printf(&source, "if (!(%s)) failed = %zu;\n", claims[i], i + 1);
    jet_bytes_printf(&source, "data[id()] = failed; }");

    int data[ITEMS];
    for (size_t i = 0; i < ITEMS; i++)
        data[i] = 3;
    cl_kernel kernel = build_kernel(source.data, settings[iteration].options);
    cl_mem buffer = make_buffer(sizeof data, data);
    SET_ARGS(kernel, ARG(buffer));
    launch(kernel, ITEMS, ITEMS);
    read_buffer(buffer, sizeof data, data);
    for (size_t i = 0; i < ITEMS; i++)
        ck_assert_msg(data[i] == 0, "%s is false", claims[data[i] - 1]);
    jet_bytes_free(&source);
}

/* Each declares what `use` needs. */
static const struct {
    const char *declaration;
    const char *use;
    const char *reason;
} lacks[] = {
    {"int absent(int);", "absent(x)", "undefined function 'absent'"},
    {"extern constant int absent[];", "absent[x]", "undefined variable 'absent'"},
    {"", "__builtin_erff(x)", "undefined function 'erff'"},
    {"", "({ __asm__(\"mov.u32 %0, %%laneid;\" : \"=r\"(x)); x; })", "inline assembly"},
    {"int lane(void) __asm__(\"llvm.nvvm.read.ptx.sreg.laneid\");", "lane()",
     "intrinsic of one architecture"},
    {"", "__builtin_llroundf(x)", "__builtin_llround"},
};

static char *program_that_lacks(size_t index, const char *condition)
{
    struct jet_bytes source = {0};
    jet_bytes_printf(
        &source,
        "%s __attribute__((noinline)) int pick(int x, int mode) { return mode == 2 ? %s : 3 + mode; }"
        "int unused(int x) { return pick(x, 2); }"
        "kernel void k(global int *out) { *out = pick(*out, 0) + pick(*out, %s); }",
        lacks[index].declaration, lacks[index].use, condition);
    return source.data;
}

TEST_LOOP(refuses_what_the_device_lacks, JET_COUNT(lacks))
{
    char *source = program_that_lacks(iteration, "*out");
    EXPECT_CONTAINS(expect_build_error(CL_BUILD_PROGRAM_FAILURE, source, ""), lacks[iteration].reason);
    free(source);
}

TEST_LOOP(takes_what_the_device_lacks_where_it_never_runs, JET_COUNT(lacks))
{
    char *source = program_that_lacks(iteration, "1");
    ck_assert_int_eq(result_of(source, ""), 7);
    ck_assert_int_eq(result_of(source, "-g"), 7);
    free(source);
}

static const struct {
    const char *source;
    const char *reason;
} refusals[] = {
    {STORING("*(int *)__builtin_alloca(*out)"), "size is not a constant"},
    {STORING("(__bf16)(float)*out"), "__bf16"},
    {STORING("__builtin_readcyclecounter()"), "__builtin_readcyclecounter"},
    {STORING("({ __asm__ volatile(\"\" : : \"i\"(*out)); 1; })"), "inline assembly"},
    {"constant int a[2] __attribute__((aligned(8192))) = {1, 2};" STORING("a[*out & 1]"),
     "aligned to more than"},
    {"__asm__(\"nop\");" STORING("1"), "inline assembly"},
    {"int f(void) { return 1; } int (*constant p)(void) = f;", "pointers to functions"},
};

TEST_LOOP(refuses_what_cannot_be_compiled, JET_COUNT(refusals))
{
    EXPECT_CONTAINS(expect_build_error(CL_BUILD_PROGRAM_FAILURE, refusals[iteration].source, ""),
                    refusals[iteration].reason);
}
