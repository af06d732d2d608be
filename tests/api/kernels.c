/* Kernel objects, their arguments, and the rules for an NDRange. */
#include "harness.h"

#include <CL/cl_icd.h>
#include <jetcl/cl_3_1.h>

#include <stdint.h>

static const char *const store_source =
    SOURCE(kernel void store(global int *out, int value, local int *tile) {
        tile[0] = value;
        out[0] = tile[0];
    });

static cl_int enqueue(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
                      const size_t *local)
{
    return clEnqueueNDRangeKernel(fixture.queue, kernel, dimensions, offset, global, local, 0, NULL, NULL);
}

TEST(refuses_bad_arguments_and_keeps_the_old_ones)
{
    cl_kernel kernel = build_kernel(store_source, "");
    cl_mem out = make_buffer(sizeof(int), NULL);
    cl_context other = CREATE(clCreateContext, NULL, 1, &fixture.device, NULL, NULL);
    cl_mem foreign = CREATE(clCreateBuffer, other, 0, 4, NULL);
    EXPECT_ERROR(CL_INVALID_KERNEL_ARGS, enqueue(kernel, 1, NULL, SIZES(1), NULL));
    SET_ARGS(kernel, ARG(out), ARG(5), LOCAL(4));
    EXPECT_ERROR(CL_INVALID_ARG_INDEX, clSetKernelArg(kernel, 3, 4, &(int){0}));
    EXPECT_ERROR(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 0, 4, (void *)&out));
    EXPECT_ERROR(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&kernel));
    EXPECT_ERROR(CL_INVALID_CONTEXT, clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&foreign));
    EXPECT_ERROR(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 1, 8, &(long){0}));
    EXPECT_CONTAINS(take_messages(), "argument 1 (int value) of kernel 'store' takes 4 bytes, not 8");
    EXPECT_ERROR(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 1, 4, NULL));
    EXPECT_ERROR(CL_INVALID_ARG_VALUE, clSetKernelArgSVMPointer(kernel, 1, &fixture));
    EXPECT_ERROR(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 2, 4, &(int){0}));
    EXPECT_OK(clEnqueueTask(fixture.queue, kernel, 0, NULL, NULL));
    EXPECT_BUFFER(out, int, 5);
}

TEST(a_launch_and_a_clone_take_a_snapshot_of_the_arguments)
{
    cl_kernel kernel = build_kernel(store_source, "");
    cl_mem out = make_buffer(sizeof(int), NULL);
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    SET_ARGS(kernel, ARG(out), ARG(1), LOCAL(4));
    EXPECT_OK(clEnqueueTask(fixture.queue, kernel, 1, &gate, NULL));
    SET_ARGS(kernel, ARG(out), ARG(2));
    cl_kernel clone = CREATE(clCloneKernel, kernel);
    SET_ARGS(kernel, ARG(out), ARG(3));
    EXPECT_OK(clReleaseKernel(kernel));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_BUFFER(out, int, 1);
    launch(clone, 1, 0);
    EXPECT_BUFFER(out, int, 2);
}

TEST(describes_a_kernel_and_its_arguments)
{
    cl_kernel kernel = build_kernel(store_source, "-cl-kernel-arg-info");
    ck_assert_str_eq(QUERY_STRING(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), "store");
    ck_assert_uint_eq(QUERY(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS), 3);
    ck_assert_str_eq(QUERY_STRING(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "int*");
    ck_assert_uint_eq(QUERY(cl_uint, clGetKernelArgInfo, kernel, 2, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                      CL_KERNEL_ARG_ADDRESS_LOCAL);
    EXPECT_OK(clSetKernelArg(kernel, 2, 400, NULL));
    ck_assert_uint_eq(QUERY(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE), 400);
}

TEST(refuses_bad_ranges)
{
    cl_program program =
        build_program(SOURCE(kernel void any(void) {} kernel
                             __attribute__((reqd_work_group_size(4, 2, 1))) void fixed(void){}),
                      "-cl-std=CL1.2");
    cl_kernel any = make_kernel(program, "any");
    cl_kernel fixed = make_kernel(program, "fixed");
    size_t limit = QUERY(size_t, clGetKernelWorkGroupInfo, any, fixture.device, CL_KERNEL_WORK_GROUP_SIZE);
    EXPECT_ERROR(CL_INVALID_WORK_DIMENSION, enqueue(any, 0, NULL, SIZES(1), NULL));
    EXPECT_ERROR(CL_INVALID_WORK_DIMENSION, enqueue(any, 4, NULL, SIZES(1, 1, 1, 1), NULL));
    EXPECT_ERROR(CL_INVALID_GLOBAL_OFFSET, enqueue(any, 1, SIZES(SIZE_MAX - 3), SIZES(8), NULL));
    EXPECT_ERROR(CL_INVALID_GLOBAL_WORK_SIZE, enqueue(any, 2, NULL, SIZES(SIZE_MAX / 2, 4), NULL));
    EXPECT_ERROR(CL_INVALID_WORK_GROUP_SIZE, enqueue(any, 1, NULL, SIZES(10), SIZES(4)));
    EXPECT_ERROR(CL_INVALID_WORK_GROUP_SIZE, enqueue(any, 1, NULL, SIZES(10), SIZES(0)));
    EXPECT_ERROR(CL_INVALID_WORK_GROUP_SIZE, enqueue(any, 2, NULL, SIZES(limit, 2), SIZES(limit, 2)));
    EXPECT_ERROR(CL_INVALID_WORK_ITEM_SIZE, enqueue(any, 1, NULL, SIZES(1 << 20), SIZES(1 << 20)));
    EXPECT_ERROR(CL_INVALID_WORK_GROUP_SIZE, enqueue(fixed, 2, NULL, SIZES(8, 8), SIZES(2, 4)));
    EXPECT_ERROR(CL_INVALID_WORK_GROUP_SIZE, enqueue(fixed, 1, NULL, SIZES(8), SIZES(4)));
    EXPECT_ERROR(CL_INVALID_WORK_GROUP_SIZE, clEnqueueTask(fixture.queue, fixed, 0, NULL, NULL));
    EXPECT_OK(enqueue(fixed, 2, NULL, SIZES(8, 8), NULL));
    EXPECT_OK(clFinish(fixture.queue));
}

TEST(a_range_reaches_the_kernel)
{
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global int *out) {
                         if (get_global_linear_id() + 1 == get_global_size(0) * get_global_size(1)) {
                             out[0] = get_work_dim();
                             for (int d = 0; d < 3; d++) {
                                 out[1 + d] = get_global_id(d);
                                 out[4 + d] = get_local_size(d);
                                 out[7 + d] = get_num_groups(d);
                             }
                         }
                     }),
                     "-cl-std=CL3.0");
    cl_mem out = make_buffer(10 * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(out));
    launch_nd(kernel, 2, NULL, SIZES(5, 0), NULL);
    EXPECT_BUFFER(out, int, 0);
    launch_nd(kernel, 2, SIZES(100, 200), SIZES(10, 6), SIZES(4, 3));
    EXPECT_BUFFER(out, int, 2, 109, 205, 0, 2, 3, 1, 3, 2, 1);
}

TEST(creates_all_kernels_or_none)
{
    cl_program program = build_program("kernel void a(void) {} kernel void b(void) {}", "");
    cl_kernel kernels[2];
    cl_uint count = 0;
    EXPECT_ERROR(CL_INVALID_VALUE, clCreateKernelsInProgram(program, 1, kernels, NULL));
    EXPECT_OK(clCreateKernelsInProgram(program, 0, NULL, &count));
    ck_assert_uint_eq(count, 2);
    EXPECT_OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    EXPECT_OK(clCreateKernelsInProgram(program, 2, kernels, NULL));
    ck_assert_str_eq(QUERY_STRING(clGetKernelInfo, kernels[1], CL_KERNEL_FUNCTION_NAME), "b");
    ck_assert_str_eq(QUERY_STRING(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "a;b");
    EXPECT_ERROR(CL_INVALID_OPERATION, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
}

TEST(joins_source_strings_whose_lengths_count_a_nul)
{
    const char *strings[] = {"kernel void", " k(void)!!", " {}"};
    cl_program program = CREATE(clCreateProgramWithSource, fixture.context, 3, strings, SIZES(12, 8, 0));
    ck_assert_str_eq(QUERY_STRING(clGetProgramInfo, program, CL_PROGRAM_SOURCE), "kernel void k(void) {}");
}

#define NOTE_LOCAL_SIZE                                                                                      \
    SOURCE(void k(global ulong *size) {                                                                      \
        for (int d = 0; d < 3; d++)                                                                          \
            size[d] = get_enqueued_local_size(d);                                                            \
    })

TEST_LOOP(suggests_the_local_size_that_a_launch_gets, 2)
{
    static const size_t global_sizes[][3] = {{1000, 1, 1}, {6, 210, 1}, {10, 14, 97}};
    cl_kernel kernel =
        build_kernel(iteration ? "kernel __attribute__((reqd_work_group_size(2, 1, 1))) " NOTE_LOCAL_SIZE
                               : "kernel " NOTE_LOCAL_SIZE,
                     "-cl-std=CL3.0");
    cl_mem seen = make_buffer(3 * sizeof(cl_ulong), NULL);
    SET_ARGS(kernel, ARG(seen));
    for (cl_uint dimensions = 1; dimensions <= 3; dimensions++) {
        size_t suggested[] = {1, 1, 1};
        const size_t *global_size = global_sizes[dimensions - 1];
        EXPECT_OK(EXTENSION(clGetKernelSuggestedLocalWorkSizeKHR)(fixture.queue, kernel, dimensions, NULL,
                                                                  global_size, suggested));
        launch_nd(kernel, dimensions, NULL, global_size, NULL);
        EXPECT_ELEMENTS(seen, suggested, 3);
    }
}

TEST(suggests_nothing_for_a_launch_that_cannot_be)
{
    /* Where a loader of OpenCL 3.1 looks for it. */
    const cl_icd_dispatch *dispatch = *(const cl_icd_dispatch **)fixture.queue;
    clGetKernelSuggestedLocalWorkSizeKHR_fn suggest =
        ((void *const *)&dispatch->clSetContextDestructorCallback)[1];
    ck_assert(suggest == find_extension_function("clGetKernelSuggestedLocalWorkSize"));

    cl_kernel kernel = build_kernel("kernel void k(int n) {}", "");
    size_t size[4];
    EXPECT_ERROR(CL_INVALID_KERNEL_ARGS, suggest(fixture.queue, kernel, 1, NULL, SIZES(8), size));
    SET_ARGS(kernel, ARG(1));
    EXPECT_ERROR(CL_INVALID_COMMAND_QUEUE, suggest(NULL, kernel, 1, NULL, SIZES(8), size));
    EXPECT_ERROR(CL_INVALID_KERNEL, suggest(fixture.queue, NULL, 1, NULL, SIZES(8), size));
    EXPECT_ERROR(CL_INVALID_WORK_DIMENSION, suggest(fixture.queue, kernel, 4, NULL, SIZES(1, 1, 1, 1), size));
    EXPECT_ERROR(CL_INVALID_GLOBAL_OFFSET,
                 suggest(fixture.queue, kernel, 1, SIZES(SIZE_MAX), SIZES(8), size));
    EXPECT_ERROR(CL_INVALID_GLOBAL_WORK_SIZE, suggest(fixture.queue, kernel, 1, NULL, NULL, size));
    EXPECT_ERROR(CL_INVALID_GLOBAL_WORK_SIZE, suggest(fixture.queue, kernel, 2, NULL, SIZES(8, 0), size));
    EXPECT_ERROR(CL_INVALID_VALUE, suggest(fixture.queue, kernel, 1, NULL, SIZES(8), NULL));
    open_fixture();
    EXPECT_ERROR(CL_INVALID_CONTEXT, suggest(fixture.queue, kernel, 1, NULL, SIZES(8), size));
}
