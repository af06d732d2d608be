/* A program that exits with commands compiling, running or blocked ends with its own status. */
#include "case.h"

static const char source[] = SOURCE(kernel void k(global float *out) {
    float x = get_global_id(0) + SALT;
    for (int i = 0; i < 200; i++)
        x = sin(x) + exp(cos(x));
    out[get_global_id(0)] = x;
});

enum {
    OWN_STATUS = 42
};

static int leave_work_behind(int round)
{
    char options[32];
    snprintf(options, sizeof options, "-DSALT=%d", round);
    open_fixture();
    cl_kernel kernel = build_kernel(source, options);
    SET_ARGS(kernel, ARG(make_buffer(1024 * sizeof(float), NULL)));
    for (int i = 0; i < 60; i++)
        EXPECT_OK(
            clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(1024), SIZES(64), 0, NULL, NULL));
    if (round & 1) {
        cl_event never = CREATE(clCreateUserEvent, fixture.context);
        EXPECT_OK(clEnqueueMarkerWithWaitList(fixture.queue, 1, &never, NULL));
    }
    EXPECT_OK(clFlush(fixture.queue));
    /* Each round leaves at another stage of the work. */
    usleep(round * round * 2000);
    return OWN_STATUS;
}

TEST_BARE(exits_with_commands_in_flight)
{
    for (int round = 0; round < 8; round++)
        expect_exit(start_child(leave_work_behind, round), OWN_STATUS);
}
