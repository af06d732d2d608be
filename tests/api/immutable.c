/* cl_ext_immutable_memory_objects. */
#include "graphs/common.h"
#include "image_support.h"

#include <jetcl/cl_3_1.h>
#include <stdio.h>
#include <stdlib.h>

#define IN_PLACE (CL_MEM_IMMUTABLE_EXT | CL_MEM_USE_HOST_PTR)
#define EXPECT_UNWRITTEN(call) EXPECT_REFUSAL(CL_INVALID_OPERATION, "immutable", call)
#define NO_EVENTS 0, NULL, NULL

/* In read-only pages, so that any write would end the test. */
static const cl_uint table[4] = {1, 2, 3, 4};

static cl_mem make_table(void)
{
    return CREATE(clCreateBuffer, fixture.context, IN_PLACE, sizeof table, (void *)table);
}

static cl_mem make_table_image(void)
{
    return CREATE(clCreateImage, fixture.context, IN_PLACE, FORMAT(R, UNSIGNED_INT32), DESC_2D(4, 1),
                  (void *)table);
}

TEST(no_command_writes_one)
{
    cl_command_queue queue = fixture.queue;
    cl_mem buffer = make_table(), image = make_table_image(), plain = make_buffer(sizeof table, NULL);
    cl_mem picture = make_image(FORMAT(R, UNSIGNED_INT32), DESC_2D(4, 1), NULL);
    const size_t *one = SIZES(1, 1, 1);
    EXPECT_UNWRITTEN(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, table, NO_EVENTS));
    EXPECT_UNWRITTEN(
        clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, ORIGIN, ORIGIN, one, 0, 0, 0, 0, table, NO_EVENTS));
    EXPECT_UNWRITTEN(clEnqueueCopyBuffer(queue, plain, buffer, 0, 0, 4, NO_EVENTS));
    EXPECT_UNWRITTEN(
        clEnqueueCopyBufferRect(queue, plain, buffer, ORIGIN, ORIGIN, one, 0, 0, 0, 0, NO_EVENTS));
    EXPECT_UNWRITTEN(clEnqueueFillBuffer(queue, buffer, table, 4, 0, 4, NO_EVENTS));
    EXPECT_UNWRITTEN(clEnqueueCopyImageToBuffer(queue, picture, buffer, ORIGIN, one, 0, NO_EVENTS));
    EXPECT_UNWRITTEN(clEnqueueWriteImage(queue, image, CL_TRUE, ORIGIN, one, 0, 0, table, NO_EVENTS));
    EXPECT_UNWRITTEN(clEnqueueCopyImage(queue, picture, image, ORIGIN, ORIGIN, one, NO_EVENTS));
    EXPECT_UNWRITTEN(clEnqueueCopyBufferToImage(queue, plain, image, 0, ORIGIN, one, NO_EVENTS));
    EXPECT_UNWRITTEN(clEnqueueFillImage(queue, image, table, ORIGIN, one, NO_EVENTS));
    EXPECT_UNWRITTEN(RECORD(CopyBuffer, make_command_buffer(queue, 0), plain, buffer, 0, 0, 4, ALONE));
    EXPECT_CREATE_ERROR(CL_INVALID_OPERATION, clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 4,
                        NO_EVENTS);

    EXPECT_OK(clEnqueueCopyImageToBuffer(queue, image, plain, ORIGIN, SIZES(4, 1, 1), 0, NO_EVENTS));
    EXPECT_BUFFER(plain, cl_uint, 1, 2, 3, 4);
    ck_assert_ptr_eq(CREATE(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4, NO_EVENTS), table);
}

TEST(only_arguments_that_read_take_one)
{
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global uint * out, global const uint *a, constant uint *b,
                                          read_only image2d_t c, read_write image2d_t d) {
                         *out = a[0] * 100 + b[1] * 10 + read_imageui(c, (int2)(2, 0)).x;
                     }),
                     "-cl-std=CL3.0");
    cl_mem out = make_buffer(sizeof(cl_uint), NULL), buffer = make_table(), image = make_table_image();
    SET_ARGS(kernel, ARG(out), ARG(buffer), ARG(buffer), ARG(image),
             ARG(make_image(FORMAT(R, UNSIGNED_INT32), DESC_2D(4, 1), NULL)));
    EXPECT_REFUSAL(CL_INVALID_ARG_VALUE, "immutable", clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    EXPECT_REFUSAL(CL_INVALID_ARG_VALUE, "immutable", clSetKernelArg(kernel, 4, sizeof(cl_mem), &image));
    launch(kernel, 1, 1);
    EXPECT_BUFFER(out, cl_uint, 123);
}

TEST(checked_mode_stops_a_write_through_a_cast)
{
    ck_assert_int_eq(setenv("JETCL_CHECK", "1", true), 0);
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    cl_kernel kernel = build_kernel("kernel void k(global const uint *a) { *(global uint *)a = 9; }", "");
    SET_ARGS(kernel, ARG(make_table()));
    EXPECT_OK(clEnqueueTask(fixture.queue, kernel, NO_EVENTS));
    clFinish(fixture.queue);
    EXPECT_CONTAINS(take_messages(), "read-only");
}

TEST(nothing_that_shares_its_memory_is_mutable)
{
    cl_mem buffer = make_table();
    const cl_buffer_region region = {0, 8};
    cl_mem part = CREATE(clCreateSubBuffer, buffer, CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION, &region);
    ck_assert_uint_eq(QUERY(cl_mem_flags, clGetMemObjectInfo, part, CL_MEM_FLAGS),
                      IN_PLACE | CL_MEM_READ_ONLY);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateSubBuffer, buffer, CL_MEM_READ_WRITE,
                        CL_BUFFER_CREATE_TYPE_REGION, &region);
    const cl_image_desc *desc = DESC_2D(2, 2, .buffer = buffer);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateImage, fixture.context, 0, FORMAT(R, UNSIGNED_INT32), desc,
                        NULL);
    cl_mem image =
        CREATE(clCreateImage, fixture.context, CL_MEM_IMMUTABLE_EXT, FORMAT(R, UNSIGNED_INT32), desc, NULL);
    EXPECT_IMAGE(image, SIZES(2, 2, 1), cl_uint, 1, 2, 3, 4);
}

TEST(refuses_flags_that_do_not_suit)
{
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateBuffer, fixture.context, CL_MEM_IMMUTABLE_EXT, 4, NULL);
    const cl_mem_flags writing[] = {CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY, CL_MEM_HOST_WRITE_ONLY};
    for (size_t i = 0; i < JET_COUNT(writing); i++)
        EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateBuffer, fixture.context, IN_PLACE | writing[i], 4,
                            (void *)table);
    ck_assert_ptr_null(clSVMAlloc(fixture.context, CL_MEM_IMMUTABLE_EXT, 4, 0));
}
