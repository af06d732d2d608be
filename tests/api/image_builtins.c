/* The image functions of OpenCL C, against the specification's formulas on the host. */
#include "image_support.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    TEXELS = 259, /* every value of a byte, and no multiple of a vector's width */
    MAX_FORMATS = 128,
};

static cl_uint list_formats(cl_image_format formats[MAX_FORMATS])
{
    cl_uint count;
    EXPECT_OK(
        clGetSupportedImageFormats(fixture.context, 0, CL_MEM_OBJECT_IMAGE1D, MAX_FORMATS, formats, &count));
    ck_assert(count > 0 && count <= MAX_FORMATS);
    return count;
}

static bool is_integer(cl_image_format format)
{
    return format.image_channel_data_type >= CL_SIGNED_INT8 &&
           format.image_channel_data_type <= CL_UNSIGNED_INT32;
}

static bool is_signed_integer(cl_image_format format)
{
    return is_integer(format) && format.image_channel_data_type <= CL_SIGNED_INT32;
}

/* Which of the kernels' three functions suits the format. */
static int function_for(cl_image_format format)
{
    return is_signed_integer(format) ? 'i' : is_integer(format) ? 'u' : 'f';
}

/* For red, green, blue and alpha: the channel in memory, or one of these constants. */
static const char *components_of(cl_channel_order order)
{
    switch (order) {
    case CL_R:
        return "a001";
    case CL_A:
        return "000a";
    case CL_RG:
        return "ab01";
    case CL_INTENSITY:
        return "aaaa";
    case CL_LUMINANCE:
        return "aaa1";
    case CL_BGRA:
    case CL_sBGRA:
        return "cbad";
    case CL_ARGB:
        return "bcda";
    case CL_ABGR:
        return "dcba";
    default:
        return "abcd";
    }
}

static double channel_value(cl_channel_type type, const void *texel, int channel)
{
    switch (type) {
    case CL_UNORM_INT8:
        return ((const cl_uchar *)texel)[channel] / 255.0;
    case CL_UNORM_INT16:
        return ((const cl_ushort *)texel)[channel] / 65535.0;
    case CL_SNORM_INT8:
        return fmax(-1, ((const cl_char *)texel)[channel] / 127.0);
    case CL_SNORM_INT16:
        return fmax(-1, ((const cl_short *)texel)[channel] / 32767.0);
    case CL_SIGNED_INT8:
        return ((const cl_char *)texel)[channel];
    case CL_SIGNED_INT16:
        return ((const cl_short *)texel)[channel];
    case CL_SIGNED_INT32:
        return ((const cl_int *)texel)[channel];
    case CL_UNSIGNED_INT8:
        return ((const cl_uchar *)texel)[channel];
    case CL_UNSIGNED_INT16:
        return ((const cl_ushort *)texel)[channel];
    case CL_UNSIGNED_INT32:
        return ((const cl_uint *)texel)[channel];
    case CL_HALF_FLOAT:
        return ((const _Float16 *)texel)[channel];
    default:
        return ((const float *)texel)[channel];
    }
}

union word {
    float real;
    cl_int integer;
    cl_uint bits;
};

static void expect_component(cl_image_format format, const void *texel, int component, union word word)
{
    cl_channel_order order = format.image_channel_order;
    char source = components_of(order)[component];
    double expected =
        source < 'a' ? source - '0' : channel_value(format.image_channel_data_type, texel, source - 'a');
    double tolerance = format.image_channel_data_type <= CL_UNORM_INT16
                           ? ldexp(1.5 * FLT_EPSILON, ilogb(expected + DBL_MIN))
                           : 0;
    if ((order == CL_sRGBA || order == CL_sBGRA) && component < 3) {
        expected = expected <= 0.04045 ? expected / 12.92 : pow((expected + 0.055) / 1.055, 2.4);
        tolerance = 3e-5 * expected;
    }
    if (expected == 0 || fabs(expected) == 1)
        tolerance = 0;
    double actual = is_signed_integer(format) ? word.integer
                    : is_integer(format)      ? (double)word.bits
                                              : word.real;
    if (actual != expected && !(fabs(actual - expected) <= tolerance) && !(isnan(actual) && isnan(expected)))
        ck_abort_msg("order %#x, type %#x: component %d is %.9g, not %.9g", order,
                     format.image_channel_data_type, component, actual, expected);
}

/* One kernel meets every format, so both specialized variants and the generic one run. */
TEST(reads_every_format_and_its_border)
{
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(read_only image1d_t image, int function, global uint4 *out) {
                         const sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
                         int x = get_global_id(0);
                         out[x] = function == 'f'   ? as_uint4(read_imagef(image, border, x))
                                  : function == 'i' ? as_uint4(read_imagei(image, border, x))
                                                    : read_imageui(image, border, x);
                     }),
                     "");
    static union word colors[TEXELS + 1][4];
    cl_mem out = make_buffer(sizeof colors, NULL);
    cl_image_format formats[MAX_FORMATS];
    for (cl_uint count = list_formats(formats), f = 0; f < count; f++) {
        cl_mem image = make_image(&formats[f], DESC(IMAGE1D, .image_width = TEXELS), NULL);
        size_t texel_size = QUERY(size_t, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
        cl_uchar *texels = allocate((TEXELS + 1) * texel_size);
        for (size_t i = 0; i < TEXELS * texel_size; i++)
            texels[i] = i / texel_size + (i < 256 * texel_size ? 37 * (i % texel_size) : 255);
        EXPECT_OK(clEnqueueWriteImage(fixture.queue, image, CL_TRUE, ORIGIN, SIZES(TEXELS, 1, 1), 0, 0,
                                      texels, 0, NULL, NULL));
        SET_ARGS(kernel, ARG(image), ARG(function_for(formats[f])), ARG(out));
        launch(kernel, TEXELS + 1, 0);
        read_buffer(out, sizeof colors, colors);
        for (int i = 0; i < 4 * (TEXELS + 1); i++)
            expect_component(formats[f], texels + i / 4 * texel_size, i % 4, colors[i / 4][i % 4]);
    }
}

TEST(writes_every_format_as_a_fill_does)
{
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(write_only image1d_t image, int function, global uint4 *in) {
                         int x = get_global_id(0);
                         if (function == 'f')
                             write_imagef(image, x, as_float4(in[x]));
                         else if (function == 'i')
                             write_imagei(image, x, as_int4(in[x]));
                         else
                             write_imageui(image, x, in[x]);
                     }),
                     "");
    enum {
        VALUES = 13
    };
    static const float reals[VALUES] = {0,    1,  -1,    0.5f, 0.25f,     -0.375f, 0.001f,
                                        1.5f, -3, 1e-6f, 1e6f, -INFINITY, INFINITY};
    static const int integers[VALUES] = {0,   1,     -1,     127,   128,       -129,     255,
                                         256, 32768, -32769, 65536, INT32_MIN, INT32_MAX};
    cl_image_format formats[MAX_FORMATS];
    for (cl_uint count = list_formats(formats), f = 0; f < count; f++) {
        cl_mem written = make_image(&formats[f], DESC(IMAGE1D, .image_width = VALUES), NULL);
        cl_mem filled = make_image(&formats[f], DESC(IMAGE1D, .image_width = VALUES), NULL);
        union word colors[VALUES][4];
        for (int x = 0; x < VALUES; x++) {
            for (int c = 0; c < 4; c++)
                colors[x][c] = is_integer(formats[f]) ? (union word){.integer = integers[(x + c) % VALUES]}
                                                      : (union word){reals[(x + c) % VALUES]};
            EXPECT_OK(clEnqueueFillImage(fixture.queue, filled, colors[x], SIZES(x, 0, 0), SIZES(1, 1, 1), 0,
                                         NULL, NULL));
        }
        SET_ARGS(kernel, ARG(written), ARG(function_for(formats[f])),
                 ARG(make_buffer(sizeof colors, colors)));
        launch(kernel, VALUES, 0);
        char actual[sizeof colors] = {0}, expected[sizeof colors] = {0};
        read_image(written, SIZES(VALUES, 1, 1), actual);
        read_image(filled, SIZES(VALUES, 1, 1), expected);
        ck_assert_msg(memcmp(actual, expected, sizeof actual) == 0, "order %#x, type %#x",
                      formats[f].image_channel_order, formats[f].image_channel_data_type);
    }
}

struct modes {
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

static const struct kind {
    const char *options;
    cl_mem_object_type type;
    int dimensions; /* the next axis counts layers */
    int size[3];
} kinds[] = {
    {"-DIMAGE=image1d_t -DAXES=x", CL_MEM_OBJECT_IMAGE1D, 1, {5, 1, 1}},
    {"-DIMAGE=image1d_array_t -DAXES=xy", CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, {5, 3, 1}},
    {"-DIMAGE=image2d_t -DAXES=xy", CL_MEM_OBJECT_IMAGE2D, 2, {5, 4, 1}},
    {"-DIMAGE=image2d_array_t -DAXES=xyzw", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, {5, 4, 3}},
    {"-DIMAGE=image3d_t -DAXES=xyzw", CL_MEM_OBJECT_IMAGE3D, 3, {5, 4, 3}},
};

/* The index that an addressing mode makes of `index`; -1 for the border. */
static int address(cl_addressing_mode mode, int index, int size)
{
    int period = mode == CL_ADDRESS_MIRRORED_REPEAT ? 2 * size : size;
    int wrapped = (index % period + period) % period;
    if (mode == CL_ADDRESS_REPEAT || mode == CL_ADDRESS_MIRRORED_REPEAT)
        return wrapped < size ? wrapped : period - 1 - wrapped;
    if (mode == CL_ADDRESS_CLAMP)
        return wrapped == index ? index : -1;
    return index < 0 ? 0 : index < size ? index : size - 1;
}

static double sample_on_host(const struct kind *kind, struct modes modes, const float *texels,
                             const float *at)
{
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        double weight = 1;
        int place = 0;
        for (int d = 2; d >= 0; d--) {
            bool is_layer = d >= kind->dimensions;
            bool blends = modes.filter == CL_FILTER_LINEAR && !is_layer;
            double u = is_layer ? rintf(at[d])
                                : at[d] * (modes.normalized ? kind->size[d] : 1.0) - (blends ? 0.5 : 0);
            double fraction = blends ? u - floor(u) : 0;
            int step = corner >> d & 1;
            int index = address(is_layer ? CL_ADDRESS_CLAMP_TO_EDGE : modes.addressing, (int)floor(u) + step,
                                kind->size[d]);
            weight *= index < 0 ? 0 : step ? fraction : 1 - fraction;
            place = place * kind->size[d] + (index < 0 ? 0 : index);
        }
        sum += weight * texels[place];
    }
    return sum;
}

TEST_LOOP(samples_in_every_mode, sizeof kinds / sizeof *kinds)
{
    const struct kind *kind = &kinds[iteration];
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(read_only IMAGE image, sampler_t sampler,
                                                         global float4 * at, global float *out) {
                                        out[get_global_id(0)] =
                                            read_imagef(image, sampler, at[get_global_id(0)].AXES).x;
                                    }),
                                    kind->options);
    float texels[5 * 4 * 3], at[TEXELS][4], results[TEXELS];
    for (int i = 0; i < 5 * 4 * 3; i++)
        texels[i] = 1 + i * i % 61;
    cl_image_desc desc = {kind->type, 5, 4, 3, .image_array_size = 3};
    cl_mem image = make_image(FORMAT(R, FLOAT), &desc, texels);
    cl_mem out = make_buffer(sizeof results, NULL);

    for (int m = 0; m < 12; m++) {
        struct modes modes = {m >= 4, CL_ADDRESS_CLAMP_TO_EDGE + (m < 4 ? m : m - 4) / 2,
                              CL_FILTER_NEAREST + m % 2};
        /* Odd multiples of 1/128: exact in every step, and never on the edge between two texels. */
        for (int i = 0; i < 4 * TEXELS; i++)
            at[i / 4][i % 4] = (random() % 320 * 2 - 255) / 128.0f * (modes.normalized ? 1 : 3);
        cl_sampler sampler =
            CREATE(clCreateSampler, fixture.context, modes.normalized, modes.addressing, modes.filter);
        SET_ARGS(kernel, ARG(image), ARG(sampler), ARG(make_buffer(sizeof at, at)), ARG(out));
        launch(kernel, TEXELS, 0);
        read_buffer(out, sizeof results, results);
        for (int i = 0; i < TEXELS; i++) {
            double expected = sample_on_host(kind, modes, texels, at[i]);
            if (!(fabs(results[i] - expected) < 1e-4))
                ck_abort_msg("modes %d at (%g, %g, %g): %g, not %g", m, at[i][0], at[i][1], at[i][2],
                             results[i], expected);
        }
    }
}

TEST(the_filter_keeps_white_exact)
{
    cl_kernel kernel = build_kernel(SOURCE(constant sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE |
                                                                       CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
                                           kernel void k(read_only image2d_t image, global int *wrong) {
                                               float at = get_global_id(0) / 97.0f;
                                               if (any(read_imagef(image, smooth, (float2)(at, 3 * at)) != 1))
                                                   atomic_inc(wrong);
                                           }),
                                    "");
    cl_mem wrong = make_buffer(sizeof(int), NULL);
    SET_ARGS(kernel, ARG(make_image(FORMAT(RGBA, UNORM_INT8), DESC_2D(2, 2), (int[]){-1, -1, -1, -1})),
             ARG(wrong));
    launch(kernel, TEXELS, 0);
    EXPECT_BUFFER(wrong, int, 0);
}

TEST(wild_coordinates_stay_inside_the_image)
{
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(read_only image2d_t in, sampler_t sampler, write_only image2d_t out,
                                          global float *wild, global int *results) {
                         float at = wild[get_global_id(0)];
                         int whole = convert_int_sat(at) | 2;
                         results[get_global_id(0)] = read_imagei(in, sampler, (float2)(at, -at)).x +
                                                     read_imagei(in, (int2)(whole, ~whole)).x;
                         write_imagei(out, (int2)(whole, 0), -1);
                         write_imagei(out, (int2)(0, whole), -1);
                     }),
                     "");
    int host[4][4] = {{0}};
    cl_mem in = make_image(FORMAT(R, SIGNED_INT32), DESC_2D(2, 2), (int[]){7, 7, 7, 7});
    cl_mem out = CREATE(clCreateImage2D, fixture.context, CL_MEM_USE_HOST_PTR, FORMAT(R, SIGNED_INT32), 2, 2,
                        sizeof host[0], &host[1][1]);
    cl_mem wild = make_buffer(6 * sizeof(float), (float[]){NAN, INFINITY, -INFINITY, 3e9f, -1, 2});
    cl_mem results = make_buffer(6 * sizeof(int), NULL);
    cl_sampler sampler =
        CREATE(clCreateSampler, fixture.context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST);
    SET_ARGS(kernel, ARG(in), ARG(sampler), ARG(out), ARG(wild), ARG(results));
    launch(kernel, 6, 0);
    EXPECT_BUFFER(results, int, 14, 14, 14, 14, 14, 14);
    ck_assert_mem_eq(host, (int[16]){0}, sizeof host);
}

TEST(a_work_item_reads_what_it_wrote)
{
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void k(read_write image3d_t image) {
            int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
            write_imageui(image, at, read_imageui(image, at) + at.z);
            atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
            write_imageui(image, at, read_imageui(image, at) * 2);
        }),
        "-cl-std=CL3.0");
    cl_mem image = make_image(FORMAT(R, UNSIGNED_INT8),
                              DESC(IMAGE3D, .image_width = 2, .image_height = 2, .image_depth = 2),
                              (cl_uchar[]){1, 2, 3, 4, 5, 6, 7, 200});
    SET_ARGS(kernel, ARG(image));
    launch_nd(kernel, 3, NULL, SIZES(2, 2, 2), NULL);
    EXPECT_IMAGE(image, SIZES(2, 2, 2), cl_uchar, 2, 4, 6, 8, 12, 14, 16, 255);
}

TEST(copies_from_a_depth_array_to_a_buffers_image)
{
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void k(read_only image2d_array_depth_t in, write_only image1d_buffer_t out) {
            int x = get_global_id(0);
            write_imagef(out, x, read_imagef(in, (int4)(x, 0, 1, 0)));
        }),
        "-cl-std=CL3.0");
    cl_mem in = make_image(FORMAT(DEPTH, FLOAT),
                           DESC(IMAGE2D_ARRAY, .image_width = 3, .image_height = 1, .image_array_size = 2),
                           (float[]){0, 0, 0, 0.5f, NAN, -1});
    cl_mem buffer = make_buffer(3, NULL);
    SET_ARGS(kernel, ARG(in),
             ARG(make_image(FORMAT(R, SNORM_INT8),
                            DESC(IMAGE1D_BUFFER, .image_width = 3, .mem_object = buffer), NULL)));
    launch(kernel, 3, 0);
    EXPECT_BUFFER(buffer, cl_char, 64, 0, -127);
}

TEST(answers_queries)
{
    cl_kernel kernel = build_kernel(
        SOURCE(
            kernel void k(read_only image3d_t volume, write_only image1d_array_t array, global int8 * out) {
                *out = (int8)(get_image_dim(volume), get_image_width(array), get_image_array_size(array),
                              get_image_channel_order(volume), get_image_channel_data_type(array));
            }),
        "");
    cl_mem volume = make_image(FORMAT(sBGRA, UNORM_INT8),
                               DESC(IMAGE3D, .image_width = 2, .image_height = 3, .image_depth = 4), NULL);
    cl_mem array =
        make_image(FORMAT(R, HALF_FLOAT), DESC(IMAGE1D_ARRAY, .image_width = 5, .image_array_size = 6), NULL);
    cl_mem out = make_buffer(sizeof(cl_int8), NULL);
    SET_ARGS(kernel, ARG(volume), ARG(array), ARG(out));
    launch(kernel, 1, 0);
    EXPECT_BUFFER(out, int, 2, 3, 4, 0, 5, 6, CL_sBGRA, CL_HALF_FLOAT);
}

TEST(a_normalized_channel_times_its_range_is_its_integer)
{
    enum {
        SIDE = 256,
        COUNT = SIDE * SIDE
    };
    const struct {
        const cl_image_format *format;
        int greatest;
    } kinds[] = {{FORMAT(R, UNORM_INT8), UINT8_MAX},
                 {FORMAT(R, SNORM_INT8), INT8_MAX},
                 {FORMAT(R, UNORM_INT16), UINT16_MAX},
                 {FORMAT(R, SNORM_INT16), INT16_MAX}};
    cl_kernel kernel = build_kernel("kernel void k(read_only image2d_t in, global int *out, float greatest) {"
                                    "  int i = get_global_id(0);"
                                    "  out[i] = read_imagef(in, (int2)(i % 256, i / 256)).x * greatest; }",
                                    "");
    uint16_t *texels = allocate(COUNT * sizeof *texels);
    int *expected = allocate(COUNT * sizeof *expected);
    cl_mem out = make_buffer(COUNT * sizeof *expected, NULL);
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        for (int i = 0; i < COUNT; i++) {
            expected[i] = i & kinds[k].greatest;
            if (kinds[k].greatest > UINT8_MAX)
                texels[i] = (uint16_t)expected[i];
            else
                ((uint8_t *)texels)[i] = (uint8_t)expected[i];
        }
        SET_ARGS(kernel, ARG(make_image(kinds[k].format, DESC_2D(SIDE, SIDE), texels)), ARG(out),
                 ARG((float)kinds[k].greatest));
        launch(kernel, COUNT, SIDE);
        EXPECT_ELEMENTS(out, expected, COUNT);
    }
}
