/* Overflow, casts, unset values and volatile: where C defines nothing and GPUs give the plain answer. */
#include "twin.h"

#include <math.h>
#include <stdio.h>

enum {
    ITEMS = 77,
};

TWIN(signed_overflow_wraps, {
    int id = get_global_id(0), hash = id * 1103515245 + 12345;
    long wide = id * 0x4000000000000001L;
    global uint *o = out + 7 * (size_t)id;
    o[0] = hash & 0x7fffffff;
    o[1] = hash < 0;
    o[2] = hash / 65536 % 32768;
    o[3] = id * 1000000000 / 1000000000;
    o[4] = id + n > id;
    o[5] = (wide >> 62) + ((long)(id * m) >> 32);
    o[6] = in[(hash >> 16 & 0x7fffffff) % 100] + (-(id + n) < 0);
})
TWIN_TEST(signed_overflow_wraps)
{
    COMPARE(.size = {ITEMS}, .words = 7 * (size_t)ITEMS, .n = INT32_MAX - 40, .m = 123456789);
}

TWIN(loops_end_by_overflow, {
    int id = get_global_id(0), turns = 0;
    for (int bit = id + 1; bit > 0; bit *= 2)
        turns++;
    for (int i = n - id; i > 0; i += m)
        turns += 100;
    out[id] = turns;
})
TWIN_TEST(loops_end_by_overflow)
{
    COMPARE(.size = {ITEMS}, .words = ITEMS, .n = INT32_MAX - 40, .m = 7);
}

TWIN(an_index_wraps_back_into_its_buffer, {
    int id = get_global_id(0);
    uint sum = 0;
    for (int k = 0; k < m; k++)
        sum += in[2 * k * n + id];
    out[id] = sum + in[id * 65536 * 65536 + id];
})
TWIN_TEST(an_index_wraps_back_into_its_buffer)
{
    COMPARE(.size = {ITEMS}, .words = ITEMS, .n = INT32_MIN, .m = 5);
}

static int64_t saturated(double x, double least, double most)
{
    return isnan(x) ? 0 : (int64_t)fmin(fmax(x, least), most);
}

static void fill_casts(int64_t *o, double x)
{
    int32_t whole = (int32_t)saturated(x, INT32_MIN, INT32_MAX);
    o[0] = (int8_t)whole; // NOLINT(bugprone-signed-char-misuse)
    o[1] = (uint8_t)whole;
    o[2] = (int16_t)whole;
    o[3] = (uint16_t)whole;
    o[4] = whole;
    o[5] = saturated(x, 0, UINT32_MAX);
    o[6] = x >= 0x1p63 ? INT64_MAX : saturated(x, -0x1p63, 0x1p63);
    o[7] = (int64_t)(x >= 0x1p64 ? UINT64_MAX : x > 0 ? (uint64_t)x : 0);
}

TEST_LOOP(casts_out_of_range_saturate, 2 * WIDTH_COUNT)
{
    enum {
        TYPES = 8,
        FORMS = 4,
        COUNT = 16,
    };
    static const float numbers[COUNT] = {260.1f,    -1.5f,    -200,  70000,   -70000,  0x1p31f,
                                         -0x1p31f,  3e9f,     -3e9f, 0x1p32f, 0x1p63f, 0x1p64f,
                                         -INFINITY, INFINITY, NAN,   -0.5f};
    use_width(iteration / 2);
    cl_kernel kernel = build_kernel("#define ALL(f, x) f(char, x) f(uchar, x) f(short, x) f(ushort, x) "
                                    "f(int, x) f(uint, x) f(long, x) f(ulong, x)\n"
                                    "#define CAST(type, x) *o++ = (type)(x);\n"
                                    "#define CONVERT(type, x) *o++ = convert_##type##4((float4)(x)).z;\n"
                                    "kernel void k(global const float *in, global long *o) {\n"
                                    "    float x = in[get_global_id(0)];\n"
                                    "    o += 32 * get_global_id(0);\n"
                                    "    ALL(CAST, x) ALL(CAST, x * 3.0) ALL(CONVERT, x) ALL(CAST, -3e9f)\n"
                                    "}",
                                    iteration % 2 ? "-cl-opt-disable" : "");
    int64_t expected[COUNT][FORMS][TYPES];
    for (size_t i = 0; i < COUNT; i++) {
        const double operands[FORMS] = {numbers[i], numbers[i] * 3.0, numbers[i], -3e9};
        for (size_t form = 0; form < FORMS; form++)
            fill_casts(expected[i][form], operands[form]);
    }
    cl_mem out = make_buffer(sizeof expected, NULL);
    SET_ARGS(kernel, ARG(make_buffer(sizeof numbers, numbers)), ARG(out));
    launch(kernel, COUNT, 0);
    EXPECT_ELEMENTS(out, expected[0][0], (size_t)COUNT * FORMS * TYPES);
}

TEST_LOOP(a_clamped_cast_gives_the_same, WIDTH_COUNT)
{
    use_width(iteration);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global const float *in, global int4 *out) {
                                        float x = in[get_global_id(0)];
                                        out[get_global_id(0)] =
                                            (int4)((int)fmax(x, -5), (int)fmin(x, 5), (uint)fmin(x, 5),
                                                   (int)floor(fmin(fmax(x, -0.5f), 7)));
                                    }),
                                    "");
    cl_mem out = make_buffer(16 * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(make_buffer(4 * sizeof(float), (float[]){NAN, 1e20f, -1e20f, 2.5f})), ARG(out));
    launch(kernel, 4, 0);
    EXPECT_BUFFER(out, int, -5, 5, 5, -1, INT32_MAX, 5, 5, 7, -5, INT32_MIN, 0, -1, 2, 2, 2, 2);
}

TEST_LOOP(an_unset_value_is_some_value, WIDTH_COUNT)
{
    use_width(iteration);
    cl_kernel kernel =
        build_kernel(SOURCE(
                         __attribute__((noinline)) int pick(int use, int value) {
                             return use ? value : 7;
                         } int nothing(int x) {
                             if (x == 0)
                                 return 1;
                         } kernel void k(global int *out, global int *count) {
                             int id = get_global_id(0), never, first, table[8];
                             float4 partly;
                             if (id == 0)
                                 first = atomic_inc(count);
                             partly.x = id;
                             nothing(id);
                             int result = pick(id == 0, first) + (never ^ never) + (int)(partly + partly).x;
                             if (never > 3)
                                 result += 100;
                             if (never <= 3)
                                 result += 100;
                             if (table[id & 7] & 1)
                                 atomic_add(count + 1, 1);
                             else
                                 atomic_sub(count + 1, -1);
                             out[id] = result + work_group_broadcast(first, 0);
                         }),
                     "-cl-std=CL3.0");
    cl_mem out = make_buffer(8 * sizeof(int), NULL);
    cl_mem count = make_buffer(2 * sizeof(int), (int[]){1000, 0});
    SET_ARGS(kernel, ARG(out), ARG(count));
    launch(kernel, 8, 8);
    EXPECT_BUFFER(out, int, 2100, 1109, 1111, 1113, 1115, 1117, 1119, 1121);
    EXPECT_BUFFER(count, int, 1001, 8);
}

TEST_LOOP(subscripts_and_counts_of_zeros_have_values, WIDTH_COUNT)
{
    use_width(iteration);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *out) {
                                        int id = get_global_id(0), zero = 0, sum = 0;
                                        int4 v = (int4)(id, 1, 2, 3);
                                        for (int i = 0; i < 6; i++)
                                            sum += (i < 4) * v[i];
                                        out[id] = sum + __builtin_clz(zero) * zero;
                                    }),
                                    "");
    cl_mem out = make_buffer(4 * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(out));
    launch(kernel, 4, 0);
    EXPECT_BUFFER(out, int, 6, 7, 8, 9);
}

TEST_LOOP(relaxed_math_still_compares_with_infinity, WIDTH_COUNT)
{
    use_width(iteration);
    cl_kernel kernel = build_kernel(
        SOURCE(
            float lesser(float a, float b) { return a < b ? a : b; } kernel void k(global float *x) {
                float best = INFINITY;
                for (int i = 0; i < 2; i++)
                    best = lesser(x[get_global_id(0)] - i, best);
                x[get_global_id(0)] = best;
            }),
        "-cl-fast-relaxed-math");
    cl_mem x = make_buffer(4 * sizeof(float), (float[]){1, 2, 3, 4});
    SET_ARGS(kernel, ARG(x));
    launch(kernel, 4, 0);
    EXPECT_BUFFER(x, float, 0, 1, 2, 3);
}

TEST_LOOP(relaxed_math_does_not_see_through_volatile, 5 * WIDTH_COUNT)
{
    static const char *const roundings[] = {
        "volatile float sum = x + 0x1p23f; y = sum - 0x1p23f;",
        "volatile float big = 0x1p23f; y = x + big - big;",
        "volatile int bits = as_int(x + 0x1p23f); y = as_float(bits) - 0x1p23f;",
        "float sums[2]; volatile float *sum = sums + 1; *sum = x + 0x1p23f; y = *sum - 0x1p23f;",
        "volatile local float *sum = tile + get_local_id(0); *sum = x + 0x1p23f; y = *sum - 0x1p23f;",
    };
    use_width(iteration % WIDTH_COUNT);
    char *source;
    ck_assert_int_gt(asprintf(&source,
                              "kernel void k(global float *all) { local float tile[8];"
                              "float x = all[get_global_id(0)], y; %s all[get_global_id(0)] = y; }",
                              roundings[iteration / WIDTH_COUNT]),
                     0);
    cl_kernel kernel = build_kernel(source, "-cl-fast-relaxed-math");
    cl_mem all = make_buffer(8 * sizeof(float), (float[]){0.25f, 1.25f, 1.75f, 2.5f, 3.5f, 5, 6.1f, 7.9f});
    SET_ARGS(kernel, ARG(all));
    launch(kernel, 8, 8);
    EXPECT_BUFFER(all, float, 0, 1, 2, 2, 4, 5, 6, 8);
}
