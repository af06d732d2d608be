/* The platform is OpenCL 3.1 if its translator takes SPIR-V 1.4, and otherwise 3.0. */
#include "harness.h"

#include <jetcl/cl_3_1.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *translator;
    cl_uint minor;
} setups[] = {{"missing", 0}, {"llvm-spirv-15", 0}, {"llvm-spirv-19", 1}};

/* No test here translates anything, so an empty file serves. Returns the minor version to expect. */
static cl_uint open_setup(int index)
{
    char *path;
    ck_assert_int_gt(asprintf(&path, "%s/%s", get_current_dir_name(), setups[index].translator), 0);
    if (index > 0) {
        write_file(path, "");
        ck_assert_int_eq(chmod(path, S_IRWXU), 0);
    }
    ck_assert_int_eq(setenv("JETCL_LLVM_SPIRV", path, true), 0);
    open_fixture();
    return setups[index].minor;
}

DEFINE_TEST(says_the_same_version_everywhere, 3, false)
{
    cl_uint minor = open_setup(iteration);
    const char *text = minor ? "OpenCL 3.1 JetCL " JET_VERSION : "OpenCL 3.0 JetCL " JET_VERSION;
    cl_version number = CL_MAKE_VERSION(3, minor, 0);
    ck_assert_str_eq(QUERY_STRING(clGetPlatformInfo, fixture.platform, CL_PLATFORM_VERSION), text);
    ck_assert_str_eq(QUERY_STRING(clGetDeviceInfo, fixture.device, CL_DEVICE_VERSION), text);
    ck_assert_uint_eq(QUERY(cl_version, clGetPlatformInfo, fixture.platform, CL_PLATFORM_NUMERIC_VERSION),
                      number);
    ck_assert_uint_eq(QUERY(cl_version, clGetDeviceInfo, fixture.device, CL_DEVICE_NUMERIC_VERSION), number);

    cl_name_version languages[8];
    size_t size;
    EXPECT_OK(
        clGetDeviceInfo(fixture.device, CL_DEVICE_OPENCL_C_ALL_VERSIONS, sizeof languages, languages, &size));
    ck_assert_uint_eq(languages[size / sizeof languages[0] - 1].version, number);

    cl_kernel kernel = build_kernel("kernel void k(global int *x) { *x = __OPENCL_VERSION__; }", "");
    cl_mem x = make_buffer(sizeof(int), NULL);
    SET_ARGS(kernel, ARG(x));
    launch(kernel, 1, 0);
    EXPECT_BUFFER(x, int, 300 + 10 * minor);
}

DEFINE_TEST(takes_an_empty_local_argument_from_3_1_on, 2, false)
{
    cl_uint minor = open_setup(iteration + 1);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *x, local int *unused, local int *swap) {
                                        swap[get_local_id(0)] = x[get_local_id(0)];
                                        barrier(CLK_LOCAL_MEM_FENCE);
                                        x[get_local_id(0)] = swap[1 - get_local_id(0)];
                                    }),
                                    "");
    cl_mem x = make_buffer(2 * sizeof(int), (int[]){1, 2});
    SET_ARGS(kernel, ARG(x), LOCAL(4), LOCAL(8));
    EXPECT_ERROR(minor ? CL_SUCCESS : CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 1, 0, NULL));
    ck_assert_uint_eq(QUERY(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE),
                      minor ? 8 : 12);
    launch(kernel, 2, 2);
    EXPECT_BUFFER(x, int, 2, 1);
}

TEST_BARE(has_what_3_1_requires)
{
    static const char *const extensions[] = {
        "cl_khr_device_uuid",       "cl_khr_extended_bit_ops",          "cl_khr_integer_dot_product",
        "cl_khr_spirv_queries",     "cl_khr_subgroup_extended_types",   "cl_khr_subgroup_rotate",
        "cl_khr_subgroup_shuffle ", "cl_khr_subgroup_shuffle_relative", "cl_khr_suggested_local_work_size",
    };
    static const cl_device_info queries[] = {
        CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES,
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT,
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED,
        CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS,
        CL_DEVICE_SPIRV_EXTENSIONS,
        CL_DEVICE_SPIRV_CAPABILITIES,
        CL_DEVICE_MAX_WORK_GROUP_SIZES,
    };
    open_setup(2);
    for (size_t i = 0; i < sizeof extensions / sizeof extensions[0]; i++)
        EXPECT_CONTAINS(QUERY_STRING(clGetDeviceInfo, fixture.device, CL_DEVICE_EXTENSIONS), extensions[i]);
    for (size_t i = 0; i < sizeof queries / sizeof queries[0]; i++)
        EXPECT_OK(clGetDeviceInfo(fixture.device, queries[i], 0, NULL, &(size_t){0}));
    EXPECT_CONTAINS(QUERY_STRING(clGetDeviceInfo, fixture.device, CL_DEVICE_IL_VERSION), "SPIR-V_1.4");
    ck_assert_uint_gt(QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_NUM_SUB_GROUPS), 0);
}
