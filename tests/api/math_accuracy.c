/* Each math builtin against long double, as a scalar and as a vector, on edge cases and sampled values. */
#include "harness.h"
#include "math_reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const type_names[] = {"half", "float", "double"};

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
                   "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                   "#define vload(id, p) p[id]\n#define vstore(value, id, p) p[id] = value\n"
                   "#define S %s\n#define T %s%s\n#define AS_T convert_%s%s\n#define I int%s\n"
                   "#define LOAD vload%s\n#define STORE vstore%s\n#define EXPRESSION %s\n%s",
                   type, type, suffix, type, suffix, suffix, suffix, suffix, function->expression,
                   kernel_source);
    return build_kernel(source, "-cl-fp32-correctly-rounded-divide-sqrt");
}

static union numbers {
    _Float16 halves[MATH_HALF_SAMPLE_COUNT];
    float floats[MATH_SAMPLE_COUNT];
    double doubles[MATH_SAMPLE_COUNT];
} xs, ys, results;

static void put(union numbers *numbers, enum math_type type, size_t index, long double value)
{
    if (type == MATH_HALF)
        numbers->halves[index] = (_Float16)value;
    else if (type == MATH_FLOAT)
        numbers->floats[index] = (float)value;
    else
        numbers->doubles[index] = (double)value;
}

static double result_at(enum math_type type, size_t index)
{
    if (type == MATH_HALF)
        return results.halves[index];
    return type == MATH_FLOAT ? results.floats[index] : results.doubles[index];
}

static void expect_accurate(const struct math_function *function, enum math_type type, int width)
{
    static struct math_arguments samples[MATH_HALF_SAMPLE_COUNT];
    static int ns[MATH_HALF_SAMPLE_COUNT];
    size_t count = type == MATH_HALF && width == 1 ? MATH_HALF_SAMPLE_COUNT : MATH_SAMPLE_COUNT;
    for (size_t i = 0; i < count; i++) {
        samples[i] = math_sample(function, type, i);
        put(&xs, type, i, samples[i].x);
        put(&ys, type, i, samples[i].y);
        ns[i] = samples[i].n;
    }

    cl_kernel kernel = build_for(function, type_names[type], width);
    cl_mem out = make_buffer(sizeof(results), NULL);
    SET_ARGS(kernel, ARG(out), ARG(make_buffer(sizeof(xs), &xs)), ARG(make_buffer(sizeof(ys), &ys)),
             ARG(make_buffer(sizeof(ns), ns)));
    launch(kernel, count / (size_t)width, 0);
    read_buffer(out, sizeof(results), &results);

    for (size_t i = 0; i < count; i++) {
        double error = math_error(function, type, samples[i], result_at(type, i));
        if (error > math_bound(function, type))
            ck_abort_msg("%s in %s, %d wide, at x = %a, y = %a, n = %d gives %a: %g ulps off",
                         function->expression, type_names[type], width, (double)samples[i].x,
                         (double)samples[i].y, samples[i].n, result_at(type, i), error);
    }
}

static const int widths[] = {2, 3, 4, 8, 16};

/* All widths of a builtin come from one template, so the functions take the widths and types in turn. */
TEST_LOOP(is_within_its_error_bound, math_function_count)
{
    const struct math_function *function = &math_functions[iteration];
    bool has_double = !is_float_only(function);
    expect_accurate(function, MATH_FLOAT, 1);
    if (has_double)
        expect_accurate(function, MATH_DOUBLE, 1);
    expect_accurate(function, has_double && iteration % 2 ? MATH_DOUBLE : MATH_FLOAT, widths[iteration % 5]);
}

TEST_LOOP(is_within_its_error_bound_for_every_half, math_function_count)
{
    const struct math_function *function = &math_functions[iteration];
    if (is_float_only(function))
        return;
    expect_accurate(function, MATH_HALF, 1);
    if (iteration % 3 == 0)
        expect_accurate(function, MATH_HALF, widths[iteration % 5]);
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
            for (enum math_type type = MATH_HALF; type <= MATH_DOUBLE; type++)
                expect_accurate(function, type, 1);
            tried++;
        }
    }
    ck_assert_int_eq(tried, 3);
}
#endif
