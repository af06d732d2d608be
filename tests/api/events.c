/* Queues and events. Native kernels record the order in which commands run. */
#include "harness.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static char order[16];
static atomic_int order_length;

static void CL_CALLBACK append_letter(void *letter)
{
    order[order_length++] = *(char *)letter;
}

/* `blocker` may be NULL. */
static cl_event enqueue_letter(cl_command_queue queue, char letter, cl_event blocker)
{
    cl_event event;
    EXPECT_OK(clEnqueueNativeKernel(queue, append_letter, &letter, 1, 0, NULL, NULL, blocker != NULL,
                                    blocker ? &blocker : NULL, &event));
    return event;
}

static cl_int status_of(cl_event event)
{
    return QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static cl_event make_gate(void)
{
    return CREATE(clCreateUserEvent, fixture.context);
}

static void open_and_finish(cl_event gate, cl_command_queue queue)
{
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clFinish(queue));
}

TEST(an_in_order_queue_waits_behind_a_blocked_command)
{
    cl_event gate = make_gate();
    enqueue_letter(fixture.queue, 'a', gate);
    cl_event second = enqueue_letter(fixture.queue, 'b', NULL);
    ck_assert_int_eq(status_of(second), CL_QUEUED);
    open_and_finish(gate, fixture.queue);
    ck_assert_str_eq(order, "ab");
    ck_assert_int_eq(status_of(second), CL_COMPLETE);
}

TEST(an_out_of_order_queue_passes_a_blocked_command_and_a_marker)
{
    cl_command_queue queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = make_gate();
    cl_event marker;
    enqueue_letter(queue, 'a', gate);
    EXPECT_OK(clEnqueueMarker(queue, &marker));
    EXPECT_OK(clWaitForEvents(1, (cl_event[]){enqueue_letter(queue, 'b', NULL)}));
    ck_assert_int_eq(status_of(marker), CL_QUEUED);
    open_and_finish(gate, queue);
    ck_assert_str_eq(order, "ba");
}

TEST_LOOP(a_barrier_holds_later_commands, 2)
{
    cl_command_queue queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = make_gate();
    cl_event first = enqueue_letter(queue, 'a', gate);
    EXPECT_OK(iteration == 0 ? clEnqueueBarrier(queue) : clEnqueueWaitForEvents(queue, 1, &first));
    ck_assert_int_eq(status_of(enqueue_letter(queue, 'b', NULL)), CL_QUEUED);
    open_and_finish(gate, queue);
    ck_assert_str_eq(order, "ab");
}

TEST(a_wait_list_orders_two_queues)
{
    cl_command_queue other = make_queue(0);
    cl_event gate = make_gate();
    enqueue_letter(other, 'b', enqueue_letter(fixture.queue, 'a', gate));
    open_and_finish(gate, other);
    ck_assert_str_eq(order, "ab");
}

TEST(a_failure_passes_along_wait_lists_only)
{
    cl_event gate = make_gate();
    cl_event failed = enqueue_letter(fixture.queue, 'b', enqueue_letter(fixture.queue, 'a', gate));
    enqueue_letter(fixture.queue, 'c', NULL);
    EXPECT_OK(clSetUserEventStatus(gate, -77));
    EXPECT_ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &failed));
    int value;
    EXPECT_ERROR(
        CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        clEnqueueReadBuffer(fixture.queue, make_buffer(4, NULL), CL_TRUE, 0, 4, &value, 1, &failed, NULL));
    ck_assert_int_eq(status_of(gate), -77);
    ck_assert_str_eq(order, "c");
}

TEST(commands_outlive_their_released_queue)
{
    cl_event gate = make_gate();
    cl_event last = enqueue_letter(fixture.queue, 'a', gate);
    EXPECT_OK(clReleaseCommandQueue(fixture.queue));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clWaitForEvents(1, &last));
    ck_assert_str_eq(order, "a");
}

static void CL_CALLBACK append_status(cl_event event, cl_int status, void *done)
{
    (void)event;
    append_letter(&(char){(char)(status < 0 ? 'x' : '0' + status)});
    if (done)
        clSetUserEventStatus(done, CL_COMPLETE);
}

TEST(callbacks_run_in_the_order_of_the_statuses)
{
    cl_event gate = make_gate();
    cl_event done = make_gate();
    cl_event event;
    EXPECT_OK(clEnqueueMarkerWithWaitList(fixture.queue, 1, &gate, &event));
    EXPECT_OK(clSetEventCallback(event, CL_COMPLETE, append_status, done));
    EXPECT_OK(clSetEventCallback(event, CL_RUNNING, append_status, NULL));
    EXPECT_OK(clSetEventCallback(event, CL_SUBMITTED, append_status, NULL));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clWaitForEvents(1, &done));
    ck_assert_str_eq(order, "210");
}

static void CL_CALLBACK wait_for_host(void *done)
{
    while (!**(atomic_bool **)done)
        usleep(100);
}

/* A host that took the older command would never come back to end it. */
TEST_BARE(a_wait_does_not_take_on_a_command_that_it_does_not_need)
{
    ck_assert_int_eq(setenv("JETCL_THREADS", "2", true), 0);
    open_fixture();
    cl_command_queue queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (int round = 0; round < 10; round++) {
        atomic_bool done = false, *place = &done;
        usleep(2000);
        EXPECT_OK(clEnqueueNativeKernel(queue, wait_for_host, (void *)&place, sizeof(void *), 0, NULL, NULL,
                                        0, NULL, NULL));
        EXPECT_OK(clWaitForEvents(1, (cl_event[]){enqueue_letter(queue, 'a', NULL)}));
        done = true;
        EXPECT_OK(clFinish(queue));
    }
    ck_assert_int_eq(order_length, 10);
}

TEST(a_late_callback_hears_of_a_failure)
{
    cl_event gate = make_gate();
    EXPECT_OK(clSetUserEventStatus(gate, -1));
    cl_event done = make_gate();
    EXPECT_OK(clSetEventCallback(gate, CL_COMPLETE, append_status, done));
    EXPECT_OK(clWaitForEvents(1, &done));
    ck_assert_str_eq(order, "x");
}

TEST(profiling_times_ascend_on_the_hosts_timer)
{
    cl_command_queue queue = make_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event gate = make_gate();
    cl_ulong previous;
    cl_ulong now;
    EXPECT_OK(clGetHostTimer(fixture.device, &previous));
    cl_event event = enqueue_letter(queue, 'a', gate);
    EXPECT_ERROR(CL_PROFILING_INFO_NOT_AVAILABLE,
                 clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof now, &now, NULL));
    open_and_finish(gate, queue);
    for (cl_profiling_info param = CL_PROFILING_COMMAND_QUEUED; param <= CL_PROFILING_COMMAND_COMPLETE;
         param++) {
        cl_ulong time = QUERY(cl_ulong, clGetEventProfilingInfo, event, param);
        ck_assert_uint_ge(time, previous);
        previous = time;
    }
    EXPECT_OK(clGetDeviceAndHostTimer(fixture.device, &now, &(cl_ulong){0}));
    ck_assert_uint_ge(now, previous);
}

TEST(profiling_can_be_turned_on_later)
{
    cl_event before = enqueue_letter(fixture.queue, 'a', NULL);
    cl_command_queue_properties old = 99;
    EXPECT_OK(clSetCommandQueueProperty(fixture.queue, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, &old));
    ck_assert_uint_eq(old, 0);
    cl_event after = enqueue_letter(fixture.queue, 'b', NULL);
    EXPECT_OK(clFinish(fixture.queue));
    EXPECT_ERROR(CL_PROFILING_INFO_NOT_AVAILABLE,
                 clGetEventProfilingInfo(before, CL_PROFILING_COMMAND_END, 0, NULL, NULL));
    ck_assert_uint_gt(QUERY(cl_ulong, clGetEventProfilingInfo, after, CL_PROFILING_COMMAND_END), 0);
}

TEST(refuses_bad_events_and_wait_lists)
{
    cl_event gate = make_gate();
    cl_event foreign =
        CREATE(clCreateUserEvent, CREATE(clCreateContext, NULL, 1, &fixture.device, NULL, NULL));
    cl_event no_event = (cl_event)fixture.queue;
    EXPECT_ERROR(CL_INVALID_EVENT_WAIT_LIST, clEnqueueMarkerWithWaitList(fixture.queue, 1, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_EVENT_WAIT_LIST, clEnqueueMarkerWithWaitList(fixture.queue, 0, &gate, NULL));
    EXPECT_ERROR(CL_INVALID_EVENT_WAIT_LIST, clEnqueueMarkerWithWaitList(fixture.queue, 1, &no_event, NULL));
    EXPECT_ERROR(CL_INVALID_CONTEXT, clEnqueueMarkerWithWaitList(fixture.queue, 1, &foreign, NULL));
    EXPECT_ERROR(CL_INVALID_CONTEXT, clWaitForEvents(2, (cl_event[]){gate, foreign}));
    EXPECT_ERROR(CL_INVALID_EVENT, clWaitForEvents(2, (cl_event[]){gate, no_event}));
    EXPECT_ERROR(CL_INVALID_VALUE, clSetEventCallback(gate, CL_QUEUED, append_status, NULL));
    EXPECT_ERROR(CL_INVALID_EVENT,
                 clSetUserEventStatus(enqueue_letter(fixture.queue, 'a', NULL), CL_COMPLETE));
    EXPECT_ERROR(CL_INVALID_VALUE, clSetUserEventStatus(gate, CL_RUNNING));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_ERROR(CL_INVALID_OPERATION, clSetUserEventStatus(gate, CL_COMPLETE));
}
