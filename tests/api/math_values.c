/* Results of the math, common and geometric builtins that are known exactly, or nearly so. */
#include "harness.h"

#include <stdio.h>

/* `zero` comes from the host, so V(constant) is computed with when the kernel runs and not folded before. */
static const char prelude[] = "#define V(x) ((T)(x) - zero)\n"
                              "#define SAME(a, b) ((a) == (T)(b) && signbit(a) == signbit((T)(b)))\n"
                              "#define NEAR(a, b) (fabs((a) / (T)(b) - 1) < 4 * EPSILON)\n"
                              "kernel void k(global int *holds, global T *g, int host_zero) {\n"
                              "    T zero = host_zero, t; local T l; local int li; int i;\n";

static void expect_all_hold(const char *const *claims, size_t count, const char *options)
{
    char source[8192];
    size_t length = (size_t)snprintf(source, sizeof(source), "%s", prelude);
    for (size_t i = 0; i < count; i++) {
        length += (size_t)snprintf(source + length, sizeof(source) - length, "holds[%zu] = (%s);\n%s", i,
                                   claims[i], i + 1 == count ? "}" : "");
        ck_assert_uint_lt(length, sizeof(source));
    }
    cl_kernel kernel = build_kernel(source, options);
    cl_mem buffer = make_buffer(count * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(buffer), ARG(make_buffer(sizeof(double), NULL)), ARG(0));
    launch(kernel, 1, 1);

    int *holds = allocate(count * sizeof(int));
    read_buffer(buffer, count * sizeof(int), holds);
    for (size_t i = 0; i < count; i++)
        ck_assert_msg(holds[i], "%s is false with %s", claims[i], options);
}

#define AS_FLOAT                                                                                             \
    "-DT=float -DT2=float2 -DT3=float3 -DT4=float4 -DU=uint -DEPSILON=FLT_EPSILON -DLARGE=0x1p125f "         \
    "-DTINY=0x1p-149f"
#define AS_DOUBLE                                                                                            \
    "-DT=double -DT2=double2 -DT3=double3 -DT4=double4 -DU=ulong -DEPSILON=DBL_EPSILON -DLARGE=0x1p1021 "    \
    "-DTINY=0x1p-1074"

#define EXPECT_WITH(options, ...)                                                                            \
    expect_all_hold((const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *),   \
                    options)
#define EXPECT_IN_BOTH_TYPES(...) EXPECT_WITH(iteration ? AS_DOUBLE : AS_FLOAT, __VA_ARGS__)

TEST_LOOP(landmarks_are_exact, 2)
{
    EXPECT_IN_BOTH_TYPES("sin(V(M_PI_2)) == 1", "cos(V(M_PI)) == -1", "sinpi(V(0.5)) == 1",
                         "cospi(V(3)) == -1", "4 * atan(V(1)) == (T)M_PI", "acos(V(-1)) == (T)M_PI",
                         "log10(V(1000)) == 3", "log2(V(8)) == 3", "exp2(V(-3)) == 0.125f",
                         "pow(V(2), V(10)) == 1024", "pow(V(-7), V(2)) == 49", "cbrt(V(-27)) == -3",
                         "cbrt(V(1000)) == 10", "erfc(V(INFINITY)) == 0", "erfc(V(-INFINITY)) == 2");
}

TEST_LOOP(constant_powers_keep_their_special_cases, 2)
{
    EXPECT_IN_BOTH_TYPES(
        "pow(V(-3), (T)5) == -243", "pown(V(-2), -3) == -0.125f", "pow(V(9), (T)2.5) == 243",
        "pow(V(4), (T)-1.5) == 0.125f", "SAME(pow(V(-0.0), (T)3), -0.0)", "SAME(pow(V(-0.0), (T)0.5), 0)",
        "SAME(pow(V(-0.0), (T)1.5), 0)", "pow(V(-0.0), (T)-1) == -INFINITY",
        "pow(V(-0.0), (T)-0.5) == INFINITY", "pow(V(-INFINITY), (T)1.5) == INFINITY",
        "SAME(pow(V(-INFINITY), (T)-2.5), 0)", "isnan(pow(V(-4), (T)0.5))", "pow(V(NAN), (T)0) == 1",
        "pow(sqrt(V(LARGE)) * 16, (T)-2) > 0", "rint(pow((T2)(V(2), V(3)), (T2)(2, 3)).y) == 27",
        "pow((T2)(V(2), V(3)), (T2)(4)).y == 81");
}

TEST_LOOP(nextafter_and_nan_work_on_the_encoding, 2)
{
    EXPECT_IN_BOTH_TYPES("nextafter(V(1), V(2)) == 1 + EPSILON", "nextafter(V(-1), V(2)) == EPSILON / 2 - 1",
                         "nextafter(V(-0.0), V(1)) == TINY", "nextafter(V(0), V(-1)) == -TINY",
                         "SAME(nextafter(V(-TINY), V(1)), -0.0)", "SAME(nextafter(V(0), V(-0.0)), -0.0)",
                         "isfinite(nextafter(V(INFINITY), V(0)))", "isnan(nextafter(V(1), V(NAN)))",
                         "isnan(nan((U)host_zero))");
}

TEST_LOOP(second_results_reach_every_named_space, 2)
{
    EXPECT_IN_BOTH_TYPES("fract(V(2.25), g) == 0.25f && *g == 2", "modf(V(-3.5), &l) == -0.5f && l == -3",
                         "sincos(V(0), &t) == 0 && t == 1", "frexp(V(24), &li) == 0.75f && li == 5",
                         "remquo(V(-7), V(2), &i) == 1 && i == -4");
}

TEST(second_results_reach_the_generic_space)
{
    EXPECT_WITH(AS_FLOAT " -cl-std=CL3.0", "fract(V(2.25), (generic T *)g) == 0.25f && *g == 2",
                "frexp(V(24), (generic int *)&li) == 0.75f && li == 5");
}

TEST_LOOP(common_functions, 2)
{
    EXPECT_IN_BOTH_TYPES("all(clamp((T4)(V(-1), 2, 9, NAN), V(1), V(3)) == (T4)(1, 2, 3, 1))",
                         "all(max((T2)(V(1), 5), V(3)) == (T2)(3, 5))", "min(V(1), V(-2)) == -2",
                         "mix(V(2), V(6), V(0.25)) == 3", "mad(V(2), V(3), V(4)) == 10",
                         "all(step(V(2), (T3)(1, 2, 3)) == (T3)(0, 1, 1))",
                         "all(smoothstep(V(2), V(6), (T3)(1, 3, 7)) == (T3)(0, 0.15625f, 1))",
                         "all(sign((T3)(V(-TINY), 9, NAN)) == (T3)(-1, 1, 0))", "SAME(sign(V(-0.0)), -0.0)",
                         "NEAR(degrees(V(M_PI)), 180)", "NEAR(radians(V(180)), M_PI)");
}

TEST_LOOP(geometric_functions, 2)
{
    EXPECT_IN_BOTH_TYPES("dot((T4)(V(1), 2, 3, 4), (T4)(5, 6, 7, 8)) == 70",
                         "all(cross((T4)(V(1), 2, 3, 9), (T4)(4, 5, 6, 9)) == (T4)(-3, 6, -3, 0))",
                         "length((T3)(V(2), 3, 6)) == 7", "distance((T2)(V(4), 6), (T2)(1, 2)) == 5",
                         "NEAR(normalize((T2)(V(3), -4)).y, -0.8)", "normalize(V(-9)) == -1");
}

TEST_LOOP(lengths_neither_overflow_nor_underflow, 2)
{
    EXPECT_IN_BOTH_TYPES(
        "length((T2)(3, 4) * V(LARGE)) == 5 * LARGE", "length((T2)(3, 4) * V(TINY)) == 5 * TINY",
        "length((T4)V(0)) == 0", "NEAR(normalize((T4)V(7 * LARGE)).w, 0.5)",
        "NEAR(normalize((T2)(3, 4) * V(TINY)).x, 0.6)", "SAME(normalize((T3)V(-0.0)).y, -0.0)",
        "all(normalize((T3)(V(-INFINITY), 5, LARGE)) == (T3)(-1, 0, 0))",
        "all(isnan(normalize((T3)(V(INFINITY), NAN, 1))))");
}

/* F(log) is native_log or half_log. */
static const char *const rough_families[] = {
    AS_FLOAT " -DF(name)=native_##name", AS_FLOAT " -DF(name)=half_##name",
    AS_FLOAT " -DF(name)=native_##name -cl-mad-enable -cl-opt-disable"};

TEST_LOOP(rough_logarithms_and_powers_have_the_usual_edges, 3)
{
    EXPECT_WITH(rough_families[iteration], "F(log)(V(0)) == -INFINITY", "F(log2)(V(-0.0)) == -INFINITY",
                "isnan(F(log10)(V(-2)))", "isnan(F(log)(V(-INFINITY)))", "isnan(F(log)(V(NAN)))",
                "F(log)(V(INFINITY)) == INFINITY", "F(log2)(V(TINY)) == -149", "F(log)(V(1)) == 0",
                "all(F(log2)((T3)(V(8), 0, INFINITY)) == (T3)(3, -INFINITY, INFINITY))",
                "F(powr)(V(0), V(0.05)) == 0", "F(powr)(V(0), V(-0.05)) == INFINITY",
                "isnan(F(powr)(V(-1), V(2)))", "F(powr)(V(INFINITY), V(0.01)) == INFINITY",
                "F(powr)(V(INFINITY), V(-0.01)) == 0", "F(powr)(V(7), V(0)) == 1");
}

TEST_LOOP(rough_exponentials_overflow_and_underflow_where_they_should, 3)
{
    EXPECT_WITH(rough_families[iteration], "F(exp)(V(0)) == 1", "F(exp)(V(-1e-9)) <= 1",
                "F(exp)(V(-INFINITY)) == 0", "F(exp)(V(-200)) == 0", "F(exp10)(V(-LARGE)) == 0",
                "F(exp)(V(89)) == INFINITY", "F(exp2)(V(128)) == INFINITY",
                "F(exp10)(V(INFINITY)) == INFINITY", "isnan(F(exp)(V(NAN)))",
                "fabs(F(exp)(V(88.7)) / 3.32597e38f - 1) < 1e-3f", "F(exp2)(V(-126)) == FLT_MIN");
}

TEST_LOOP(rough_quotients_have_the_usual_edges, 3)
{
    EXPECT_WITH(rough_families[iteration], "F(recip)(V(-0.0)) == -INFINITY", "F(recip)(V(INFINITY)) == 0",
                "F(rsqrt)(V(0)) == INFINITY", "F(rsqrt)(V(INFINITY)) == 0", "isnan(F(rsqrt)(V(-1)))",
                "F(sqrt)(V(0)) == 0", "F(sqrt)(V(INFINITY)) == INFINITY", "F(divide)(V(1), V(0)) == INFINITY",
                "F(divide)(V(1), V(INFINITY)) == 0", "isnan(F(divide)(V(0), V(0)))");
}

TEST_LOOP(rough_trigonometry_has_the_usual_edges, 3)
{
    EXPECT_WITH(rough_families[iteration], "SAME(F(sin)(V(-0.0)), -0.0)", "F(cos)(V(0)) == 1",
                "isnan(F(sin)(V(INFINITY)))", "isnan(F(cos)(V(-INFINITY)))", "isnan(F(tan)(V(INFINITY)))",
                "isnan(F(sin)(V(NAN)))", "isnan(F(cos)(V(NAN)))");
}

TEST(native_sines_of_finite_numbers_stay_within_one)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *outside) {
                                        float x = as_float((uint)get_global_id(0) * 4099);
                                        bool fits = fabs(native_sin(x)) <= 1 && fabs(native_cos(x)) <= 1 &&
                                                    isfinite(native_tan(x));
                                        if (isfinite(x) && !fits)
                                            atomic_inc(outside);
                                    }),
                                    "");
    cl_mem outside = make_buffer(sizeof(int), &(int){0});
    SET_ARGS(kernel, ARG(outside));
    launch(kernel, 1 << 20, 64);
    EXPECT_BUFFER(outside, int, 0);
}

TEST(fast_geometric_functions)
{
    EXPECT_WITH(AS_FLOAT, "NEAR(fast_length((T3)(V(2), 3, 6)), 7)",
                "NEAR(fast_distance((T2)(V(4), 6), (T2)(1, 2)), 5)",
                "NEAR(fast_normalize((T2)(V(3), 4)).x, 0.6)", "all(fast_normalize((T4)V(0)) == 0)");
}
