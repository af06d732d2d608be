/* A million commands whose events are released leave the resident set flat. */
#include "case.h"

TEST(released_events_leave_nothing_behind)
{
    enum {
        EVENTS = 1000000,
        KINDS = 4,
        BATCH = 1000
    };
    cl_kernel kernel = build_kernel("kernel void k(global uint *n) { ++*n; }", "");
    cl_uint word;
    cl_mem count = make_buffer(sizeof word, NULL);
    SET_ARGS(kernel, ARG(count));

    long warm_kib = 0;
    for (int made = KINDS; made <= EVENTS; made += KINDS) {
        cl_event events[KINDS];
        EXPECT_OK(
            clEnqueueReadBuffer(fixture.queue, count, CL_FALSE, 0, sizeof word, &word, 0, NULL, &events[0]));
        EXPECT_OK(clEnqueueMarkerWithWaitList(fixture.queue, 0, NULL, &events[1]));
        events[2] = CREATE(clCreateUserEvent, fixture.context);
        EXPECT_OK(clSetUserEventStatus(events[2], CL_COMPLETE));
        events[3] = enqueue_one(fixture.queue, kernel, NULL);
        for (int i = 0; i < KINDS; i++)
            EXPECT_OK(clReleaseEvent(events[i]));

        if (made % BATCH == 0)
            EXPECT_OK(clFinish(fixture.queue));
        if (made == EVENTS / 10)
            warm_kib = resident_kib();
    }
    EXPECT_BUFFER(count, cl_uint, EVENTS / KINDS);
    ck_assert_int_le(resident_kib() - warm_kib, 8 * 1024);
}
