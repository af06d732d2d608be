/* Each math builtin against long double, as a scalar and as a vector, on edge cases and sampled values. */
#include "harness.h"
#include "math_reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A multiple of every vector width. */
enum {
    SAMPLE_COUNT = 48 * 256
};

static const char kernel_source[] =
    SOURCE(kernel void k(global S *out, global S *xs, global S *ys, global int *ns) {
        size_t id = get_global_id(0);
        T x = LOAD(id, xs), y = LOAD(id, ys), t;
        I n = LOAD(id, ns), i;
        STORE(EXPRESSION, id, out);
    });

static cl_kernel build_for(const struct math_function *function, const char *type, int width)
{
    char suffix[16] = "";
    if (width > 1)
        (void)snprintf(suffix, sizeof(suffix), "%d", width);
    char source[1024];
    (void)snprintf(source, sizeof(source),
                   "#define vload(id, p) p[id]\n#define vstore(value, id, p) p[id] = value\n"
                   "#define S %s\n#define T %s%s\n#define AS_T convert_%s%s\n#define I int%s\n"
                   "#define LOAD vload%s\n#define STORE vstore%s\n#define EXPRESSION %s\n%s",
                   type, type, suffix, type, suffix, suffix, suffix, suffix, function->expression,
                   kernel_source);
    return build_kernel(source, "-cl-fp32-correctly-rounded-divide-sqrt");
}

static union numbers {
    float floats[SAMPLE_COUNT];
    double doubles[SAMPLE_COUNT];
} xs, ys, results;

static void put(union numbers *numbers, bool is_double, size_t index, long double value)
{
    if (is_double)
        numbers->doubles[index] = (double)value;
    else
        numbers->floats[index] = (float)value;
}

static void expect_accurate(const struct math_function *function, bool is_double, int width)
{
    static struct math_arguments samples[SAMPLE_COUNT];
    static int ns[SAMPLE_COUNT];
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        samples[i] = math_sample(function, is_double, i);
        put(&xs, is_double, i, samples[i].x);
        put(&ys, is_double, i, samples[i].y);
        ns[i] = samples[i].n;
    }

    const char *type = is_double ? "double" : "float";
    cl_kernel kernel = build_for(function, type, width);
    cl_mem out = make_buffer(sizeof(results), NULL);
    SET_ARGS(kernel, ARG(out), ARG(make_buffer(sizeof(xs), &xs)), ARG(make_buffer(sizeof(ys), &ys)),
             ARG(make_buffer(sizeof(ns), ns)));
    launch(kernel, (size_t)(SAMPLE_COUNT / width), 0);
    read_buffer(out, sizeof(results), &results);

    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        double result = is_double ? results.doubles[i] : results.floats[i];
        double error = math_error(function, is_double, samples[i], result);
        if (error > function->ulps)
            ck_abort_msg("%s in %s, %d wide, at x = %a, y = %a, n = %d gives %a: %g ulps off",
                         function->expression, type, width, (double)samples[i].x, (double)samples[i].y,
                         samples[i].n, result, error);
    }
}

/* All widths of a builtin come from one template, so the functions take the widths and types in turn. */
TEST_LOOP(is_within_its_error_bound, math_function_count)
{
    static const int widths[] = {2, 3, 4, 8, 16};
    const struct math_function *function = &math_functions[iteration];
    bool has_double = !is_float_only(function);
    expect_accurate(function, false, 1);
    if (has_double)
        expect_accurate(function, true, 1);
    expect_accurate(function, has_double && iteration % 2, widths[iteration % 5]);
}

#ifdef __x86_64__
/* These have code of their own for a CPU that cannot fuse a multiply and an add. */
TEST(is_within_its_error_bound_without_fma)
{
    ck_assert_int_eq(setenv("JETCL_CPU", "x86-64-v2", 1), 0);
    int tried = 0;
    for (size_t i = 0; i < math_function_count; i++) {
        const struct math_function *function = &math_functions[i];
        if (strstr(" cos(x) pow(x, y) fmod(x, y) ", function->expression)) {
            expect_accurate(function, false, 1);
            expect_accurate(function, true, 1);
            tried++;
        }
    }
    ck_assert_int_eq(tried, 3);
}
#endif
