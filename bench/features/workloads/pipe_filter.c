// Two stages with a pipe between them. No read finds it empty, as Intel's runtime loses packets after that.
#include "workload.h"

#include <math.h>

enum {
    BATCHES = 16
};
static const double TOLERANCE = 1e-6;

static int n;
static float *points, *heights;

static void setup(Job *job)
{
    int size = job_size(job, 64000, 640);
    n = BATCHES * size;
    points = job_buffer(job, ROLE_INPUT, n, sizeof(cl_float2));
    heights = job_buffer(job, ROLE_OUTPUT, n, sizeof(float));
    rng_fill_floats(points, 2 * n, -1, 1);
    int *counts = job_buffer(job, ROLE_INOUT, BATCHES, sizeof(int));
    Arg kept = job_pipe(job, sizeof(cl_int), size);
    for (int batch = 0; batch < BATCHES; batch++)
        for (int stage = 0; stage < 2; stage++)
            JOB_LAUNCH(job, stage == 0 ? "keep_inside" : "lift", grid_1d(size, 64), arg_mem(points),
                       arg_mem(heights), kept, arg_mem(counts), arg_int(batch));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, heights);
    for (int i = 0; i < n; i++) {
        double x = points[2 * i], y = points[2 * i + 1];
        check_close(check, i, got[i], fmax(1 - x * x - y * y, 0), TOLERANCE);
    }
}

const Workload workload_pipe_filter = {
    .name = "pipe_filter", .setup = setup, .verify = verify, .options = "-cl-std=CL2.0"};
