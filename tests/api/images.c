/* Image and sampler objects, and the host's commands on images. */
#include "image_support.h"

#include <math.h>
#include <stdio.h>

#define IMAGE_SIZE(image, param) QUERY(size_t, clGetImageInfo, image, CL_IMAGE_##param)
#define EXPECT_REFUSED(code, format, desc)                                                                   \
    EXPECT_CREATE_ERROR(code, clCreateImage, fixture.context, 0, format, desc, NULL)

static const cl_uchar counting[24] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                      12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23};

static cl_mem make_volume(void)
{
    return make_image(FORMAT(R, UNSIGNED_INT8),
                      DESC(IMAGE3D, .image_width = 4, .image_height = 3, .image_depth = 2), counting);
}

TEST(each_kind_answers_only_its_own_sizes)
{
    static const struct {
        cl_mem_object_type type;
        size_t height, depth, layers, slice_pitch, size;
    } kinds[] = {
        {CL_MEM_OBJECT_IMAGE1D, 0, 0, 0, 0, 40},          {CL_MEM_OBJECT_IMAGE1D_BUFFER, 0, 0, 0, 0, 40},
        {CL_MEM_OBJECT_IMAGE1D_ARRAY, 0, 0, 2, 40, 80},   {CL_MEM_OBJECT_IMAGE2D, 4, 0, 0, 0, 160},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, 4, 0, 2, 160, 320}, {CL_MEM_OBJECT_IMAGE3D, 4, 3, 0, 160, 480},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        cl_mem buffer = kinds[i].type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? make_buffer(64, NULL) : NULL;
        cl_image_desc desc = {kinds[i].type, 5, 4, 3, 2, .mem_object = buffer};
        cl_mem image = make_image(FORMAT(RG, FLOAT), &desc, NULL);
        ck_assert_uint_eq(IMAGE_SIZE(image, ELEMENT_SIZE), 8);
        ck_assert_uint_eq(IMAGE_SIZE(image, WIDTH), 5);
        ck_assert_uint_eq(IMAGE_SIZE(image, HEIGHT), kinds[i].height);
        ck_assert_uint_eq(IMAGE_SIZE(image, DEPTH), kinds[i].depth);
        ck_assert_uint_eq(IMAGE_SIZE(image, ARRAY_SIZE), kinds[i].layers);
        ck_assert_uint_eq(IMAGE_SIZE(image, ROW_PITCH), 40);
        ck_assert_uint_eq(IMAGE_SIZE(image, SLICE_PITCH), kinds[i].slice_pitch);
        ck_assert_uint_eq(QUERY(size_t, clGetMemObjectInfo, image, CL_MEM_SIZE), kinds[i].size);
        ck_assert_ptr_eq(QUERY(cl_mem, clGetImageInfo, image, CL_IMAGE_BUFFER), buffer);
    }
}

TEST(lists_depth_formats_only_for_2d_images)
{
    cl_uint flat, volume;
    cl_image_format formats[2] = {0};
    EXPECT_OK(clGetSupportedImageFormats(fixture.context, CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D,
                                         1, formats, &flat));
    EXPECT_OK(clGetSupportedImageFormats(fixture.context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE3D, 0, NULL,
                                         &volume));
    ck_assert_uint_eq(flat, 58);
    ck_assert_uint_eq(volume, 56);
    ck_assert_uint_eq(formats[0].image_channel_order, CL_RGBA);
    ck_assert_uint_eq(formats[1].image_channel_order, 0);
    EXPECT_ERROR(CL_INVALID_VALUE,
                 clGetSupportedImageFormats(fixture.context, 0, CL_MEM_OBJECT_BUFFER, 0, NULL, &flat));
    EXPECT_ERROR(CL_INVALID_VALUE,
                 clGetSupportedImageFormats(fixture.context, 0, CL_MEM_OBJECT_IMAGE2D, 0, formats, NULL));
}

TEST(refuses_bad_formats_and_descriptors)
{
    const cl_image_format *rgba = FORMAT(RGBA, UNORM_INT8);
    size_t max_width = QUERY(size_t, clGetDeviceInfo, fixture.device, CL_DEVICE_IMAGE2D_MAX_WIDTH);
    cl_mem buffer = make_buffer(64, NULL);
    EXPECT_REFUSED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, NULL, DESC_2D(1, 1));
    EXPECT_REFUSED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, FORMAT(RGBA, UNORM_SHORT_565), DESC_2D(1, 1));
    EXPECT_REFUSED(CL_IMAGE_FORMAT_NOT_SUPPORTED, FORMAT(RGB, UNORM_SHORT_565), DESC_2D(1, 1));
    EXPECT_REFUSED(CL_IMAGE_FORMAT_NOT_SUPPORTED, FORMAT(DEPTH, FLOAT), DESC(IMAGE1D, .image_width = 1));
    EXPECT_REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, rgba, NULL);
    EXPECT_REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, rgba, DESC_2D(1, 1, .num_mip_levels = 2));
    EXPECT_REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, rgba, DESC_2D(1, 1, .image_row_pitch = 4));
    EXPECT_REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, rgba, DESC(IMAGE1D_BUFFER, .image_width = 1));
    EXPECT_REFUSED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, rgba,
                   DESC_2D(2, 2, .image_row_pitch = 10, .mem_object = buffer));
    EXPECT_REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, rgba,
                   DESC_2D(2, 4, .image_row_pitch = (size_t)1 << 62, .mem_object = buffer));
    EXPECT_REFUSED(CL_INVALID_IMAGE_SIZE, rgba, DESC_2D(1, 0));
    EXPECT_REFUSED(CL_INVALID_IMAGE_SIZE, rgba, DESC_2D(max_width + 1, 1));
    EXPECT_REFUSED(CL_INVALID_IMAGE_SIZE, rgba, DESC_2D(4, 5, .mem_object = buffer));
    EXPECT_CONTAINS(take_messages(), "the image needs 80 bytes and its buffer has 64");

    char texels[64];
    EXPECT_CREATE_ERROR(CL_INVALID_IMAGE_SIZE, clCreateImage2D, fixture.context, CL_MEM_USE_HOST_PTR, rgba, 2,
                        2, 4, texels);
    EXPECT_CREATE_ERROR(CL_INVALID_IMAGE_SIZE, clCreateImage3D, fixture.context, 0, rgba, 2, 2, 1, 0, 0,
                        NULL);
    EXPECT_CREATE_ERROR(CL_OUT_OF_RESOURCES, clCreateImage2D, fixture.context, CL_MEM_USE_HOST_PTR, rgba, 2,
                        2, (size_t)1 << 32, texels);
}

TEST(reads_and_writes_a_box_with_the_hosts_pitches)
{
    cl_mem image = make_volume();
    cl_uchar host[12] = {0};
    EXPECT_OK(clEnqueueReadImage(fixture.queue, image, CL_TRUE, SIZES(1, 1, 0), SIZES(2, 2, 2), 3, 7, host, 0,
                                 NULL, NULL));
    ck_assert_mem_eq(host, ((cl_uchar[]){5, 6, 0, 9, 10, 0, 0, 17, 18, 0, 21, 22}), sizeof host);
    EXPECT_OK(clEnqueueWriteImage(fixture.queue, image, CL_TRUE, ORIGIN, SIZES(1, 2, 2), 3, 7, host, 0, NULL,
                                  NULL));
    EXPECT_IMAGE(image, SIZES(2, 2, 2), cl_uchar, 5, 1, 9, 5, 17, 13, 21, 17);
}

TEST(the_layers_of_a_1d_array_are_a_slice_pitch_apart)
{
    cl_mem array = make_image(FORMAT(R, UNSIGNED_INT8),
                              DESC(IMAGE1D_ARRAY, .image_width = 2, .image_array_size = 3,
                                   .image_row_pitch = 3, .image_slice_pitch = 6),
                              counting);
    cl_uchar host[6] = {0};
    EXPECT_OK(clEnqueueReadImage(fixture.queue, array, CL_TRUE, SIZES(0, 1, 0), SIZES(2, 2, 1), 2, 4, host, 0,
                                 NULL, NULL));
    ck_assert_mem_eq(host, ((cl_uchar[]){6, 7, 0, 0, 12, 13}), sizeof host);

    cl_mem volume = make_volume();
    EXPECT_OK(clEnqueueCopyImage(fixture.queue, array, volume, SIZES(1, 1, 0), SIZES(0, 0, 1), SIZES(1, 2, 1),
                                 0, NULL, NULL));
    EXPECT_IMAGE(volume, SIZES(1, 3, 2), cl_uchar, 0, 4, 8, 7, 13, 20);
}

TEST(copies_to_and_from_a_buffer)
{
    cl_mem image = make_volume();
    cl_mem buffer = make_buffer(5, NULL);
    EXPECT_OK(clEnqueueCopyImageToBuffer(fixture.queue, image, buffer, SIZES(2, 2, 0), SIZES(2, 1, 2), 1, 0,
                                         NULL, NULL));
    EXPECT_BUFFER(buffer, cl_uchar, 0, 10, 11, 22, 23);
    EXPECT_OK(
        clEnqueueCopyBufferToImage(fixture.queue, buffer, image, 2, ORIGIN, SIZES(1, 3, 1), 0, NULL, NULL));
    EXPECT_IMAGE(image, SIZES(2, 3, 1), cl_uchar, 11, 1, 22, 5, 23, 9);
    EXPECT_ERROR(CL_INVALID_VALUE, clEnqueueCopyBufferToImage(fixture.queue, buffer, image, 3, ORIGIN,
                                                              SIZES(1, 3, 1), 0, NULL, NULL));
}

TEST(refuses_bad_commands)
{
    cl_command_queue queue = fixture.queue;
    cl_mem image = make_volume();
    cl_mem flat = CREATE(clCreateImage, fixture.context, CL_MEM_HOST_READ_ONLY, FORMAT(R, UNORM_INT8),
                         DESC_2D(4, 3), NULL);
    const size_t *one = SIZES(1, 1, 1);
    char host[64] = {0};
    EXPECT_ERROR(CL_INVALID_MEM_OBJECT,
                 clEnqueueFillImage(queue, make_buffer(4, NULL), host, ORIGIN, one, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, clEnqueueFillImage(queue, image, NULL, ORIGIN, one, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE,
                 clEnqueueFillImage(queue, image, host, ORIGIN, SIZES(1, 0, 1), 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE,
                 clEnqueueFillImage(queue, image, host, SIZES(CL_ULONG_MAX, 0, 0), one, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, clEnqueueFillImage(queue, flat, host, SIZES(0, 0, 1), one, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE,
                 clEnqueueReadImage(queue, flat, CL_TRUE, ORIGIN, one, 0, 4, host, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, clEnqueueReadImage(queue, image, CL_TRUE, ORIGIN, SIZES(4, 2, 1), 3, 0,
                                                      host, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_OPERATION,
                 clEnqueueWriteImage(queue, flat, CL_TRUE, ORIGIN, one, 0, 0, host, 0, NULL, NULL));
    EXPECT_ERROR(CL_IMAGE_FORMAT_MISMATCH,
                 clEnqueueCopyImage(queue, image, flat, ORIGIN, ORIGIN, one, 0, NULL, NULL));
    EXPECT_ERROR(CL_MEM_COPY_OVERLAP, clEnqueueCopyImage(queue, image, image, ORIGIN, SIZES(1, 1, 0),
                                                         SIZES(2, 2, 1), 0, NULL, NULL));
    EXPECT_OK(clEnqueueCopyImage(queue, image, image, ORIGIN, SIZES(2, 1, 0), SIZES(2, 2, 1), 0, NULL, NULL));
}

static cl_mem fill_texel(const cl_image_format *format, const void *color)
{
    cl_mem image = make_image(format, DESC_2D(1, 1), NULL);
    EXPECT_OK(clEnqueueFillImage(fixture.queue, image, color, ORIGIN, SIZES(1, 1, 1), 0, NULL, NULL));
    return image;
}

TEST(a_fill_converts_its_color)
{
    const size_t *one = SIZES(1, 1, 1);
    const float color[] = {0.5f, -2, 7, NAN};
    const int integers[] = {-200, 200, -5, 70000};
    EXPECT_IMAGE(fill_texel(FORMAT(BGRA, UNORM_INT8), color), one, cl_uchar, 255, 0, 128, 0);
    EXPECT_IMAGE(fill_texel(FORMAT(sRGBA, UNORM_INT8), (float[]){0.5f, 0.002f, 1, 0.5f}), one, cl_uchar, 188,
                 7, 255, 128);
    EXPECT_IMAGE(fill_texel(FORMAT(RGBA, SNORM_INT16), color), one, cl_short, 16384, -32768, 32767, 0);
    EXPECT_IMAGE(fill_texel(FORMAT(RG, HALF_FLOAT), color), one, cl_half, 0x3800, 0xc000);
    EXPECT_IMAGE(fill_texel(FORMAT(DEPTH, FLOAT), &(float){0.25f}), one, float, 0.25f);
    EXPECT_IMAGE(fill_texel(FORMAT(RGBA, SIGNED_INT8), integers), one, cl_char, -128, 127, -5, 127);
    EXPECT_IMAGE(fill_texel(FORMAT(RGBA, UNSIGNED_INT16), integers), one, cl_ushort, 65535, 200, 65535,
                 65535);
}

TEST(a_fill_rounds_the_product_as_a_float)
{
    /* Times 255 this is just above 2.5, but as a float it is 2.5, which goes to the even 2. */
    EXPECT_IMAGE(fill_texel(FORMAT(R, UNORM_INT8), (float[4]){0x1.414142p-7f}), SIZES(1, 1, 1), cl_uchar, 2);
}

TEST(a_fill_leaves_the_rest_alone)
{
    cl_mem image = make_volume();
    EXPECT_OK(clEnqueueFillImage(fixture.queue, image, (cl_uint[4]){99}, SIZES(1, 1, 1), SIZES(1, 2, 1), 0,
                                 NULL, NULL));
    EXPECT_IMAGE(image, SIZES(2, 3, 2), cl_uchar, 0, 1, 4, 5, 8, 9, 12, 13, 16, 99, 20, 99);
}

TEST(maps_the_hosts_own_memory)
{
    static cl_ushort host[2][4][5];
    cl_mem image = CREATE(clCreateImage3D, fixture.context, CL_MEM_USE_HOST_PTR, FORMAT(R, UNORM_INT16), 3, 3,
                          2, sizeof host[0][0], sizeof host[0], host);
    size_t row_pitch, slice_pitch;
    void *pointer = CREATE(clEnqueueMapImage, fixture.queue, image, CL_TRUE, CL_MAP_READ, SIZES(1, 2, 1),
                           SIZES(1, 1, 1), &row_pitch, &slice_pitch, 0, NULL, NULL);
    ck_assert_ptr_eq(pointer, &host[1][2][1]);
    ck_assert_uint_eq(row_pitch, sizeof host[0][0]);
    ck_assert_uint_eq(slice_pitch, sizeof host[0]);
    EXPECT_OK(clEnqueueUnmapMemObject(fixture.queue, image, pointer, 0, NULL, NULL));
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clEnqueueMapImage, fixture.queue, image, CL_TRUE, CL_MAP_READ,
                        ORIGIN, SIZES(1, 1, 1), &row_pitch, NULL, 0, NULL, NULL);
}

TEST(an_image_shares_and_keeps_its_parents_memory)
{
    cl_mem buffer = make_buffer(sizeof counting, counting);
    cl_mem linear = make_image(FORMAT(RGBA, UNORM_INT8),
                               DESC_2D(1, 2, .image_row_pitch = 12, .mem_object = buffer), NULL);
    cl_mem srgb = make_image(FORMAT(sRGBA, UNORM_INT8), DESC_2D(1, 2, .mem_object = linear), NULL);
    EXPECT_REFUSED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, FORMAT(sBGRA, UNORM_INT8),
                   DESC_2D(1, 2, .mem_object = linear));
    EXPECT_REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, FORMAT(sRGBA, UNORM_INT8),
                   DESC_2D(1, 1, .mem_object = linear));

    EXPECT_OK(clEnqueueWriteBuffer(fixture.queue, buffer, CL_TRUE, 13, 1, &(cl_uchar){77}, 0, NULL, NULL));
    EXPECT_OK(clReleaseMemObject(buffer));
    EXPECT_OK(clReleaseMemObject(linear));
    EXPECT_IMAGE(srgb, SIZES(1, 2, 1), cl_uchar, 0, 1, 2, 3, 12, 77, 14, 15);
}

TEST(a_sampler_keeps_its_properties_and_defaults_the_rest)
{
    const cl_sampler_properties given[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
    cl_sampler sampler = CREATE(clCreateSamplerWithProperties, fixture.context, given);
    ck_assert_uint_eq(QUERY(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), CL_FILTER_LINEAR);
    ck_assert_uint_eq(QUERY(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE),
                      CL_ADDRESS_CLAMP);
    ck_assert_uint_eq(QUERY(cl_bool, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE);
    cl_sampler_properties kept[3];
    EXPECT_OK(clGetSamplerInfo(sampler, CL_SAMPLER_PROPERTIES, sizeof kept, kept, NULL));
    ck_assert_mem_eq(kept, given, sizeof given);
    EXPECT_OK(clRetainSampler(sampler));
    ck_assert_uint_eq(QUERY(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_REFERENCE_COUNT), 2);

    const cl_sampler_properties repeated[] = {CL_SAMPLER_NORMALIZED_COORDS, 0, CL_SAMPLER_NORMALIZED_COORDS,
                                              0, 0};
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateSamplerWithProperties, fixture.context, repeated);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateSampler, fixture.context, CL_TRUE, CL_FILTER_LINEAR,
                        CL_FILTER_LINEAR);
}

TEST(an_image_argument_must_match_its_type_and_access)
{
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(read_only image2d_t in, write_only image2d_t out){}), "");
    cl_mem source =
        CREATE(clCreateImage, fixture.context, CL_MEM_READ_ONLY, FORMAT(R, FLOAT), DESC_2D(1, 1), NULL);
    cl_mem target =
        CREATE(clCreateImage, fixture.context, CL_MEM_WRITE_ONLY, FORMAT(R, FLOAT), DESC_2D(1, 1), NULL);
    EXPECT_ERROR(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 0, sizeof(cl_mem), &target));
    EXPECT_ERROR(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 1, sizeof(cl_mem), &source));
    EXPECT_ERROR(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof(cl_mem), (cl_mem[]){make_volume()}));
    EXPECT_ERROR(CL_INVALID_MEM_OBJECT,
                 clSetKernelArg(kernel, 0, sizeof(cl_mem), (cl_mem[]){make_buffer(4, NULL)}));
    SET_ARGS(kernel, ARG(source), ARG(target));
}

TEST(refuses_a_launch_with_too_many_samplers)
{
    cl_uint count = QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_SAMPLERS) + 1;
    char *source = allocate(32 * (count + 1));
    char *end = stpcpy(source, "kernel void k(");
    for (cl_uint i = 0; i < count; i++)
        end += sprintf(end, "sampler_t s%u%s", i, i + 1 < count ? ", " : ") {}");
    cl_kernel kernel = build_kernel(source, "");
    cl_sampler sampler = CREATE(clCreateSamplerWithProperties, fixture.context, NULL);
    for (cl_uint i = 0; i < count; i++)
        EXPECT_OK(clSetKernelArg(kernel, i, sizeof(cl_sampler), &sampler));
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, clEnqueueTask(fixture.queue, kernel, 0, NULL, NULL));
}
