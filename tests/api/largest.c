/* Groups, local memory and images at the device's limits, in each tier and in checked mode. */
#include "image_support.h"

#include "support/arith.h"

#include <stdio.h>
#include <stdlib.h>

#define DEVICE(type, name) QUERY(type, clGetDeviceInfo, fixture.device, CL_DEVICE_##name)

enum {
    GROUP = 4096,
};

static const struct {
    const char *name;
    const char *value;
} modes[] = {{"JETCL_TIERS", "0"}, {"JETCL_TIERS", "quick"}, {"JETCL_CHECK", "1"}};

static void enter_mode(int mode)
{
    ck_assert_int_eq(setenv(modes[mode].name, modes[mode].value, true), 0);
}

/* The code for a small group comes first, and must not serve the others. */
TEST_LOOP(shares_among_the_work_items_of_the_largest_group, JET_COUNT(modes))
{
    static const struct {
        size_t global[3];
        size_t local[3];
    } ranges[] = {
        {{100, 1, 1}, {64, 1, 1}},
        {{2 * GROUP - 7, 1, 1}, {GROUP, 1, 1}},
        {{16, 16, 16}, {16, 16, 16}},
    };
    enter_mode(iteration);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uint * out) {
                                        local uint ids[4096];
                                        uint id = get_local_linear_id(), size = work_group_reduce_add(1u);
                                        ids[id] = work_group_scan_inclusive_add(id);
                                        barrier(CLK_LOCAL_MEM_FENCE);
                                        out[get_global_linear_id()] = ids[size - 1 - id];
                                    }),
                                    "-cl-std=CL3.0");
    ck_assert_uint_eq(QUERY(size_t, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE),
                      GROUP);
    for (size_t r = 0; r < JET_COUNT(ranges); r++) {
        const size_t *global = ranges[r].global, *local = ranges[r].local;
        size_t count = global[0] * global[1] * global[2], group = local[0] * local[1] * local[2];
        cl_uint expected[2 * GROUP];
        for (size_t i = 0; i < count; i++) {
            size_t mirrored = jet_min(group, count - i / group * group) - 1 - i % group;
            expected[i] = mirrored * (mirrored + 1) / 2;
        }
        cl_mem out = make_buffer(sizeof expected, NULL);
        SET_ARGS(kernel, ARG(out));
        launch_nd(kernel, 3, NULL, global, local);
        EXPECT_ELEMENTS(out, expected, count);
    }
}

/* The barriers outlast the epochs that a tag can count. */
TEST(names_both_work_items_of_a_race_in_the_largest_group)
{
    ck_assert_int_eq(setenv("JETCL_CHECK", "1", true), 0);
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *out, int rival) {
                                        local int word;
                                        for (int turn = 0; turn < 300; turn++) {
                                            if (get_local_id(0) == turn * 13)
                                                word = turn;
                                            barrier(CLK_LOCAL_MEM_FENCE);
                                        }
                                        if (get_local_id(0) == 5 || get_local_id(0) == rival)
                                            word = get_local_id(0);
                                        barrier(CLK_LOCAL_MEM_FENCE);
                                        out[get_global_id(0)] = word;
                                    }),
                                    "");
    cl_mem out = make_buffer(GROUP * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(out), ARG(5));
    launch(kernel, GROUP, GROUP);
    EXPECT_BUFFER(out, int, 5);

    SET_ARGS(kernel, ARG(out), ARG(5 + 3072));
    EXPECT_OK(
        clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(GROUP), SIZES(GROUP), 0, NULL, NULL));
    clFinish(fixture.queue);
    const char *report = take_messages();
    EXPECT_CONTAINS(report, "race on local memory");
    EXPECT_CONTAINS(report, "local id 5 in group 0");
    EXPECT_CONTAINS(report, "local id 3077 in group 0");
}

TEST_LOOP(fills_the_largest_local_argument, JET_COUNT(modes))
{
    enter_mode(iteration);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uint * out, local uint * words, uint count) {
                                        for (uint i = get_local_id(0); i < count; i += 64)
                                            words[i] = i;
                                        barrier(CLK_LOCAL_MEM_FENCE);
                                        out[get_global_id(0)] = words[count - 1 - get_global_id(0)];
                                    }),
                                    "");
    cl_uint size = DEVICE(cl_ulong, LOCAL_MEM_SIZE), count = size / sizeof(cl_uint), expected[128];
    for (cl_uint i = 0; i < JET_COUNT(expected); i++)
        expected[i] = count - 1 - i;
    cl_mem out = make_buffer(sizeof expected, NULL);
    SET_ARGS(kernel, ARG(out), LOCAL(size), ARG(count));
    launch(kernel, JET_COUNT(expected), 64);
    EXPECT_ELEMENTS(out, expected, JET_COUNT(expected));
}

/* Its last pixel lies more than 2^31 bytes from the first. Only the pages that are touched take memory. */
TEST(reaches_the_far_corner_of_the_largest_image)
{
    size_t width = DEVICE(size_t, IMAGE2D_MAX_WIDTH), height = DEVICE(size_t, IMAGE2D_MAX_HEIGHT);
    ck_assert_uint_ge(jet_min(width, height), 32768);
    height = jet_min(height, DEVICE(cl_ulong, MAX_MEM_ALLOC_SIZE) / width / sizeof(cl_uint));
    cl_mem image = make_image(FORMAT(R, UNSIGNED_INT32), DESC_2D(width, height), NULL);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(read_write image2d_t image) {
                                        int2 at = get_image_dim(image) - (int2)(1 + get_global_id(0), 1);
                                        write_imageui(image, at, read_imageui(image, at) + at.x);
                                    }),
                                    "-cl-std=CL3.0");
    const size_t corner[] = {width - 32, height - 1, 0}, row[] = {32, 1, 1};
    EXPECT_OK(clEnqueueFillImage(fixture.queue, image, (cl_uint[4]){7}, corner, row, 0, NULL, NULL));
    SET_ARGS(kernel, ARG(image));
    launch(kernel, 32, 0);
    cl_uint pixels[32];
    EXPECT_OK(clEnqueueReadImage(fixture.queue, image, CL_TRUE, corner, row, 0, 0, pixels, 0, NULL, NULL));
    for (size_t i = 0; i < JET_COUNT(pixels); i++)
        ck_assert_uint_eq(pixels[i], 7 + corner[0] + i);
}
