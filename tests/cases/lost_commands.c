/* A kernel cannot run for want of memory. Most programs ask for no events, so a blocking call must say so. */
#include "case.h"

#include <jetcl/command_buffer.h>
#include <jetcl/timer.h>
#include <sys/resource.h>

static cl_kernel kernel;
static cl_mem out;
static cl_uint result;

static void build_hungry_kernel(void)
{
    kernel = build_kernel(SOURCE(kernel void k(global uint * out, uint n) {
                              uint table[8 << 20];
                              for (uint i = 0; i < n; i++)
                                  table[i * 7] = i;
                              *out = table[*out * 7] + 1;
                          }),
                          "");
    out = make_buffer(sizeof result, NULL);
    SET_ARGS(kernel, ARG(out), ARG(3));
}

/* The code was made before, and the kernel gets its turn while memory is short. No blocking call sees it. */
static void starve(cl_event gate, cl_event launch)
{
    struct rlimit old;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &old), 0);
    const struct rlimit tight = {(address_space_kib() + 4096) * 1024, old.rlim_max};
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &tight), 0);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    while (QUERY(cl_int, clGetEventInfo, launch, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
        usleep(100);
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &old), 0);
    ck_assert_int_eq(QUERY(cl_int, clGetEventInfo, launch, CL_EVENT_COMMAND_EXECUTION_STATUS),
                     CL_OUT_OF_RESOURCES);
}

static cl_event lose_launch(void)
{
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    cl_event launch = enqueue_one(fixture.queue, kernel, gate);
    starve(gate, launch);
    return launch;
}

static cl_event enqueue_marker(void)
{
    cl_event marker;
    EXPECT_OK(clEnqueueMarkerWithWaitList(fixture.queue, 0, NULL, &marker));
    return marker;
}

static cl_int finish(void)
{
    return clFinish(fixture.queue);
}

static cl_int read_blocking(void)
{
    return clEnqueueReadBuffer(fixture.queue, out, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL);
}

static cl_int map_blocking(void)
{
    cl_int code;
    clEnqueueMapBuffer(fixture.queue, out, CL_TRUE, CL_MAP_READ, 0, sizeof result, 0, NULL, NULL, &code);
    return code;
}

static cl_int map_svm_blocking(void)
{
    return clEnqueueSVMMap(fixture.queue, CL_TRUE, CL_MAP_READ, &result, sizeof result, 0, NULL, NULL);
}

static cl_int wait_for_later_command(void)
{
    return clWaitForEvents(1, (cl_event[]){enqueue_marker()});
}

static cl_int synchronize_in(cl_command_queue queue)
{
    cl_timer_event_jetcl timer = CREATE(EXTENSION(clCreateTimerEventJETCL), fixture.context, 0);
    EXPECT_OK(EXTENSION(clRecordTimerEventJETCL)(timer, queue));
    return EXTENSION(clSynchronizeTimerEventJETCL)(timer);
}

static cl_int synchronize_queue(void)
{
    return synchronize_in(fixture.queue);
}

static cl_int synchronize_context(void)
{
    return synchronize_in(NULL);
}

static cl_int wait_for_duration(void)
{
    cl_queue_timer_jetcl timer = CREATE(EXTENSION(clCreateQueueTimerJETCL), fixture.queue);
    EXPECT_OK(EXTENSION(clStartQueueTimerJETCL)(timer, NULL));
    EXPECT_OK(EXTENSION(clStopQueueTimerJETCL)(timer, NULL));
    return EXTENSION(clGetQueueTimerDurationJETCL)(timer, CL_TRUE, CL_TIME_UNIT_SECONDS_JETCL,
                                                   &(cl_double){0});
}

TEST(each_blocking_call_reports_a_loss_once)
{
    cl_int (*const calls[])(void) = {finish,
                                     read_blocking,
                                     map_blocking,
                                     map_svm_blocking,
                                     wait_for_later_command,
                                     synchronize_queue,
                                     synchronize_context,
                                     wait_for_duration};
    build_hungry_kernel();
    for (size_t i = 0; i < JET_COUNT(calls); i++) {
        lose_launch();
        ck_assert_msg(calls[i]() == CL_OUT_OF_RESOURCES, "call %zu does not report the loss", i);
        EXPECT_CONTAINS(take_messages(), "could not run");
        EXPECT_OK(calls[i]());
    }
    launch(kernel, 1, 1);
    EXPECT_BUFFER(out, cl_uint, 1);
}

TEST(a_wait_reports_only_the_losses_before_its_command)
{
    build_hungry_kernel();
    cl_event before = enqueue_marker();
    cl_event first = lose_launch();
    lose_launch();
    EXPECT_OK(clWaitForEvents(1, &before));
    EXPECT_ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &first));
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, finish());
    EXPECT_OK(finish());
}

TEST(a_loss_passes_along_wait_lists_to_other_queues)
{
    build_hungry_kernel();
    cl_command_queue other = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event lost = lose_launch();
    EXPECT_OK(clFinish(other));
    EXPECT_OK(clEnqueueReadBuffer(other, out, CL_FALSE, 0, sizeof result, &result, 1, &lost, NULL));
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, clFinish(other));
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, finish());
}

TEST(a_loss_in_a_command_buffer_is_reported)
{
    build_hungry_kernel();
    cl_command_buffer_khr graph = CREATE(EXTENSION(clCreateCommandBufferKHR), 1, &fixture.queue, NULL);
    EXPECT_OK(EXTENSION(clCommandNDRangeKernelKHR)(graph, NULL, NULL, kernel, 1, NULL, SIZES(1), SIZES(1), 0,
                                                   NULL, NULL, NULL));
    EXPECT_OK(EXTENSION(clFinalizeCommandBufferKHR)(graph));
    cl_event gate = CREATE(clCreateUserEvent, fixture.context), submission;
    EXPECT_OK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, graph, 1, &gate, &submission));
    starve(gate, submission);
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, read_blocking());
    EXPECT_OK(finish());
}

TEST(what_the_application_cancels_is_no_loss)
{
    build_hungry_kernel();
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    enqueue_one(fixture.queue, kernel, enqueue_one(fixture.queue, kernel, gate));
    EXPECT_OK(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES));
    enqueue_one(fixture.queue, kernel, gate);
    EXPECT_OK(finish());
    EXPECT_BUFFER(out, cl_uint, 0);
}
