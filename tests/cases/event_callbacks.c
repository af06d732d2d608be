/* Callbacks may call the API, and are told when their command has failed. */
#include "case.h"

#include <semaphore.h>
#include <stdatomic.h>

enum {
    HOPS = 500
};

struct relay {
    cl_kernel kernel;
    cl_event finished;
    atomic_int hops;
};

static void CL_CALLBACK hop(cl_event event, cl_int status, void *user_data)
{
    struct relay *relay = user_data;
    EXPECT_OK(status);
    if (event)
        EXPECT_OK(clReleaseEvent(event));
    if (relay->hops++ == HOPS) {
        EXPECT_OK(clSetUserEventStatus(relay->finished, CL_COMPLETE));
        return;
    }
    EXPECT_OK(clSetEventCallback(enqueue_one(fixture.queue, relay->kernel, NULL), CL_COMPLETE, hop, relay));
    EXPECT_OK(clFlush(fixture.queue));
}

TEST(callbacks_enqueue_release_and_complete_events)
{
    static struct relay relay;
    relay.kernel = build_kernel("kernel void k(global uint *n) { ++*n; }", "");
    relay.finished = CREATE(clCreateUserEvent, fixture.context);
    cl_mem count = make_buffer(sizeof(cl_uint), NULL);
    SET_ARGS(relay.kernel, ARG(count));
    hop(NULL, CL_COMPLETE, &relay);
    EXPECT_OK(clWaitForEvents(1, &relay.finished));
    EXPECT_BUFFER(count, cl_uint, HOPS);
}

static sem_t recorded;

static void CL_CALLBACK record(cl_event event, cl_int status, void *slot)
{
    (void)event;
    *(cl_int *)slot = status;
    sem_post(&recorded);
}

TEST(a_failed_user_event_ends_its_dependant)
{
    cl_uint untouched = 7;
    cl_int told_of_gate = 0, told_of_read = 0;
    cl_mem buffer = make_buffer(sizeof untouched, NULL);
    cl_event gate = CREATE(clCreateUserEvent, fixture.context), read;
    sem_init(&recorded, 0, 0);
    EXPECT_OK(clEnqueueReadBuffer(fixture.queue, buffer, CL_FALSE, 0, sizeof untouched, &untouched, 1, &gate,
                                  &read));
    EXPECT_OK(clSetEventCallback(gate, CL_COMPLETE, record, &told_of_gate));
    EXPECT_OK(clSetEventCallback(read, CL_COMPLETE, record, &told_of_read));
    EXPECT_OK(clFlush(fixture.queue));

    EXPECT_OK(clSetUserEventStatus(gate, -1234));
    EXPECT_ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &read));
    ck_assert_int_lt(QUERY(cl_int, clGetEventInfo, read, CL_EVENT_COMMAND_EXECUTION_STATUS), 0);
    sem_wait(&recorded);
    sem_wait(&recorded);
    ck_assert_int_lt(told_of_gate, 0);
    ck_assert_int_lt(told_of_read, 0);
    ck_assert_uint_eq(untouched, 7);
    use_opencl(1);
}
