/* Half arithmetic, and the builtins of half that the other suites leave out, against the host's _Float16. */
#include "../image_support.h"
#include "elementwise.h"

#include <CL/cl_ext.h>
#include <math.h>
#include <stdlib.h>

#define WITH_HALF(...) "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" #__VA_ARGS__

static const struct way {
    int length;
    const char *variable, *value;
} ways[] = {
    {1, "JETCL_WIDTH", "16"},      {1, "JETCL_WIDTH", "1"},
    {3, "JETCL_WIDTH", "8"},       {16, "JETCL_WIDTH", "1"},
#ifdef __x86_64__
    {1, "JETCL_CPU", "x86-64-v2"}, {4, "JETCL_CPU", "x86-64"},
#endif
};

static long double rounded(long double value)
{
    return value_of(HALF, floating_bits(HALF, value));
}

/* Every pair of some special values, and then random ones. */
static struct evaluation *half_operands(const struct way *way)
{
    static const uint16_t specials[] = {0, 1, 0x3ff, 0x400, 0x3c00, 0x3c01, 0x7bff, 0x7c00, 0x7e00};
    const size_t count = 2 * JET_COUNT(specials);
    ck_assert_int_eq(setenv(way->variable, way->value, 1), 0);
    struct evaluation *evaluation = new_evaluation(HALF, way->length);
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        bool is_special = i < count * count;
        evaluation->x[i] = is_special ? specials[i % count / 2] | i % 2 << 15 : (uint16_t)random_bits();
        evaluation->y[i] =
            is_special ? specials[i / count / 2] | i / count % 2 << 15 : (uint16_t)random_bits();
        evaluation->z[i] = (uint16_t)random_bits();
    }
    return evaluation;
}

static long double next_after(long double x, long double y)
{
    if (isunordered(x, y) || x == y)
        return isnan(x) ? x : y;
    if (x == 0)
        return copysignl(0x1p-24, y);
    return value_of(HALF, floating_bits(HALF, x) + ((y > x) == (x > 0) ? 1 : -1));
}

/* A long double holds these results exactly, or so nearly that they round alike. */
#define EXACT_RESULTS(X)                                                                                     \
    X("x + y", x + y)                                                                                        \
    X("x - y", x - y)                                                                                        \
    X("x * y", x *y)                                                                                         \
    X("x / y", x / y)                                                                                        \
    X("-x", -x)                                                                                              \
    X("x + y + z", rounded(x + y) + z)                                                                       \
    X("x / y * z", rounded(x / y) * z)                                                                       \
    X("x < y ? z : x", x < y ? z : x)                                                                        \
    X("sqrt(x + y)", sqrtl(rounded(x + y)))                                                                  \
    X("floor(x) * y", floorl(x) * y)                                                                         \
    X("fma(x, y, z)", x *y + z)                                                                              \
    X("nextafter(x, y)", next_after(x, y))                                                                   \
    X("nan(N(as_ushort)(x))", NAN)                                                                           \
    X("clamp(x, 0.5h, 100.0h)", fminl(fmaxl(x, 0.5), 100))                                                   \
    X("max(x, 3.0h)", x < 3 ? 3 : x)                                                                         \
    X("min(x, 3.0h)", x > 3 ? 3 : x)                                                                         \
    X("step(y, x)", x < y ? 0 : 1)                                                                           \
    X("sign(x)", isnan(x) ? 0 : copysignl(x != 0, x))                                                        \
    X("N(convert_half)(N(as_short)(x))", (int16_t)evaluation->x[i])

#define ADD(text, expected) add_expression(evaluation, HALF, text);
#define CHECK(text, expected) expect_result(evaluation, row++, i, floating_bits(HALF, expected));

TEST_LOOP(each_operation_rounds_once, JET_COUNT(ways))
{
    struct evaluation *evaluation = half_operands(&ways[iteration]);
    /* The product is a tie, which an addend too small for a float's sum must break. */
    for (size_t i = OPERAND_COUNT - 4; i < OPERAND_COUNT; i++) {
        evaluation->x[i] = floating_bits(HALF, i & 2 ? 683 : 685);
        evaluation->y[i] = floating_bits(HALF, 3);
        evaluation->z[i] = floating_bits(HALF, i & 1 ? 0x1p-24 : -0x1p-24);
    }
    EXACT_RESULTS(ADD)
    evaluate(evaluation);
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        long double x = value_of(HALF, evaluation->x[i]);
        long double y = value_of(HALF, evaluation->y[i]);
        long double z = value_of(HALF, evaluation->z[i]);
        size_t row = 0;
        EXACT_RESULTS(CHECK)
    }
}

TEST_LOOP(casts_are_right_around_every_half, JET_COUNT(ways))
{
    enum {
        COUNT = 1 << 16
    };
    static struct {
        float widened;
        _Float16 narrowed[6];
    } results[COUNT];
    ck_assert_int_eq(setenv(ways[iteration].variable, ways[iteration].value, 1), 0);
    cl_kernel kernel = build_kernel(WITH_HALF(kernel void k(global half * out) {
                                        ushort bits = get_global_id(0);
                                        out += 8 * bits;
                                        *(global float *)out = as_half(bits);
                                        float tie = ((float)as_half(bits) + as_half((ushort)(bits + 1))) / 2;
                                        for (int step = -1; step <= 1; step++) {
                                            out[3 + step] = tie * (1 + step * 0x1p-23F);
                                            out[6 + step] = tie * (1 + step * 0x1p-50);
                                        }
                                    }),
                                    "");
    cl_mem out = make_buffer(sizeof(results), NULL);
    SET_ARGS(kernel, ARG(out));
    launch(kernel, COUNT, 0);
    read_buffer(out, sizeof(results), results);

    for (uint64_t bits = 0; bits < COUNT; bits++) {
        long double value = value_of(HALF, bits);
        long double tie = (value + value_of(HALF, (bits + 1) % COUNT)) / 2;
        bool right = isnan(value) ? isnan(results[bits].widened) : results[bits].widened == value;
        for (int i = 0; i < 6; i++) {
            long double result = results[bits].narrowed[i];
            right &= isnan(tie) ? isnan(result) : result == rounded(tie * (1 + (i % 3 - 1) * 0x1p-23L));
        }
        if (!right)
            ck_abort_msg("a cast is wrong at or just above the half %#x", (unsigned)bits);
    }
}

/* Runs a kernel whose arguments are room for results, the half 1.5 and the half3 (2, 3, 6). */
static cl_mem run_with_halves(const char *source)
{
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0");
    cl_mem out = make_buffer(16 * sizeof(_Float16), NULL);
    const cl_half3 vector = {{0x4000, 0x4200, 0x4600}};
    SET_ARGS(kernel, ARG(out), ARG((cl_half)0x3e00), {sizeof(vector), &vector});
    launch(kernel, 1, 0);
    return out;
}

TEST(geometry_does_not_overflow_on_the_way)
{
    cl_mem out = run_with_halves(WITH_HALF(kernel void k(global half * out, half x, half3 p) {
        *out++ = dot(p, p.zxy);
        *out++ = length(p * 1024.0h);
        *out++ = length(p * 0x1p-24h);
        *out++ = distance(p.yz, (half2)(0, 2));
        vstore3(normalize(p * 4096.0h), 0, out);
        vstore3(cross(p, (half3)(x, 0, 1)), 1, out);
    }));
    EXPECT_BUFFER(out, _Float16, 36, 7168, 0x7p-24, 5, 2.0 / 7, 3.0 / 7, 6.0 / 7, 3, 7, -4.5);
}

TEST(common_functions_and_shuffles)
{
    cl_mem out = run_with_halves(WITH_HALF(kernel void k(global half * out, half x, half3 p) {
        vstore3(mix(p, -p, x / 2), 0, out);
        vstore3(smoothstep(2.0h, 4.0h, p), 1, out);
        vstore2(shuffle2(p.xy, (half2)(p.z, x), (ushort2)(3, 1)), 3, out);
        out[8] = degrees(x);
        out[9] = radians(x);
        out[10] = mad(x, p.y, p.z);
        out[11] = mix(-HALF_MAX, HALF_MAX, x / 2);
    }));
    EXPECT_BUFFER(out, _Float16, -1, -1.5, -3, 0, 0.5, 1, 1.5, 3, 270 / M_PI, M_PI / 120, 10.5, 32752);
}

TEST(images_are_read_and_written_as_halves)
{
    cl_kernel kernel =
        build_kernel(WITH_HALF(kernel void k(read_only image2d_t in, write_only image2d_t out) {
                         const sampler_t linear =
                             CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_NORMALIZED_COORDS_FALSE;
                         write_imageh(out, (int2)(0, 0), read_imageh(in, (int2)(1, 0)));
                         write_imageh(out, (int2)(1, 0), read_imageh(in, linear, (float2)(1, 0)));
                     }),
                     "");
    cl_mem in =
        make_image(FORMAT(RGBA, UNORM_INT8), DESC_2D(2, 1), (cl_uchar[]){0, 0, 0, 255, 255, 51, 0, 255});
    cl_mem out = make_image(FORMAT(RGBA, FLOAT), DESC_2D(2, 1), NULL);
    SET_ARGS(kernel, ARG(in), ARG(out));
    launch(kernel, 1, 0);
    EXPECT_IMAGE(out, SIZES(2, 1, 1), float, 1, (_Float16)0.2, 0, 1, 0.5, (_Float16)0.1, 0, 1);
}

TEST(the_device_describes_its_halves)
{
    EXPECT_CONTAINS(QUERY_STRING(clGetDeviceInfo, fixture.device, CL_DEVICE_EXTENSIONS), "cl_khr_fp16");
    const cl_device_fp_config needed = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;
    cl_device_fp_config config =
        QUERY(cl_device_fp_config, clGetDeviceInfo, fixture.device, CL_DEVICE_HALF_FP_CONFIG);
    ck_assert_uint_eq(config & needed, needed);
    ck_assert_uint_eq(QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF),
                      1);
    ck_assert_uint_ge(QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF), 4);
}
