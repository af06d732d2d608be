/* Command buffers: each kind of command, the queries, and what a buffer keeps alive. */
#include "common.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

TEST(the_device_reports_both_extensions)
{
    cl_name_version extensions[128];
    size_t size;
    EXPECT_OK(clGetDeviceInfo(fixture.device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof extensions,
                              extensions, &size));
    cl_version base = 0, mutable_dispatch = 0;
    for (size_t i = 0; i < size / sizeof *extensions; i++) {
        if (strcmp(extensions[i].name, CL_KHR_COMMAND_BUFFER_EXTENSION_NAME) == 0)
            base = extensions[i].version;
        if (strcmp(extensions[i].name, CL_KHR_COMMAND_BUFFER_MUTABLE_DISPATCH_EXTENSION_NAME) == 0)
            mutable_dispatch = extensions[i].version;
    }
    ck_assert_uint_eq(base, CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION);
    ck_assert_uint_eq(mutable_dispatch, CL_KHR_COMMAND_BUFFER_MUTABLE_DISPATCH_EXTENSION_VERSION);

    static const struct {
        cl_device_info param;
        cl_bitfield bits;
    } answers[] = {
        {CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
                                                        CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR |
                                                        CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR},
        {CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, 0},
        {CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR,
         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE},
        {CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR, 0x1f},
    };
    for (size_t i = 0; i < JET_COUNT(answers); i++)
        ck_assert_uint_eq(QUERY(cl_bitfield, clGetDeviceInfo, fixture.device, answers[i].param),
                          answers[i].bits);
}

TEST(answers_queries)
{
    const cl_properties *given = PROPERTIES(CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, 0,
                                            CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_command_buffer_khr buffer = CREATE(KHR(clCreateCommandBuffer), 1, &fixture.queue, given);
    clGetCommandBufferInfoKHR_fn get = KHR(clGetCommandBufferInfo);
    ck_assert_uint_eq(QUERY(cl_uint, get, buffer, CL_COMMAND_BUFFER_NUM_QUEUES_KHR), 1);
    ck_assert_ptr_eq(QUERY(cl_command_queue, get, buffer, CL_COMMAND_BUFFER_QUEUES_KHR), fixture.queue);
    ck_assert_ptr_eq(QUERY(cl_context, get, buffer, CL_COMMAND_BUFFER_CONTEXT_KHR), fixture.context);

    EXPECT_OK(KHR(clRetainCommandBuffer)(buffer));
    ck_assert_uint_eq(QUERY(cl_uint, get, buffer, CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR), 2);
    EXPECT_OK(KHR(clReleaseCommandBuffer)(buffer));
    ck_assert_uint_eq(QUERY(cl_uint, get, buffer, CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR), 1);

    ck_assert_uint_eq(state_of(buffer), CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
    finalize(buffer);
    ck_assert_uint_eq(state_of(buffer), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);

    cl_properties list[5];
    size_t size;
    EXPECT_OK(get(buffer, CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR, sizeof list, list, &size));
    ck_assert_uint_eq(size, sizeof list);
    ck_assert_mem_eq(list, given, sizeof list);
    EXPECT_OK(
        get(make_command_buffer(fixture.queue, 0), CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR, 0, NULL, &size));
    ck_assert_uint_eq(size, 0);

    EXPECT_REFUSAL(CL_INVALID_VALUE, "room for 1", get(buffer, CL_COMMAND_BUFFER_CONTEXT_KHR, 1, list, NULL));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "not a query", get(buffer, CL_QUEUE_CONTEXT, sizeof list, list, NULL));
}

TEST(an_empty_buffer_completes)
{
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, 0);
    finalize(buffer);
    cl_event event = submit(buffer, NULL, NULL);
    ck_assert_uint_eq(QUERY(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
                      CL_COMMAND_COMMAND_BUFFER_KHR);
    ck_assert_ptr_eq(QUERY(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE), fixture.queue);
    expect_completion(event);
}

TEST(a_launch_keeps_the_arguments_that_it_was_recorded_with)
{
    cl_kernel kernel = build_append();
    cl_mem x = make_buffer(3 * sizeof(int), NULL);
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, 0);
    SET_ARGS(kernel, ARG(x), ARG(1));
    record_launch(buffer, kernel, 2);
    SET_ARGS(kernel, ARG(x), ARG(2));
    EXPECT_OK(RECORD(NDRangeKernel, buffer, kernel, 1, SIZES(1), SIZES(2), SIZES(1), ALONE));
    SET_ARGS(kernel, ARG(x), ARG(9));
    record_launch(buffer, kernel, 0);
    finalize(buffer);
    EXPECT_BUFFER(x, int, 0, 0, 0);

    replay(buffer);
    EXPECT_BUFFER(x, int, 1, 12, 2);
    replay(buffer);
    EXPECT_BUFFER(x, int, 11, 1212, 22);
}

TEST(fills_and_copies_buffers)
{
    cl_mem a = make_buffer(8, "abcdefgh"), b = make_buffer(8, NULL);
    char pattern[] = "xy";
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, 0);
    EXPECT_OK(RECORD(FillBuffer, buffer, b, pattern, 2, 2, 6, ALONE));
    EXPECT_OK(RECORD(CopyBuffer, buffer, a, b, 6, 0, 2, ALONE));
    EXPECT_OK(RECORD(CopyBufferRect, buffer, a, b, SIZES(1, 0, 0), SIZES(0, 1, 0), SIZES(1, 2, 1), 2, 0, 3, 0,
                     ALONE));
    pattern[0] = '?';
    finalize(buffer);
    replay(buffer);
    EXPECT_ELEMENTS(b, "ghxbxydy", 8);
}

TEST(fills_and_copies_images)
{
    cl_image_format format = {CL_R, CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 3, .image_height = 2};
    cl_mem first = CREATE(clCreateImage, fixture.context, 0, &format, &shape, NULL);
    cl_mem second = CREATE(clCreateImage, fixture.context, 0, &format, &shape, NULL);
    cl_mem in = make_buffer(7, "-abcdef"), out = make_buffer(7, "-------");
    const size_t *corner = SIZES(0, 0, 0), *all = SIZES(3, 2, 1);

    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, 0);
    EXPECT_OK(RECORD(CopyBufferToImage, buffer, in, first, 1, corner, all, ALONE));
    EXPECT_OK(RECORD(FillImage, buffer, second, (cl_uint[4]){'z'}, corner, all, ALONE));
    EXPECT_OK(RECORD(CopyImage, buffer, first, second, corner, SIZES(1, 0, 0), SIZES(2, 2, 1), ALONE));
    EXPECT_OK(RECORD(CopyImageToBuffer, buffer, second, out, corner, all, 1, ALONE));
    finalize(buffer);
    replay(buffer);
    EXPECT_ELEMENTS(out, "-zabzde", 7);
}

TEST(reads_shared_memory_at_each_replay)
{
    char *shared = clSVMAlloc(fixture.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 8, 0);
    char host[] = "abc";
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, 0);
    EXPECT_OK(RECORD(SVMMemFill, buffer, shared, "xy", 2, 4, ALONE));
    EXPECT_OK(RECORD(SVMMemcpy, buffer, shared + 4, host, 4, ALONE));
    finalize(buffer);
    replay(buffer);
    ck_assert_str_eq(shared, "xyxyabc");
    host[1] = 'B';
    replay(buffer);
    ck_assert_str_eq(shared, "xyxyaBc");
}

TEST(prints_at_each_replay)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void say(int n) { printf("%d;", n); }), "");
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, 0);
    for (int n = 1; n <= 2; n++) {
        SET_ARGS(kernel, ARG(n));
        record_launch(buffer, kernel, n);
    }
    finalize(buffer);

    int capture = memfd_create("output", 0);
    fflush(stdout);
    ck_assert_int_eq(dup2(capture, STDOUT_FILENO), STDOUT_FILENO);
    replay(buffer);
    replay(buffer);
    char output[32] = "";
    ck_assert_int_gt(pread(capture, output, sizeof output - 1, 0), 0);
    ck_assert_str_eq(output, "1;2;2;1;2;2;");
}

/* A chain of launches with groups that share local memory, large enough for several threads. */
TEST(launches_have_local_memory_and_barriers)
{
    enum {
        SIZE = 1 << 16,
        GROUP = 64,
    };
    cl_kernel kernel = build_kernel(SOURCE(kernel void rotate_group(global int *x, local int *copy) {
                                        size_t i = get_local_id(0);
                                        copy[i] = x[get_global_id(0)];
                                        barrier(CLK_LOCAL_MEM_FENCE);
                                        x[get_global_id(0)] = copy[(i + 1) % get_local_size(0)];
                                    }),
                                    "");
    int *values = allocate(SIZE * sizeof *values);
    for (int i = 0; i < SIZE; i++)
        values[i] = i;
    cl_mem x = make_buffer(SIZE * sizeof *values, values);
    SET_ARGS(kernel, ARG(x), LOCAL(GROUP * sizeof(int)));
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, 0);
    for (int i = 0; i < 3; i++)
        EXPECT_OK(RECORD(NDRangeKernel, buffer, kernel, 1, NULL, SIZES(SIZE), SIZES(GROUP), ALONE));
    finalize(buffer);
    replay(buffer);
    replay(buffer);
    for (int i = 0; i < SIZE; i++)
        values[i] = i / GROUP * GROUP + (i + 6) % GROUP;
    EXPECT_ELEMENTS(x, values, SIZE);
}

TEST(profiling_follows_the_queue_of_the_submission)
{
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, 0);
    EXPECT_OK(RECORD(FillBuffer, buffer, make_buffer(1 << 20, NULL), "x", 1, 0, 1 << 20, ALONE));
    finalize(buffer);
    cl_event plain = submit(buffer, NULL, NULL);
    cl_event profiled = submit(buffer, make_queue(CL_QUEUE_PROFILING_ENABLE), plain);
    EXPECT_OK(clWaitForEvents(1, &profiled));

    cl_ulong previous = 1;
    for (cl_profiling_info stage = CL_PROFILING_COMMAND_QUEUED; stage <= CL_PROFILING_COMMAND_COMPLETE;
         stage++) {
        cl_ulong time = QUERY(cl_ulong, clGetEventProfilingInfo, profiled, stage);
        ck_assert_uint_ge(time, previous + (stage == CL_PROFILING_COMMAND_END));
        previous = time;
    }
    EXPECT_ERROR(CL_PROFILING_INFO_NOT_AVAILABLE,
                 clGetEventProfilingInfo(plain, CL_PROFILING_COMMAND_END, sizeof previous, &previous, NULL));
}

static void CL_CALLBACK note_destruction(cl_context context __attribute__((unused)), void *destroyed)
{
    atomic_store((atomic_bool *)destroyed, true);
}

/* Every object holds its context, so the context's end shows that none is left. */
TEST_LOOP(holds_its_objects_until_it_is_released, 2)
{
    static atomic_bool destroyed;
    cl_kernel kernel = build_append();
    cl_mem x = make_buffer(sizeof(int), NULL);
    SET_ARGS(kernel, ARG(x), ARG(4));
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, CL_COMMAND_BUFFER_MUTABLE_KHR);
    EXPECT_OK(RECORD(FillBuffer, buffer, x, &(int){3}, sizeof(int), 0, sizeof(int), ALONE));
    record_launch(buffer, kernel, 1);

    EXPECT_OK(clSetContextDestructorCallback(fixture.context, note_destruction, &destroyed));
    EXPECT_OK(clReleaseKernel(kernel));
    EXPECT_OK(clReleaseCommandQueue(fixture.queue));
    EXPECT_OK(clReleaseContext(fixture.context));
    if (iteration == 1) {
        finalize(buffer);
        replay(buffer);
        EXPECT_BUFFER(x, int, 34);
    }
    EXPECT_OK(clReleaseMemObject(x));
    ck_assert(!atomic_load(&destroyed));
    EXPECT_OK(KHR(clReleaseCommandBuffer)(buffer));
    /* A worker may still be letting go of the submission. */
    while (!atomic_load(&destroyed))
        usleep(1000);
}
