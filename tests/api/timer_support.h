/* What the tests of timer events share. */
#pragma once

#include "harness.h"

#include <jetcl/timer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static inline cl_timer_event_jetcl make_timer_event(cl_timer_event_flags_jetcl flags)
{
    return CREATE(EXTENSION(clCreateTimerEventJETCL), fixture.context, flags);
}

static inline void record(cl_timer_event_jetcl event, cl_command_queue queue)
{
    EXPECT_OK(EXTENSION(clRecordTimerEventJETCL)(event, queue));
}

static inline cl_int query(cl_timer_event_jetcl event)
{
    return EXTENSION(clQueryTimerEventJETCL)(event);
}

static inline cl_int synchronize(cl_timer_event_jetcl event)
{
    return EXTENSION(clSynchronizeTimerEventJETCL)(event);
}

static inline cl_int elapsed(cl_timer_event_jetcl start, cl_timer_event_jetcl stop, double *milliseconds)
{
    return EXTENSION(clGetTimerEventElapsedTimeJETCL)(start, stop, milliseconds);
}

static inline cl_event enqueue_wait(cl_command_queue queue, cl_timer_event_jetcl event)
{
    cl_event barrier;
    EXPECT_OK(EXTENSION(clEnqueueWaitForTimerEventJETCL)(queue, event, 0, NULL, &barrier));
    return barrier;
}

static inline cl_int status_of(cl_event event)
{
    return QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static inline cl_ulong now(void)
{
    cl_ulong time;
    EXPECT_OK(clGetHostTimer(fixture.device, &time));
    return time;
}

/* Enqueues a command that stays unfinished until the gate is opened. */
static inline cl_event hold(cl_command_queue queue)
{
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    EXPECT_OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
    return gate;
}

static inline void open_gate(cl_event gate)
{
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clReleaseEvent(gate));
}

/* Returns once the thread sleeps in the kernel, in futex or in fcntl. */
static inline void await_sleep(pid_t thread, long system_call)
{
    /* The kernel under scripts/emulate tells of x86-64's numbers. */
    if (getenv("EMULATED"))
        system_call = system_call == SYS_futex ? 202 : 72;
    char path[64];
    char expected[16];
    snprintf(path, sizeof path, "/proc/%d/syscall", thread);
    snprintf(expected, sizeof expected, "%ld ", system_call);
    for (char text[256] = ""; strncmp(text, expected, strlen(expected)) != 0; usleep(1000)) {
        FILE *file = fopen(path, "r");
        ck_assert_ptr_nonnull(file);
        ck_assert_ptr_nonnull(fgets(text, sizeof text, file));
        fclose(file);
    }
}
