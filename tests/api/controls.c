/* JETCL_LOG, JETCL_BUILD_OPTIONS and JETCL_DEVICE, which steer a program that cannot be edited. */
#include "compiler/common.h"

#include <CL/cl_ext.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void open_with(const char *name, const char *value)
{
    ck_assert_int_eq(setenv(name, value, true), 0);
    open_fixture();
}

static void capture_errors(void)
{
    ck_assert_int_eq(dup2(memfd_create("errors", 0), STDERR_FILENO), STDERR_FILENO);
}

/* What was printed since the last call. */
static const char *take_errors(void)
{
    static char text[4096];
    static off_t taken;
    ssize_t size = pread(STDERR_FILENO, text, sizeof text - 1, taken);
    ck_assert_int_ge(size, 0);
    text[size] = '\0';
    taken += size;
    return text;
}

#define EXPECT_PRINTED(expected)                                                                             \
    do {                                                                                                     \
        const char *printed = take_errors();                                                                 \
        ck_assert_str_eq(printed, expected);                                                                 \
    } while (0)

TEST(prints_nothing_unasked)
{
    capture_errors();
    EXPECT_CREATE_ERROR(CL_INVALID_BUFFER_SIZE, clCreateBuffer, fixture.context, 0, 0, NULL);
    EXPECT_PRINTED("");
}

TEST_BARE(logs_each_refused_call_with_its_error_and_reason)
{
    capture_errors();
    open_with("JETCL_LOG", "1");
    ck_assert_int_eq(result_of(STORING("5"), ""), 5);
    cl_mem buffer = make_buffer(4, &(int){6});
    int value = 0;
    EXPECT_OK(clEnqueueReadBufferRect(fixture.queue, buffer, CL_TRUE, SIZES(0, 0, 0), SIZES(0, 0, 0),
                                      SIZES(4, 1, 1), 0, 0, 0, 0, &value, 0, NULL, NULL));
    ck_assert_int_eq(value, 6);
    EXPECT_PRINTED("");

    EXPECT_ERROR(CL_INVALID_VALUE,
                 clEnqueueReadBuffer(fixture.queue, buffer, CL_TRUE, 0, 8, &value, 0, NULL, NULL));
    EXPECT_PRINTED("jetcl: clEnqueueReadBuffer: CL_INVALID_VALUE (-30): 8 bytes at offset 0 do not fit in a "
                   "buffer of 4\n");
    EXPECT_CONTAINS(take_messages(), "do not fit");
    ck_assert_ptr_null(clCreateUserEvent((cl_context)buffer, NULL));
    EXPECT_PRINTED("jetcl: clCreateUserEvent: CL_INVALID_CONTEXT (-34): the context is NULL, released, or "
                   "something else\n");
    EXPECT_ERROR(CL_INVALID_VALUE, EXTENSION(clMemFreeINTEL)(fixture.context, &value));
    EXPECT_CONTAINS(take_errors(), "jetcl: clMemFreeINTEL: CL_INVALID_VALUE (-30): 0x");
    clSVMFree(fixture.context, &value);
    EXPECT_CONTAINS(take_errors(), "jetcl: clSVMFree: 0x");
    expect_build_error(CL_BUILD_PROGRAM_FAILURE, "#error as meant\n", "");
    EXPECT_CONTAINS(take_errors(),
                    "jetcl: clBuildProgram: CL_BUILD_PROGRAM_FAILURE (-11): <source>:1:2: error: as meant");
}

TEST_BARE(adds_options_to_every_build_unseen)
{
    open_with("JETCL_BUILD_OPTIONS", "-UA -DA=30 -DB=4");
    cl_program program = build_program(STORING("A + B + C"), "-DA=10 -DC=200");
    ck_assert_int_eq(result_of_program(program), 234);
    const char *options =
        QUERY_STRING(clGetProgramBuildInfo, program, fixture.device, CL_PROGRAM_BUILD_OPTIONS);
    ck_assert_str_eq(options, "-DA=10 -DC=200");

    cl_program object = make_program(STORING("B"));
    EXPECT_OK(clCompileProgram(object, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    ck_assert_int_eq(
        result_of_program(CREATE(clLinkProgram, fixture.context, 0, NULL, NULL, 1, &object, NULL, NULL)), 4);

    ck_assert_int_eq(setenv("JETCL_BUILD_OPTIONS", "-nonsense", true), 0);
    EXPECT_CONTAINS(expect_build_error(CL_INVALID_BUILD_OPTIONS, STORING("1"), ""), "-nonsense");
}

TEST_BARE(poses_as_a_gpu)
{
    ck_assert_int_eq(setenv("JETCL_DEVICE", "gpu", true), 0);
    EXPECT_OK(clGetPlatformIDs(1, &fixture.platform, NULL));
    EXPECT_ERROR(CL_DEVICE_NOT_FOUND,
                 clGetDeviceIDs(fixture.platform, CL_DEVICE_TYPE_CPU, 1, &fixture.device, NULL));
    EXPECT_OK(clGetDeviceIDs(fixture.platform, CL_DEVICE_TYPE_GPU, 1, &fixture.device, NULL));
    ck_assert_uint_eq(QUERY(cl_device_type, clGetDeviceInfo, fixture.device, CL_DEVICE_TYPE),
                      CL_DEVICE_TYPE_GPU);
    fixture.context = CREATE(clCreateContextFromType, NULL, CL_DEVICE_TYPE_GPU, NULL, NULL);
    fixture.queue = make_queue(0);
    ck_assert_int_eq(result_of(STORING("3"), ""), 3);
}

#define DEVICE(type, name) QUERY(type, clGetDeviceInfo, fixture.device, CL_DEVICE_##name)

TEST_BARE(reports_and_enforces_limits_on_groups_and_local_memory)
{
    open_with("JETCL_DEVICE", "group_size=64,local_memory=32K");
    ck_assert_uint_eq(DEVICE(size_t, MAX_WORK_GROUP_SIZE), 64);
    ck_assert_uint_eq(DEVICE(cl_ulong, LOCAL_MEM_SIZE), 32768);
    cl_kernel kernel =
        build_kernel("kernel void k(global int *o, local int *l) { *o = get_local_size(0); }", "");
    ck_assert_uint_eq(
        QUERY(size_t, clGetKernelWorkGroupInfo, kernel, fixture.device, CL_KERNEL_WORK_GROUP_SIZE), 64);
    cl_mem out = make_buffer(sizeof(cl_int), NULL);
    SET_ARGS(kernel, ARG(out), LOCAL(32768));
    launch(kernel, 1 << 20, 0);
    EXPECT_BUFFER(out, cl_int, 64);
    EXPECT_ERROR(
        CL_INVALID_WORK_GROUP_SIZE,
        clEnqueueNDRangeKernel(fixture.queue, kernel, 2, NULL, SIZES(16, 8), SIZES(16, 8), 0, NULL, NULL));
    SET_ARGS(kernel, ARG(out), LOCAL(32769));
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, clEnqueueTask(fixture.queue, kernel, 0, NULL, NULL));
}

TEST_BARE(has_the_limits_of_a_gpu_when_it_poses_as_one)
{
    open_with("JETCL_DEVICE", "gpu");
    ck_assert_uint_eq(DEVICE(size_t, MAX_WORK_GROUP_SIZE), 1024);
    ck_assert_uint_eq(DEVICE(cl_ulong, LOCAL_MEM_SIZE), 256 << 10);
}

TEST_BARE(poses_as_a_gpu_with_the_limits_that_it_is_given)
{
    open_with("JETCL_DEVICE", "group_size=2048,gpu,local_memory=1M");
    ck_assert_uint_eq(DEVICE(size_t, MAX_WORK_GROUP_SIZE), 2048);
    ck_assert_uint_eq(DEVICE(cl_ulong, LOCAL_MEM_SIZE), 1 << 20);
}

TEST_BARE(reports_and_enforces_limits_on_global_memory)
{
    open_with("JETCL_DEVICE", "global_memory=3M,allocation=2M");
    ck_assert_uint_eq(DEVICE(cl_ulong, GLOBAL_MEM_SIZE), 3 << 20);
    ck_assert_uint_eq(DEVICE(cl_ulong, MAX_MEM_ALLOC_SIZE), 2 << 20);
    EXPECT_CREATE_ERROR(CL_INVALID_BUFFER_SIZE, clCreateBuffer, fixture.context, 0, (2 << 20) + 1, NULL);
    for (int round = 0; round < 2; round++) {
        cl_mem buffer = make_buffer(2 << 20, NULL);
        void *shared = clSVMAlloc(fixture.context, CL_MEM_READ_WRITE, 1 << 20, 0);
        ck_assert_ptr_nonnull(shared);
        EXPECT_CREATE_ERROR(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreateBuffer, fixture.context, 0, 1, NULL);
        ck_assert_ptr_null(clSVMAlloc(fixture.context, CL_MEM_READ_WRITE, 1, 0));
        EXPECT_CONTAINS(take_messages(), "JETCL_DEVICE allows 3145728");
        EXPECT_OK(clReleaseMemObject(buffer));
        clSVMFree(fixture.context, shared);
    }
}

TEST_BARE(neither_raises_a_limit_nor_takes_a_misspelt_one)
{
    capture_errors();
    ck_assert_int_eq(setenv("JETCL_LOG", "1", true), 0);
    open_with("JETCL_DEVICE", "local_memory=99G,local_memory=4KB,group_size=0");
    ck_assert_uint_gt(DEVICE(cl_ulong, LOCAL_MEM_SIZE), 4096);
    ck_assert_uint_lt(DEVICE(cl_ulong, LOCAL_MEM_SIZE), 1 << 30);
    EXPECT_PRINTED("jetcl: 'local_memory=4KB' in JETCL_DEVICE is not understood\njetcl: 'group_size=0' in "
                   "JETCL_DEVICE is not understood\n");
}
