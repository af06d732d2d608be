/*
 * 100,000 commands, each waiting on the one before, are blocked by one user event and then let go.
 * The second half is all markers, which would overflow a stack if they completed recursively.
 */
#include "case.h"

TEST(runs_a_deep_chain_in_order)
{
    enum {
        DEPTH = 100000
    };
    cl_command_queue queues[] = {fixture.queue, make_queue(0)};
    cl_kernel kernel = build_kernel("kernel void k(global uint *x, uint i) { *x = *x * 3 + i; }", "");
    cl_uint expected = 0;
    cl_mem x = make_buffer(sizeof expected, NULL);

    cl_event gate = CREATE(clCreateUserEvent, fixture.context), last = gate;
    for (cl_uint i = 0; i < DEPTH; i++) {
        cl_event next;
        if (i < DEPTH / 2 || i == DEPTH - 1) {
            SET_ARGS(kernel, ARG(x), ARG(i));
            next = enqueue_one(queues[i & 1], kernel, last);
            expected = expected * 3 + i;
        } else {
            EXPECT_OK(clEnqueueMarkerWithWaitList(queues[i & 1], 1, &last, &next));
        }
        if (last != gate)
            EXPECT_OK(clReleaseEvent(last));
        last = next;
    }
    EXPECT_OK(clFlush(queues[0]));
    EXPECT_OK(clFlush(queues[1]));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clWaitForEvents(1, &last));
    EXPECT_BUFFER(x, cl_uint, expected);
    EXPECT_OK(clReleaseEvent(last));
}
