/* What the host is told of sub-groups. */
#include "harness.h"
#include "support/arith.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <string.h>

#define BODY " void k(global uint *out) { out[0] = get_max_sub_group_size(); out[1] = get_num_sub_groups(); }"

static size_t ask(cl_kernel kernel, cl_kernel_sub_group_info param, size_t input_count, const size_t *input)
{
    return QUERY(size_t, clGetKernelSubGroupInfo, kernel, NULL, param, input_count * sizeof(size_t), input);
}

static cl_kernel through_binary(cl_kernel kernel)
{
    cl_program program = QUERY(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    size_t size = QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    const unsigned char *binary = allocate(size);
    EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    program = CREATE(clCreateProgramWithBinary, fixture.context, 1, &fixture.device, &size, &binary, NULL);
    EXPECT_OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return make_kernel(program, "k");
}

static void expect_size(cl_kernel kernel, size_t required, size_t width)
{
    size_t count = (30 + width - 1) / width;
    size_t most = QUERY(size_t, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE) / width;
    ck_assert_uint_eq(ask(kernel, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0, NULL), required);
    ck_assert_uint_eq(ask(kernel, CL_KERNEL_COMPILE_NUM_SUB_GROUPS, 0, NULL), 0);
    ck_assert_uint_eq(ask(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 2, SIZES(10, 3)), width);
    ck_assert_uint_eq(ask(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 2, SIZES(10, 3)), count);
    ck_assert_uint_eq(ask(kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL), most);
    ck_assert_uint_eq(ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 1, &most), most * width);
    ck_assert_uint_eq(ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 1, SIZES(most + 1)), 0);
    ck_assert_uint_le(most, QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_NUM_SUB_GROUPS));

    cl_mem out = make_buffer(2 * sizeof(cl_uint), NULL);
    SET_ARGS(kernel, ARG(out));
    launch_nd(kernel, 2, NULL, SIZES(10, 3), SIZES(10, 3));
    EXPECT_BUFFER(out, cl_uint, width, count);
}

TEST(default_size)
{
    expect_size(build_kernel("kernel" BODY, ""), 0, 16);
}

TEST(every_listed_size_can_be_required)
{
    struct sizes {
        size_t each[4];
    } sizes = QUERY(struct sizes, clGetDeviceInfo, fixture.device, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
    for (size_t i = 0; i < JET_COUNT(sizes.each); i++) {
        ck_assert_uint_eq(sizes.each[i], 4 << i);
        char attribute[64];
        char source[256];
        snprintf(attribute, sizeof attribute, "intel_reqd_sub_group_size(%zu)", sizes.each[i]);
        snprintf(source, sizeof source, "kernel __attribute__((vec_type_hint(int), %s))" BODY, attribute);
        cl_kernel kernel = build_kernel(source, "");
        EXPECT_CONTAINS(QUERY_STRING(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES), attribute);
        expect_size(through_binary(kernel), sizes.each[i], sizes.each[i]);
    }
}

TEST(other_sizes_are_refused)
{
    cl_program program = make_program("kernel __attribute__((intel_reqd_sub_group_size(SIZE)))" BODY);
    const char *options[] = {"-DSIZE=2", "-DSIZE=12", "-DSIZE=64"};
    for (size_t i = 0; i < JET_COUNT(options); i++) {
        EXPECT_ERROR(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, options[i], NULL, NULL));
        EXPECT_CONTAINS(build_log(program), "kernel 'k' requires sub-groups of");
    }
}

TEST(local_size_for_a_count)
{
    cl_kernel kernel = build_kernel("kernel __attribute__((reqd_work_group_size(48, 1, 1)))" BODY, "");
    struct size {
        size_t x, y, z;
    } size = QUERY(struct size, clGetKernelSubGroupInfo, kernel, fixture.device,
                   CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof(size_t), SIZES(3));
    ck_assert(size.x == 48 && size.y == 1 && size.z == 1);
    size = QUERY(struct size, clGetKernelSubGroupInfo, kernel, fixture.device,
                 CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof(size_t), SIZES(2));
    ck_assert(size.x == 0 && size.y == 0 && size.z == 0);
    ck_assert_uint_eq(ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 1, SIZES(SIZE_MAX / 16 + 4)), 0);
}

TEST(bad_questions)
{
    cl_kernel kernel = build_kernel("kernel" BODY, "");
    const size_t *ones = SIZES(1, 1, 1, 1);
    const struct {
        cl_kernel_sub_group_info param;
        size_t input_size;
        const size_t *input;
        size_t size;
    } questions[] = {
        {CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 8, NULL, 8},
        {CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 0, ones, 8},
        {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 12, ones, 8},
        {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 32, ones, 8},
        {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 16, SIZES(SIZE_MAX, 2), 8},
        {CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 16, ones, 8},
        {CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 8, NULL, 8},
        {CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 8, ones, 4},
        {CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL, 4},
        {CL_KERNEL_WORK_GROUP_SIZE, 0, NULL, 8},
    };
    size_t answer;
    for (size_t i = 0; i < JET_COUNT(questions); i++)
        EXPECT_ERROR(CL_INVALID_VALUE,
                     clGetKernelSubGroupInfo(kernel, NULL, questions[i].param, questions[i].input_size,
                                             questions[i].input, questions[i].size, &answer, NULL));
    EXPECT_ERROR(CL_INVALID_DEVICE,
                 clGetKernelSubGroupInfo(kernel, (cl_device_id)fixture.context, CL_KERNEL_MAX_NUM_SUB_GROUPS,
                                         0, NULL, sizeof answer, &answer, NULL));
}

TEST(what_intels_extensions_add)
{
    ck_assert_ptr_nonnull(
        clGetExtensionFunctionAddressForPlatform(fixture.platform, "clGetKernelSubGroupInfoKHR"));
    cl_kernel kernel = build_kernel("kernel" BODY, "");
    ck_assert_uint_eq(QUERY(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_SPILL_MEM_SIZE_INTEL),
                      0);
}
