/* Everyday mistakes get the error code that the specification names, and do no lasting harm. */
#include "case.h"

static const char source[] = "kernel void k(global uint *o, uint v, local uint *t) { t[0] = v; }\n"
                             "kernel __attribute__((reqd_work_group_size(8, 1, 1))) void fixed(void) {}";

static void misuse_queries(void)
{
    cl_uint word;
    EXPECT_ERROR(CL_INVALID_VALUE, clGetDeviceInfo(fixture.device, 0x7fff, sizeof word, &word, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, clGetDeviceInfo(fixture.device, CL_DEVICE_NAME, 1, &word, NULL));
}

static void misuse_buffers(void)
{
    cl_context context = fixture.context;
    cl_command_queue queue = fixture.queue;
    char host[256] = {0};
    cl_mem buffer = make_buffer(sizeof host, NULL);
    const cl_buffer_region too_long = {0, sizeof host + 1};

    EXPECT_CREATE_ERROR(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, 0, NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4,
                        NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_HOST_PTR, clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 4, NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_HOST_PTR, clCreateBuffer, context, 0, 4, host);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                        &too_long);
    EXPECT_ERROR(CL_INVALID_VALUE, clEnqueueReadBuffer(queue, buffer, CL_TRUE, 252, 8, host, 0, NULL, NULL));
    EXPECT_ERROR(CL_MEM_COPY_OVERLAP, clEnqueueCopyBuffer(queue, buffer, buffer, 0, 8, 16, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, clEnqueueFillBuffer(queue, buffer, host, 3, 0, 12, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, clEnqueueUnmapMemObject(queue, buffer, host, 0, NULL, NULL));
    cl_mem hidden = CREATE(clCreateBuffer, context, CL_MEM_HOST_NO_ACCESS, 4, NULL);
    EXPECT_ERROR(CL_INVALID_OPERATION,
                 clEnqueueReadBuffer(queue, hidden, CL_TRUE, 0, 4, host, 0, NULL, NULL));
}

static void misuse_programs(void)
{
    cl_program unbuilt = make_program(source);
    EXPECT_CREATE_ERROR(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, unbuilt, "k");
    EXPECT_ERROR(CL_INVALID_BUILD_OPTIONS,
                 clBuildProgram(unbuilt, 0, NULL, "-cl-no-such-option", NULL, NULL));
    cl_program unresolved =
        make_program("int nowhere(int); kernel void k(global int *o) { *o = nowhere(*o); }");
    EXPECT_ERROR(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(unresolved, 0, NULL, "", NULL, NULL));

    cl_program in_use = build_program(source, "");
    make_kernel(in_use, "k");
    EXPECT_ERROR(CL_INVALID_OPERATION, clBuildProgram(in_use, 0, NULL, "", NULL, NULL));
    EXPECT_CREATE_ERROR(CL_INVALID_KERNEL_NAME, clCreateKernel, in_use, "K");
}

static cl_int enqueue(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
                      const size_t *local)
{
    return clEnqueueNDRangeKernel(fixture.queue, kernel, dimensions, offset, global, local, 0, NULL, NULL);
}

static void misuse_kernels(void)
{
    cl_program program = build_program(source, "-cl-std=CL1.2");
    cl_kernel kernel = make_kernel(program, "k"), fixed = make_kernel(program, "fixed");
    cl_ulong value = 0;
    EXPECT_ERROR(CL_INVALID_ARG_INDEX, clSetKernelArg(kernel, 3, 4, &value));
    EXPECT_ERROR(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 1, 8, &value));
    EXPECT_ERROR(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 1, 4, NULL));
    EXPECT_ERROR(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 2, 4, &value));
    EXPECT_ERROR(CL_INVALID_KERNEL_ARGS, enqueue(kernel, 1, NULL, SIZES(1), NULL));

    SET_ARGS(kernel, ARG(make_buffer(4, NULL)), ARG(0u), LOCAL(4));
    EXPECT_ERROR(CL_INVALID_WORK_DIMENSION, enqueue(kernel, 4, NULL, SIZES(1, 1, 1, 1), NULL));
    EXPECT_ERROR(CL_INVALID_WORK_GROUP_SIZE, enqueue(kernel, 1, NULL, SIZES(10), SIZES(4)));
    EXPECT_ERROR(CL_INVALID_WORK_GROUP_SIZE, enqueue(fixed, 1, NULL, SIZES(16), SIZES(4)));
    EXPECT_ERROR(CL_INVALID_GLOBAL_OFFSET, enqueue(fixed, 1, SIZES(SIZE_MAX - 3), SIZES(8), SIZES(8)));
    EXPECT_OK(enqueue(kernel, 1, NULL, SIZES(0), NULL));
}

static void misuse_events(void)
{
    cl_event user = CREATE(clCreateUserEvent, fixture.context);
    cl_ulong time;
    EXPECT_ERROR(CL_INVALID_EVENT_WAIT_LIST, clEnqueueMarkerWithWaitList(fixture.queue, 1, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, clWaitForEvents(0, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, clSetUserEventStatus(user, CL_RUNNING));
    EXPECT_OK(clSetUserEventStatus(user, CL_COMPLETE));
    EXPECT_ERROR(CL_INVALID_OPERATION, clSetUserEventStatus(user, CL_COMPLETE));
    EXPECT_ERROR(CL_PROFILING_INFO_NOT_AVAILABLE,
                 clGetEventProfilingInfo(user, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
}

static void mix_contexts(void)
{
    cl_context other = CREATE(clCreateContext, NULL, 1, &fixture.device, NULL, NULL);
    cl_mem buffer = CREATE(clCreateBuffer, other, 0, 4, NULL);
    cl_event event = CREATE(clCreateUserEvent, other);
    cl_uint word;
    EXPECT_ERROR(CL_INVALID_CONTEXT,
                 clEnqueueReadBuffer(fixture.queue, buffer, CL_TRUE, 0, 4, &word, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_CONTEXT, clEnqueueMarkerWithWaitList(fixture.queue, 1, &event, NULL));
}

TEST(works_after_everyday_mistakes)
{
    misuse_queries();
    misuse_buffers();
    misuse_programs();
    misuse_kernels();
    misuse_events();
    mix_contexts();
    run_small_job(1);
}
