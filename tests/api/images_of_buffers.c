/* cl_ext_image_from_buffer and cl_ext_image_requirements_info. */
#include "image_support.h"

#include "support/arith.h"

#include <CL/cl_ext.h>

#define UINTS FORMAT(R, UNSIGNED_INT32)
#define REQUIREMENT(type, format, desc, name)                                                                \
    QUERY(type, EXTENSION(clGetImageRequirementsInfoEXT), fixture.context, NULL, 0, format, desc,            \
          CL_IMAGE_REQUIREMENTS_##name##_EXT)
#define ASK(format, desc, name)                                                                              \
    EXTENSION(clGetImageRequirementsInfoEXT)(fixture.context, NULL, 0, format, desc,                         \
                                             CL_IMAGE_REQUIREMENTS_##name##_EXT, 0, NULL, NULL)

/* Two pixels along each axis, with gaps between the rows and slices. */
static const struct {
    const char *options;
    cl_image_desc desc;
    size_t size;
    cl_uint last_pixel;
} kinds[] = {
    {"-cl-std=CL3.0 -DIMAGE=image1d_t -DAT=int", {CL_MEM_OBJECT_IMAGE1D, .image_width = 2}, 8, 1},
    {"-cl-std=CL3.0 -DIMAGE=image1d_array_t -DAT=int2",
     {CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, 0, 0, 2, 12, .image_slice_pitch = 24},
     48,
     7},
    {"-cl-std=CL3.0 -DIMAGE=image2d_array_t -DAT=int4",
     {CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, 2, 0, 2, 12, .image_slice_pitch = 36},
     72,
     13},
    {"-cl-std=CL3.0 -DIMAGE=image3d_t -DAT=int4",
     {CL_MEM_OBJECT_IMAGE3D, 2, 2, 2, .image_row_pitch = 16},
     64,
     13},
};

TEST_LOOP(shares_the_pixels_with_its_buffer, JET_COUNT(kinds))
{
    cl_image_desc desc = kinds[iteration].desc;
    size_t size = REQUIREMENT(size_t, UINTS, &desc, SIZE);
    ck_assert_uint_eq(size, kinds[iteration].size);
    desc.buffer = make_buffer(size - 1, NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_IMAGE_SIZE, clCreateImage, fixture.context, 0, UINTS, &desc, NULL);

    cl_uint words[18];
    for (cl_uint i = 0; i < JET_COUNT(words); i++)
        words[i] = i;
    desc.buffer = make_buffer(size, words);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(read_write IMAGE image) {
                                        write_imageui(image, (AT)1, read_imageui(image, (AT)1) + 100);
                                    }),
                                    kinds[iteration].options);
    SET_ARGS(kernel, ARG(make_image(UINTS, &desc, NULL)));
    launch(kernel, 1, 1);
    words[kinds[iteration].last_pixel] += 100;
    EXPECT_ELEMENTS(desc.buffer, words, size / sizeof *words);
}

TEST(needs_whole_pixels_in_its_pitches_but_lies_at_any_address)
{
    ck_assert_uint_eq(REQUIREMENT(size_t, UINTS, NULL, ROW_PITCH_ALIGNMENT), 4);
    ck_assert_uint_eq(REQUIREMENT(size_t, NULL, DESC_2D(1, 1), SLICE_PITCH_ALIGNMENT), 16);
    ck_assert_uint_eq(REQUIREMENT(size_t, NULL, NULL, BASE_ADDRESS_ALIGNMENT), 1);

    _Alignas(4) static char bytes[65] = {0, 5, 0, 0, 0, 6};
    cl_mem buffer = CREATE(clCreateBuffer, fixture.context, CL_MEM_USE_HOST_PTR, 64, bytes + 1);
    EXPECT_IMAGE(make_image(UINTS, DESC_2D(2, 1, .buffer = buffer), NULL), SIZES(2, 1, 1), cl_uint, 5, 6);
    EXPECT_CREATE_ERROR(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, clCreateImage, fixture.context, 0, UINTS,
                        DESC_2D(2, 2, .image_row_pitch = 9, .buffer = buffer), NULL);
}

TEST(gives_the_limits_of_one_type_or_the_least_of_all)
{
    ck_assert_uint_eq(REQUIREMENT(cl_uint, UINTS, DESC_2D(0, 0), MAX_HEIGHT),
                      QUERY(size_t, clGetDeviceInfo, fixture.device, CL_DEVICE_IMAGE2D_MAX_HEIGHT));
    ck_assert_uint_eq(REQUIREMENT(cl_uint, NULL, NULL, MAX_WIDTH),
                      QUERY(size_t, clGetDeviceInfo, fixture.device, CL_DEVICE_IMAGE3D_MAX_WIDTH));
    ck_assert_uint_eq(REQUIREMENT(cl_uint, NULL, &(cl_image_desc){0}, MAX_ARRAY_SIZE),
                      QUERY(size_t, clGetDeviceInfo, fixture.device, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE));
}

TEST(refuses_questions_that_have_no_answer)
{
    EXPECT_ERROR(CL_INVALID_IMAGE_DESCRIPTOR, ASK(UINTS, DESC_2D(1, 1), MAX_DEPTH));
    EXPECT_ERROR(CL_INVALID_IMAGE_DESCRIPTOR, ASK(UINTS, DESC_2D(0, 1), SIZE));
    EXPECT_ERROR(CL_INVALID_VALUE, ASK(NULL, DESC_2D(1, 1), SIZE));
    EXPECT_ERROR(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, ASK(FORMAT(R, UNORM_SHORT_555), NULL, MAX_WIDTH));
    EXPECT_ERROR(CL_IMAGE_FORMAT_NOT_SUPPORTED, ASK(FORMAT(RGB, UNORM_SHORT_555), NULL, ROW_PITCH_ALIGNMENT));
}
