/* Faults of the host. Each test runs twice: with its fault, and as its correct twin. */
#include "reports.h"

#include <CL/cl_ext.h>
#include <fnmatch.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define PLANTED(name)                                                                                        \
    static void plant_##name(bool is_bad);                                                                   \
    DEFINE_TEST(name, 2, false)                                                                              \
    {                                                                                                        \
        set_up();                                                                                            \
        plant_##name(iteration);                                                                             \
    }                                                                                                        \
    static void plant_##name(bool is_bad)

enum {
    ITEMS = 64,
    SIZE = ITEMS * sizeof(int),
};

static cl_command_queue first, second;
static cl_mem buffer;
static int zeros[ITEMS], results[2][ITEMS];

static void set_up(void)
{
    start_checking();
    open_fixture();
    first = fixture.queue;
    buffer = make_buffer(SIZE, NULL);
}

/* `pattern` is for all that has been reported. */
static void expect(bool is_bad, const char *pattern)
{
    EXPECT_OK(clFinish(first));
    if (second)
        EXPECT_OK(clFinish(second));
    fputs("end", stderr);
    fflush(stderr);
    const char *reports = read_text(STDERR_FILE);
    if (!is_bad) {
        ck_assert_str_eq(reports, "end");
        return;
    }
    ck_assert_msg(count_reports(reports) == 1 && fnmatch(pattern, reports, 0) == 0, "%s", reports);
    ck_assert_msg(fnmatch("*check_host+0x*", reports, 0) == 0, "%s", reports);
}

#define UNORDERED "*: error: unordered commands on the same memory\n*"

/* Work-item i adds to element `step * i + start`, or only reads it. */
static cl_event touch(cl_command_queue queue, int start, int step, size_t count, bool writes, cl_event after)
{
    static cl_kernel kernel;
    kernel = kernel
                 ?: build_kernel(SOURCE(kernel void touch(global int *x, global int *out, int start, int step,
                                                          int writes) {
                                     int i = step * get_global_id(0) + start;
                                     if (writes)
                                         x[i] += 1;
                                     else
                                         out[i] = x[i];
                                 }),
                                 "");
    SET_ARGS(kernel, ARG(buffer), ARG(make_buffer(SIZE, NULL)), ARG(start), ARG(step), ARG((int)writes));
    cl_event event;
    EXPECT_OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, after != NULL,
                                     after ? &after : NULL, &event));
    return event;
}

static cl_event write_part(cl_command_queue queue, size_t offset, size_t size, cl_bool blocks)
{
    cl_event event;
    EXPECT_OK(clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, zeros, 0, NULL, &event));
    return event;
}

static void *map(cl_map_flags flags, size_t offset, size_t size)
{
    return CREATE(clEnqueueMapBuffer, first, buffer, CL_TRUE, flags, offset, size, 0, NULL, NULL);
}

static void unmap(void *pointer)
{
    EXPECT_OK(clEnqueueUnmapMemObject(first, buffer, pointer, 0, NULL, NULL));
}

/* A small write has ended when its call returns, so no timing could show this. */
PLANTED(kernel_does_not_wait_for_a_write)
{
    second = make_queue(0);
    cl_event written = write_part(first, 16, 8, CL_FALSE);
    touch(second, 0, 1, ITEMS, false, is_bad ? NULL : written);
    expect(is_bad, UNORDERED
           "kernel 'touch' on queue * reads 8 bytes at offset 16 of argument 'x', a buffer of 256 bytes\n"
           "*: note: no event, barrier or blocking call orders it with this command\n"
           "  WRITE_BUFFER on queue * writes 8 bytes at offset 16 of a buffer of 256 bytes\n*");
}

PLANTED(write_does_not_block)
{
    second = make_queue(0);
    write_part(first, 0, SIZE, !is_bad);
    EXPECT_OK(clEnqueueReadBuffer(second, buffer, CL_TRUE, 0, SIZE, results, 0, NULL, NULL));
    expect(is_bad, UNORDERED "READ_BUFFER *WRITE_BUFFER *");
}

PLANTED(flush_in_place_of_finish)
{
    second = make_queue(0);
    touch(first, 0, 1, ITEMS, true, NULL);
    EXPECT_OK((is_bad ? clFlush : clFinish)(first));
    EXPECT_OK(clEnqueueReadBuffer(second, buffer, CL_TRUE, 0, SIZE, results, 0, NULL, NULL));
    expect(is_bad, UNORDERED "kernel 'touch' on queue * writes 256 bytes *");
}

PLANTED(marker_in_place_of_barrier)
{
    second = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    write_part(second, 0, SIZE, CL_FALSE);
    EXPECT_OK((is_bad ? clEnqueueMarkerWithWaitList : clEnqueueBarrierWithWaitList)(second, 0, NULL, NULL));
    touch(second, 0, 1, ITEMS, false, NULL);
    expect(is_bad, UNORDERED);
}

/* The wait is enqueued before its signal. */
PLANTED(signals_a_semaphore_too_early)
{
    second = make_queue(0);
    cl_semaphore_khr semaphore =
        CREATE(EXTENSION(clCreateSemaphoreWithPropertiesKHR), fixture.context,
               (cl_properties[]){CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0});
    EXPECT_OK(EXTENSION(clEnqueueWaitSemaphoresKHR)(second, 1, &semaphore, NULL, 0, NULL, NULL));
    write_part(second, 0, SIZE, CL_FALSE);
    if (!is_bad)
        write_part(first, 0, SIZE, CL_FALSE);
    EXPECT_OK(EXTENSION(clEnqueueSignalSemaphoresKHR)(first, 1, &semaphore, NULL, 0, NULL, NULL));
    if (is_bad)
        write_part(first, 0, SIZE, CL_FALSE);
    expect(is_bad, UNORDERED);
}

PLANTED(interleaved_kernels_meet)
{
    second = make_queue(0);
    touch(first, 0, 2, ITEMS / 2, true, NULL);
    touch(second, is_bad ? 2 : 1, 2, ITEMS / 2 - 1, true, NULL);
    EXPECT_OK(clFinish(first));
    expect(is_bad, UNORDERED "* 4 bytes at offset 8 *");
}

PLANTED(waits_for_the_wrong_event)
{
    second = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event halves[] = {write_part(second, 0, SIZE / 2, CL_FALSE),
                         write_part(second, SIZE / 2, SIZE / 2, CL_FALSE)};
    EXPECT_OK(clWaitForEvents(1, &halves[is_bad]));
    touch(second, 0, 1, ITEMS / 2, false, NULL);
    expect(is_bad, UNORDERED "* 128 bytes at offset 0 *");
}

PLANTED(sub_buffer_overlaps)
{
    second = make_queue(0);
    cl_mem part =
        CREATE(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, 128});
    write_part(first, 0, 128 + is_bad, CL_FALSE);
    EXPECT_OK(clEnqueueFillBuffer(second, part, zeros, 4, 0, 128, 0, NULL, NULL));
    expect(is_bad, UNORDERED "FILL_BUFFER on queue * writes 1 byte at offset 0 of a sub-buffer *");
}

PLANTED(rectangles_overlap)
{
    second = make_queue(0);
    for (size_t i = 0; i < 2; i++)
        EXPECT_OK(clEnqueueWriteBufferRect(i ? second : first, buffer, CL_FALSE,
                                           SIZES(i * (8 - is_bad), 0, 0), SIZES(0, 0, 0), SIZES(8, 4, 1), 16,
                                           0, 0, 0, zeros, 0, NULL, NULL));
    expect(is_bad, UNORDERED "* 1 byte at offset 7 *");
}

PLANTED(two_reads_into_one_array)
{
    second = make_queue(0);
    for (int i = 0; i < 2; i++)
        EXPECT_OK(clEnqueueReadBuffer(i ? second : first, buffer, CL_FALSE, 0, SIZE, results[i && !is_bad], 0,
                                      NULL, NULL));
    expect(is_bad, UNORDERED "* of host memory at 0x*");
}

PLANTED(gate_opens_too_early)
{
    second = make_queue(0);
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    touch(second, 0, 1, ITEMS, false, gate);
    cl_event written = write_part(first, 0, SIZE, CL_FALSE);
    while (!is_bad &&
           QUERY(cl_int, clGetEventInfo, written, CL_EVENT_COMMAND_EXECUTION_STATUS) != CL_COMPLETE)
        continue;
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    expect(is_bad, UNORDERED);
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
    (void)event;
    clSetUserEventStatus(gate, status);
}

PLANTED(callback_of_the_wrong_event)
{
    second = make_queue(0);
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    cl_event parts[] = {write_part(first, 0, 4, CL_FALSE), write_part(first, 4, 4, CL_FALSE)};
    touch(second, 0, 1, ITEMS, false, gate);
    EXPECT_OK(clSetEventCallback(parts[!is_bad], CL_COMPLETE, open_gate, gate));
    EXPECT_OK(clFinish(second));
    expect(is_bad, UNORDERED "* 4 bytes at offset 4 *");
}

PLANTED(kernel_reads_what_is_mapped_for_writing)
{
    void *mapped = map(is_bad ? CL_MAP_WRITE : CL_MAP_READ, 0, SIZE);
    touch(first, 0, 1, ITEMS, false, NULL);
    unmap(mapped);
    expect(is_bad,
           "*: error: read of a mapped region\n  kernel 'touch' *: note: it is mapped here for writing\n*");
}

PLANTED(kernel_writes_what_is_mapped_for_reading)
{
    void *mapped = map(CL_MAP_READ, SIZE / 2, SIZE / 2);
    touch(first, is_bad, 1, ITEMS / 2, true, NULL);
    unmap(mapped);
    expect(is_bad,
           "*: error: * a mapped region\n* 4 bytes at offset 128 *: note: it is mapped here for reading\n*");
}

PLANTED(transfer_before_the_unmap)
{
    void *mapped = map(CL_MAP_WRITE_INVALIDATE_REGION, 0, SIZE);
    /* A mapped region may be the host's side. */
    EXPECT_OK(clEnqueueWriteBuffer(first, make_buffer(SIZE, NULL), CL_TRUE, 0, SIZE, mapped, 0, NULL, NULL));
    if (!is_bad)
        unmap(mapped);
    EXPECT_OK(clEnqueueCopyBuffer(first, buffer, make_buffer(SIZE, NULL), 0, 0, SIZE, 0, NULL, NULL));
    expect(is_bad, "*: error: read of a mapped region\n  COPY_BUFFER *");
}

PLANTED(unmap_is_on_another_queue)
{
    second = make_queue(0);
    unmap(map(CL_MAP_WRITE, 0, SIZE));
    write_part(is_bad ? second : first, 0, SIZE, CL_TRUE);
    expect(is_bad, UNORDERED "UNMAP_MEM_OBJECT *");
}

PLANTED(coarse_allocation_stays_mapped)
{
    int *shared = clSVMAlloc(fixture.context, is_bad ? 0 : CL_MEM_SVM_FINE_GRAIN_BUFFER, SIZE, 0);
    EXPECT_OK(clEnqueueSVMMap(first, CL_TRUE, CL_MAP_WRITE, shared, SIZE, 0, NULL, NULL));
    cl_kernel kernel = build_kernel("kernel void set(global int *x) { x[get_global_id(0)] = 1; }", "");
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, shared));
    launch(kernel, ITEMS, 0);
    expect(is_bad, "*: error: write to a mapped region\n* of argument 'x', an allocation of 256 bytes\n*");
}

PLANTED(buffer_is_released_twice)
{
    if (!is_bad)
        EXPECT_OK(clRetainMemObject(buffer));
    EXPECT_OK(clReleaseMemObject(buffer));
    ck_assert_int_eq(clReleaseMemObject(buffer), is_bad ? CL_INVALID_MEM_OBJECT : CL_SUCCESS);
    expect(is_bad,
           "*: error: memory object used after release\n*: note: its last reference was released here\n*");
}

PLANTED(program_is_released_twice_while_a_kernel_holds_it)
{
    cl_program program = build_program("kernel void k() {}", "");
    cl_kernel kernel = make_kernel(program, "k");
    EXPECT_OK(clReleaseProgram(program));
    if (!is_bad)
        EXPECT_OK(clRetainProgram(QUERY(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM)));
    ck_assert_int_eq(clReleaseProgram(program), is_bad ? CL_INVALID_PROGRAM : CL_SUCCESS);
    launch(kernel, 1, 0);
    expect(is_bad, "*: error: program released twice\n*");
}

PLANTED(released_event_is_in_a_wait_list)
{
    cl_event written = write_part(first, 0, 4, CL_TRUE);
    if (is_bad)
        EXPECT_OK(clReleaseEvent(written));
    write_part(first, 0, 4, CL_TRUE);
    ck_assert_int_eq(clEnqueueMarkerWithWaitList(first, 1, &written, NULL),
                     is_bad ? CL_INVALID_EVENT_WAIT_LIST : CL_SUCCESS);
    expect(is_bad, "*: error: event used after release\n*");
}

PLANTED(released_queue_is_used)
{
    cl_command_queue queue = make_queue(0);
    if (is_bad)
        EXPECT_OK(clReleaseCommandQueue(queue));
    ck_assert_int_eq(clFinish(queue), is_bad ? CL_INVALID_COMMAND_QUEUE : CL_SUCCESS);
    expect(is_bad, "*: error: queue used after release\n*");
}

PLANTED(argument_is_released_before_the_launch)
{
    cl_kernel kernel = build_kernel("kernel void set(global int *x) { x[0] = 1; }", "");
    SET_ARGS(kernel, ARG(buffer));
    if (is_bad)
        EXPECT_OK(clReleaseMemObject(buffer));
    make_buffer(SIZE, NULL);
    ck_assert_int_eq(clEnqueueTask(first, kernel, 0, NULL, NULL),
                     is_bad ? CL_INVALID_KERNEL_ARGS : CL_SUCCESS);
    expect(is_bad, "*: error: memory object used after release\n*");
}

PLANTED(allocation_is_freed_twice)
{
    void *pointers[] = {clSVMAlloc(fixture.context, 0, SIZE, 0), clSVMAlloc(fixture.context, 0, SIZE, 0)};
    clSVMFree(fixture.context, pointers[0]);
    clSVMFree(fixture.context, pointers[!is_bad]);
    expect(is_bad, "*: error: allocation of 256 bytes freed twice\n*: note: it was freed here\n*");
}

PLANTED(copy_from_freed_memory)
{
    char *device = CREATE(EXTENSION(clDeviceMemAllocINTEL), fixture.context, fixture.device, NULL, SIZE, 0);
    if (is_bad)
        EXPECT_OK(EXTENSION(clMemBlockingFreeINTEL)(fixture.context, device));
    EXPECT_OK(EXTENSION(clEnqueueMemcpyINTEL)(first, CL_TRUE, results, device + 8, 8, 0, NULL, NULL));
    expect(is_bad,
           "*: error: read of freed memory\n  MEMCPY_INTEL starts at offset 8 of a freed allocation *");
}

static cl_mem make_unset_buffer(void)
{
    return CREATE(clCreateBuffer, fixture.context, 0, SIZE, NULL);
}

#define UNSET "*: error: result from an uninitialized value*"

PLANTED(copy_brings_unset_bytes)
{
    buffer = make_unset_buffer();
    write_part(first, 0, SIZE - is_bad, CL_FALSE);
    cl_mem source = buffer;
    buffer = make_unset_buffer();
    EXPECT_OK(clEnqueueCopyBuffer(first, source, buffer, 0, 0, SIZE, 0, NULL, NULL));
    touch(first, 0, 1, ITEMS, true, NULL);
    expect(is_bad, UNSET "work-item 63, *");
}

PLANTED(fill_and_mapping_leave_a_gap)
{
    buffer = make_unset_buffer();
    EXPECT_OK(clEnqueueFillBuffer(first, buffer, zeros, 4, 0, SIZE / 2 - 4 * (size_t)is_bad, 0, NULL, NULL));
    unmap(memset(map(CL_MAP_WRITE, SIZE / 2, SIZE / 2), 0, SIZE / 2));
    touch(first, 0, 1, ITEMS, true, NULL);
    expect(is_bad, UNSET "work-item 31, *");
}

/* Makes three buffers and an allocation, in a process that then exits. */
DEFINE_TEST(leaks_are_listed_at_exit, 2, false)
{
    setenv("JETCL_CHECK_KINDS", "all", 1);
    set_up();
    pid_t child = fork();
    if (child == 0) {
        for (volatile int i = 0; i < 3; i++) {
            cl_mem made = clCreateBuffer(fixture.context, 0, SIZE, NULL, NULL);
            if (!iteration || i == 0)
                clReleaseMemObject(made);
        }
        void *allocation = clSVMAlloc(fixture.context, 0, SIZE, 0);
        if (!iteration)
            clSVMFree(fixture.context, allocation);
        fputs("exit\n", stderr);
        exit(0);
    }
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
    const char *reports = read_text(STDERR_FILE);
    const char *pattern = iteration ? "exit\n*check_host+0x*: error: allocation that is never released\n"
                                      "  this call made 1 that is left at exit\n"
                                      "*check_host+0x*: error: memory object that is never released\n"
                                      "  this call made 2 that are left at exit\n"
                                    : "exit\n";
    ck_assert_msg(fnmatch(pattern, reports, 0) == 0 && count_reports(reports) == 2 * iteration, "%s",
                  reports);
}

/* Tags for its bytes would take 2 GiB. No page of it is touched but the first. */
TEST_BARE(running_short_of_shadow_memory_is_said)
{
    set_up();
    size_t size = 512 << 20;
    void *pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    cl_kernel kernel = build_kernel("kernel void k(global char *x) { x[1] = get_global_id(0); }", "");
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, pages));
    launch(kernel, ITEMS, 0);
    fflush(stderr);
    EXPECT_CONTAINS(read_text(STDERR_FILE), "warning: shadow memory has run short");
}
