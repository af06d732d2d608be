/* Timer events within one process, and queue timers. Times are only compared with readings of the same clock
 * around them. */
#include "timer_support.h"

#include <jetcl/tools.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

static const cl_command_queue_properties queue_kinds[] = {0, CL_QUEUE_PROFILING_ENABLE,
                                                          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
static const cl_timer_event_flags_jetcl wait_kinds[] = {
    CL_TIMER_EVENT_DEFAULT_JETCL, CL_TIMER_EVENT_BLOCKING_SYNC_JETCL, CL_TIMER_EVENT_DISABLE_TIMING_JETCL,
    CL_TIMER_EVENT_INTERPROCESS_JETCL};

/* Readings of the clock before and after something took a time. */
struct window {
    cl_ulong opens;
    cl_ulong closes;
};

#define WINDOW(action)                                                                                       \
    __extension__({                                                                                          \
        struct window window_ = {.opens = now()};                                                            \
        action;                                                                                              \
        window_.closes = now();                                                                              \
        window_;                                                                                             \
    })

static void expect_between(double nanoseconds, struct window start, struct window stop)
{
    ck_assert_int_ge(llround(nanoseconds), (cl_long)(stop.opens - start.closes));
    ck_assert_int_le(llround(nanoseconds), (cl_long)(stop.closes - start.opens));
}

static void expect_elapsed(cl_timer_event_jetcl start, cl_timer_event_jetcl stop, struct window started,
                           struct window stopped)
{
    double milliseconds;
    EXPECT_OK(elapsed(start, stop, &milliseconds));
    expect_between(milliseconds * 1e6, started, stopped);
}

TEST(is_listed_with_its_version)
{
    cl_name_version extensions[128] = {0};
    EXPECT_OK(clGetPlatformInfo(fixture.platform, CL_PLATFORM_EXTENSIONS_WITH_VERSION, sizeof extensions,
                                extensions, NULL));
    const cl_name_version *found = extensions;
    while (found->version && strcmp(found->name, CL_JETCL_TIMER_EVENT_EXTENSION_NAME) != 0)
        found++;
    ck_assert_uint_eq(found->version, CL_JETCL_TIMER_EVENT_EXTENSION_VERSION);
}

TEST_LOOP(counts_as_ready_if_never_recorded, 4)
{
    cl_timer_event_jetcl event = make_timer_event(wait_kinds[iteration]);
    EXPECT_OK(query(event));
    EXPECT_OK(synchronize(event));
    cl_command_queue queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    hold(queue);
    ck_assert_int_eq(status_of(enqueue_wait(queue, event)), CL_COMPLETE);
}

TEST_LOOP(takes_the_time_when_all_earlier_commands_have_ended, 3)
{
    cl_command_queue queue = make_queue(queue_kinds[iteration]);
    cl_timer_event_jetcl start = make_timer_event(0);
    cl_timer_event_jetcl stop = make_timer_event(0);
    struct window started = WINDOW(record(start, queue));
    EXPECT_OK(query(start));

    cl_event first = hold(queue);
    cl_event second = hold(queue);
    record(stop, queue);
    hold(queue);
    open_gate(second);
    EXPECT_ERROR(CL_TIMER_NOT_READY_JETCL, query(stop));
    struct window stopped = WINDOW(open_gate(first));
    EXPECT_OK(query(stop));
    expect_elapsed(start, stop, started, stopped);
    expect_elapsed(stop, start, stopped, started);
    ck_assert_str_eq(take_messages(), "");
}

TEST_LOOP(follows_a_kernel, 4)
{
    enum {
        COUNT = 1 << 20
    };
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *x) { x[get_global_id(0)] = 7; }), "");
    cl_mem x = make_buffer(COUNT * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(x));
    cl_event launched;
    EXPECT_OK(clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(COUNT), NULL, 0, NULL, &launched));
    cl_timer_event_jetcl event = make_timer_event(wait_kinds[iteration]);
    record(event, fixture.queue);
    EXPECT_OK(synchronize(event));
    ck_assert_int_eq(status_of(launched), CL_COMPLETE);
    EXPECT_OK(query(event));
}

TEST(becomes_ready_after_a_command_that_failed)
{
    cl_event gate = hold(fixture.queue);
    cl_timer_event_jetcl event = make_timer_event(0);
    record(event, fixture.queue);
    EXPECT_OK(clSetUserEventStatus(gate, -1));
    EXPECT_OK(query(event));
}

TEST(waits_for_all_queues_of_its_context_if_given_none)
{
    cl_timer_event_jetcl start = make_timer_event(0);
    cl_timer_event_jetcl stop = make_timer_event(0);
    struct window started = WINDOW(record(start, NULL));
    EXPECT_OK(query(start));

    cl_command_queue released = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event first = hold(fixture.queue);
    cl_event second = hold(released);
    EXPECT_OK(clReleaseCommandQueue(released));
    cl_command_queue own_queue = fixture.queue;
    open_fixture();
    hold(fixture.queue);
    record(stop, NULL);

    open_gate(first);
    /* One queue does not wait for another. */
    EXPECT_OK(clFinish(own_queue));
    EXPECT_ERROR(CL_TIMER_NOT_READY_JETCL, query(stop));
    struct window stopped = WINDOW(open_gate(second));
    expect_elapsed(start, stop, started, stopped);
}

TEST(is_ready_in_a_context_without_queues)
{
    cl_timer_event_jetcl event = make_timer_event(0);
    EXPECT_OK(clReleaseCommandQueue(fixture.queue));
    record(event, NULL);
    double milliseconds = 1;
    EXPECT_OK(elapsed(event, event, &milliseconds));
    ck_assert_double_eq(milliseconds, 0);
}

TEST_LOOP(forgets_a_record_when_recorded_again, 2)
{
    cl_timer_event_flags_jetcl flags = iteration ? CL_TIMER_EVENT_INTERPROCESS_JETCL : 0;
    cl_timer_event_jetcl start = make_timer_event(flags);
    cl_timer_event_jetcl event = make_timer_event(flags);
    struct window started = WINDOW(record(start, fixture.queue));
    record(event, fixture.queue);
    cl_event gate = hold(fixture.queue);
    record(event, fixture.queue);
    EXPECT_ERROR(CL_TIMER_NOT_READY_JETCL, query(event));

    cl_command_queue idle = make_queue(0);
    struct window stopped = WINDOW(record(event, idle));
    EXPECT_OK(query(event));
    open_gate(gate);
    expect_elapsed(start, event, started, stopped);
}

struct waiter {
    cl_timer_event_jetcl event;
    _Atomic pid_t thread;
    atomic_int result;
};

static void *wait_in_thread(void *argument)
{
    struct waiter *waiter = argument;
    clSynchronizeTimerEventJETCL_fn function = EXTENSION(clSynchronizeTimerEventJETCL);
    atomic_store(&waiter->thread, gettid());
    atomic_store(&waiter->result, function(waiter->event));
    return NULL;
}

TEST_LOOP(sleeps_until_its_record_is_ready, 8)
{
    struct waiter waiter = {.event = make_timer_event(wait_kinds[iteration / 2]), .result = 1};
    cl_event gate = hold(fixture.queue);
    record(waiter.event, iteration % 2 ? fixture.queue : NULL);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, wait_in_thread, &waiter), 0);
    while (!atomic_load(&waiter.thread))
        usleep(1000);
    await_sleep(atomic_load(&waiter.thread), SYS_futex);
    ck_assert_int_eq(atomic_load(&waiter.result), 1);
    open_gate(gate);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    EXPECT_OK(atomic_load(&waiter.result));
}

static void CL_CALLBACK note_thread(void *args)
{
    **(pid_t **)args = gettid();
}

TEST(does_no_work_in_a_blocking_wait)
{
    cl_timer_event_jetcl event = make_timer_event(CL_TIMER_EVENT_BLOCKING_SYNC_JETCL);
    for (int i = 0; i < 50; i++) {
        pid_t runner = 0;
        pid_t *args = &runner;
        EXPECT_OK(clEnqueueNativeKernel(fixture.queue, note_thread, (void *)&args, sizeof args, 0, NULL, NULL,
                                        0, NULL, NULL));
        record(event, fixture.queue);
        EXPECT_OK(synchronize(event));
        ck_assert_int_ne(runner, 0);
        ck_assert_int_ne(runner, gettid());
    }
}

TEST_LOOP(holds_up_a_queue_that_waits_for_it, 3)
{
    cl_command_queue waiting = make_queue(queue_kinds[iteration]);
    cl_timer_event_jetcl event = make_timer_event(0);
    cl_event gate = hold(fixture.queue);
    record(event, fixture.queue);
    EXPECT_OK(EXTENSION(clEnqueueWaitForTimerEventJETCL)(waiting, event, 0, NULL, NULL));
    cl_event fill;
    EXPECT_OK(clEnqueueFillBuffer(waiting, make_buffer(4, NULL), "x", 1, 0, 4, 0, NULL, &fill));

    /* The wait is for the record of the time of the call. */
    record(event, make_queue(0));
    ck_assert_int_eq(status_of(fill), CL_QUEUED);
    open_gate(gate);
    EXPECT_OK(clWaitForEvents(1, &fill));
}

TEST(adds_a_wait_list_to_a_wait)
{
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    cl_event barrier;
    EXPECT_OK(
        EXTENSION(clEnqueueWaitForTimerEventJETCL)(fixture.queue, make_timer_event(0), 1, &gate, &barrier));
    ck_assert_uint_eq(QUERY(cl_command_type, clGetEventInfo, barrier, CL_EVENT_COMMAND_TYPE),
                      CL_COMMAND_BARRIER);
    ck_assert_int_eq(status_of(barrier), CL_QUEUED);
    open_gate(gate);
    ck_assert_int_eq(status_of(barrier), CL_COMPLETE);
}

TEST_LOOP(says_why_there_is_no_elapsed_time, 3)
{
    const cl_int reasons[] = {CL_TIMER_NOT_READY_JETCL, CL_TIMER_NOT_RECORDED_JETCL,
                              CL_TIMER_TIMING_DISABLED_JETCL};
    cl_int reason = reasons[iteration];
    cl_timer_event_jetcl ready = make_timer_event(0);
    cl_timer_event_jetcl pending = make_timer_event(0);
    cl_timer_event_jetcl other =
        make_timer_event(reason == CL_TIMER_TIMING_DISABLED_JETCL ? CL_TIMER_EVENT_DISABLE_TIMING_JETCL : 0);
    record(ready, fixture.queue);
    hold(fixture.queue);
    record(pending, fixture.queue);
    if (reason != CL_TIMER_NOT_RECORDED_JETCL)
        record(other, reason == CL_TIMER_NOT_READY_JETCL ? fixture.queue : make_queue(0));

    double milliseconds = -1;
    EXPECT_ERROR(reason, elapsed(ready, other, &milliseconds));
    EXPECT_ERROR(reason, elapsed(other, ready, &milliseconds));
    EXPECT_ERROR(reason, elapsed(pending, other, &milliseconds));
    EXPECT_ERROR(reason, elapsed(other, pending, &milliseconds));
    ck_assert_double_eq(milliseconds, -1);
}

static void CL_CALLBACK set_flag(cl_context context, void *flag)
{
    (void)context;
    *(bool *)flag = true;
}

TEST_LOOP(is_destroyed_at_once_and_freed_when_its_record_ends, 4)
{
    cl_timer_event_jetcl event = make_timer_event(iteration / 2 ? CL_TIMER_EVENT_INTERPROCESS_JETCL : 0);
    cl_event gate = hold(fixture.queue);
    record(event, iteration % 2 ? fixture.queue : NULL);
    EXPECT_OK(EXTENSION(clEnqueueWaitForTimerEventJETCL)(fixture.queue, event, 0, NULL, NULL));
    EXPECT_OK(EXTENSION(clRetainTimerEventJETCL)(event));
    EXPECT_OK(EXTENSION(clReleaseTimerEventJETCL)(event));
    EXPECT_ERROR(CL_TIMER_NOT_READY_JETCL, query(event));
    EXPECT_OK(EXTENSION(clReleaseTimerEventJETCL)(event));

    bool context_is_gone = false;
    EXPECT_OK(clSetContextDestructorCallback(fixture.context, set_flag, &context_is_gone));
    EXPECT_OK(clReleaseCommandQueue(fixture.queue));
    EXPECT_OK(clReleaseContext(fixture.context));
    ck_assert(!context_is_gone);
    open_gate(gate);
    ck_assert(context_is_gone);
}

static void *record_often(void *event)
{
    cl_command_queue queue = make_queue(0);
    cl_mem buffer = make_buffer(1 << 16, NULL);
    for (int i = 0; i < 100; i++) {
        EXPECT_OK(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 1 << 16, 0, NULL, NULL));
        record(event, i % 2 ? queue : NULL);
        cl_int state = query(event);
        ck_assert(state == CL_SUCCESS || state == CL_TIMER_NOT_READY_JETCL);
        EXPECT_OK(synchronize(event));
    }
    EXPECT_OK(clFinish(queue));
    return NULL;
}

TEST_LOOP(serves_several_threads_at_once, 2)
{
    cl_timer_event_jetcl event = make_timer_event(iteration ? CL_TIMER_EVENT_INTERPROCESS_JETCL : 0);
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, record_often, event), 0);
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    EXPECT_OK(synchronize(event));
    EXPECT_OK(query(event));
}

TEST(refuses_bad_arguments)
{
    clEnqueueWaitForTimerEventJETCL_fn wait = EXTENSION(clEnqueueWaitForTimerEventJETCL);
    cl_timer_event_jetcl event = make_timer_event(0);
    cl_timer_event_jetcl no_event = (cl_timer_event_jetcl)fixture.queue;
    double milliseconds;
    EXPECT_CREATE_ERROR(CL_INVALID_CONTEXT, EXTENSION(clCreateTimerEventJETCL), NULL, 0);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, EXTENSION(clCreateTimerEventJETCL), fixture.context, 1 << 3);
    EXPECT_ERROR(CL_INVALID_TIMER_EVENT_JETCL, EXTENSION(clRetainTimerEventJETCL)(no_event));
    EXPECT_ERROR(CL_INVALID_TIMER_EVENT_JETCL, EXTENSION(clReleaseTimerEventJETCL)(no_event));
    EXPECT_ERROR(CL_INVALID_TIMER_EVENT_JETCL, EXTENSION(clRecordTimerEventJETCL)(no_event, NULL));
    EXPECT_ERROR(CL_INVALID_TIMER_EVENT_JETCL, query(NULL));
    EXPECT_ERROR(CL_INVALID_TIMER_EVENT_JETCL, synchronize(no_event));
    EXPECT_ERROR(CL_INVALID_TIMER_EVENT_JETCL, elapsed(event, no_event, &milliseconds));
    EXPECT_ERROR(CL_INVALID_TIMER_EVENT_JETCL, wait(fixture.queue, no_event, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, elapsed(event, event, NULL));
    EXPECT_ERROR(CL_INVALID_COMMAND_QUEUE,
                 EXTENSION(clRecordTimerEventJETCL)(event, (cl_command_queue)fixture.context));
    EXPECT_ERROR(CL_INVALID_COMMAND_QUEUE, wait(NULL, event, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_EVENT_WAIT_LIST, wait(fixture.queue, event, 1, NULL, NULL));
    open_fixture();
    EXPECT_ERROR(CL_INVALID_CONTEXT, EXTENSION(clRecordTimerEventJETCL)(event, fixture.queue));
    EXPECT_ERROR(CL_INVALID_CONTEXT, wait(fixture.queue, event, 0, NULL, NULL));
}

/* Queue timers. */

static cl_queue_timer_jetcl make_timer(void)
{
    return CREATE(EXTENSION(clCreateQueueTimerJETCL), fixture.queue);
}

static cl_int start_timer(cl_queue_timer_jetcl timer, const cl_notice_jetcl *notice)
{
    return EXTENSION(clStartQueueTimerJETCL)(timer, notice);
}

static cl_int stop_timer(cl_queue_timer_jetcl timer, const cl_notice_jetcl *notice)
{
    return EXTENSION(clStopQueueTimerJETCL)(timer, notice);
}

static double duration_in(cl_queue_timer_jetcl timer, cl_time_unit_jetcl unit)
{
    double duration;
    EXPECT_OK(EXTENSION(clGetQueueTimerDurationJETCL)(timer, CL_TRUE, unit, &duration));
    return duration;
}

static cl_int poll_duration(cl_queue_timer_jetcl timer)
{
    double duration;
    return EXTENSION(clGetQueueTimerDurationJETCL)(timer, CL_FALSE, CL_TIME_UNIT_SECONDS_JETCL, &duration);
}

TEST(timer_gives_its_duration_in_each_unit)
{
    cl_queue_timer_jetcl timer = make_timer();
    struct window started = WINDOW(EXPECT_OK(start_timer(timer, NULL)));
    cl_event gate = hold(fixture.queue);
    EXPECT_OK(stop_timer(timer, NULL));
    EXPECT_ERROR(CL_TIMER_NOT_READY_JETCL, poll_duration(timer));
    struct window stopped = WINDOW(open_gate(gate));

    double nanoseconds = duration_in(timer, CL_TIME_UNIT_NANOSECONDS_JETCL);
    expect_between(nanoseconds, started, stopped);
    ck_assert_double_eq(duration_in(timer, CL_TIME_UNIT_MICROSECONDS_JETCL), nanoseconds / 1e3);
    ck_assert_double_eq(duration_in(timer, CL_TIME_UNIT_MILLISECONDS_JETCL), nanoseconds / 1e6);
    ck_assert_double_eq(duration_in(timer, CL_TIME_UNIT_SECONDS_JETCL), nanoseconds / 1e9);
}

TEST(timer_waits_for_its_stop_if_asked_to)
{
    cl_command_queue queue = make_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_queue_timer_jetcl timer = CREATE(EXTENSION(clCreateQueueTimerJETCL), queue);
    cl_event fill;
    EXPECT_OK(start_timer(timer, NULL));
    EXPECT_OK(clEnqueueFillBuffer(queue, make_buffer(1 << 22, NULL), "x", 1, 0, 1 << 22, 0, NULL, &fill));
    EXPECT_OK(stop_timer(timer, NULL));
    double nanoseconds = duration_in(timer, CL_TIME_UNIT_NANOSECONDS_JETCL);
    ck_assert_uint_ge((cl_ulong)nanoseconds,
                      QUERY(cl_ulong, clGetEventProfilingInfo, fill, CL_PROFILING_COMMAND_END) -
                          QUERY(cl_ulong, clGetEventProfilingInfo, fill, CL_PROFILING_COMMAND_START));
}

TEST(timer_needs_a_start_and_then_a_stop)
{
    cl_queue_timer_jetcl timer = make_timer();
    EXPECT_ERROR(CL_TIMER_NOT_RECORDED_JETCL, stop_timer(timer, NULL));
    EXPECT_ERROR(CL_TIMER_NOT_RECORDED_JETCL, poll_duration(timer));
    for (int round = 0; round < 2; round++) {
        EXPECT_OK(start_timer(timer, NULL));
        EXPECT_ERROR(CL_TIMER_NOT_RECORDED_JETCL, poll_duration(timer));
        EXPECT_OK(stop_timer(timer, NULL));
        EXPECT_OK(poll_duration(timer));
    }
}

TEST(timer_keeps_its_queue_and_device)
{
    clGetQueueTimerInfoJETCL_fn get_info = EXTENSION(clGetQueueTimerInfoJETCL);
    cl_queue_timer_jetcl timer = make_timer();
    ck_assert_ptr_eq(QUERY(cl_command_queue, get_info, timer, CL_QUEUE_TIMER_QUEUE_JETCL), fixture.queue);
    ck_assert_ptr_eq(QUERY(cl_device_id, get_info, timer, CL_QUEUE_TIMER_DEVICE_JETCL), fixture.device);
    EXPECT_OK(start_timer(timer, NULL));
    EXPECT_OK(EXTENSION(clRetainQueueTimerJETCL)(timer));
    EXPECT_OK(EXTENSION(clReleaseQueueTimerJETCL)(timer));
    ck_assert_uint_gt(QUERY(cl_uint, clGetCommandQueueInfo, fixture.queue, CL_QUEUE_REFERENCE_COUNT), 1);
    EXPECT_OK(EXTENSION(clReleaseQueueTimerJETCL)(timer));
    ck_assert_uint_eq(QUERY(cl_uint, clGetCommandQueueInfo, fixture.queue, CL_QUEUE_REFERENCE_COUNT), 1);
}

TEST(timer_refuses_bad_arguments)
{
    clGetQueueTimerDurationJETCL_fn get_duration = EXTENSION(clGetQueueTimerDurationJETCL);
    cl_queue_timer_jetcl timer = make_timer();
    cl_queue_timer_jetcl no_timer = (cl_queue_timer_jetcl)make_timer_event(0);
    double duration;
    EXPECT_CREATE_ERROR(CL_INVALID_COMMAND_QUEUE, EXTENSION(clCreateQueueTimerJETCL), NULL);
    EXPECT_ERROR(CL_INVALID_QUEUE_TIMER_JETCL, start_timer(no_timer, NULL));
    EXPECT_ERROR(CL_INVALID_QUEUE_TIMER_JETCL, stop_timer(no_timer, NULL));
    EXPECT_ERROR(CL_INVALID_QUEUE_TIMER_JETCL, poll_duration(no_timer));
    EXPECT_ERROR(CL_INVALID_QUEUE_TIMER_JETCL, EXTENSION(clReleaseQueueTimerJETCL)(no_timer));
    EXPECT_ERROR(CL_INVALID_VALUE, get_duration(timer, CL_TRUE, 0, &duration));
    EXPECT_ERROR(CL_INVALID_VALUE,
                 get_duration(timer, CL_TRUE, CL_TIME_UNIT_NANOSECONDS_JETCL + 1, &duration));
    EXPECT_ERROR(CL_INVALID_VALUE, get_duration(timer, CL_TRUE, CL_TIME_UNIT_SECONDS_JETCL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, EXTENSION(clGetQueueTimerInfoJETCL)(timer, 0, 0, NULL, NULL));
}

struct tool {
    cl_queue_timer_jetcl timer;
    cl_int results[2];
    cl_ulong times[2];
};

static void CL_CALLBACK time_command(const cl_notice_jetcl *notice, void *user_data)
{
    struct tool *tool = user_data;
    bool has_ended = notice->kind == CL_NOTICE_COMMAND_ENDED_JETCL;
    tool->results[has_ended] = (has_ended ? stop_timer : start_timer)(tool->timer, notice);
    tool->times[has_ended] = notice->time;
}

TEST(timer_follows_the_notices_of_its_own_queue_alone)
{
    struct tool tool = {.timer = make_timer(), .results = {1, 1}};
    cl_mem buffer = make_buffer(1 << 20, NULL);
    EXPECT_OK(EXTENSION(clSubscribeJETCL)(fixture.platform,
                                          CL_NOTICE_COMMAND_STARTED_JETCL | CL_NOTICE_COMMAND_ENDED_JETCL,
                                          time_command, &tool, NULL));
    EXPECT_OK(clEnqueueFillBuffer(fixture.queue, buffer, "x", 1, 0, 1 << 20, 0, NULL, NULL));
    EXPECT_OK(clFinish(fixture.queue));
    EXPECT_OK(tool.results[0]);
    EXPECT_OK(tool.results[1]);
    double expected = (double)(tool.times[1] - tool.times[0]);
    ck_assert_double_eq(duration_in(tool.timer, CL_TIME_UNIT_NANOSECONDS_JETCL), expected);

    cl_command_queue other = make_queue(0);
    EXPECT_OK(clEnqueueFillBuffer(other, buffer, "x", 1, 0, 1 << 20, 0, NULL, NULL));
    EXPECT_OK(clFinish(other));
    EXPECT_ERROR(CL_INVALID_COMMAND_QUEUE, tool.results[0]);
    EXPECT_ERROR(CL_INVALID_COMMAND_QUEUE, tool.results[1]);
    ck_assert_double_eq(duration_in(tool.timer, CL_TIME_UNIT_NANOSECONDS_JETCL), expected);
}
