// Streaming: repeated saxpy over arrays larger than the last-level cache.
#include "workload.h"

enum {
    LAUNCHES = 3
};
static const float SCALE = 0.75f;
static const double TOLERANCE = 1e-5;

static int n;
static float *x, *y;

static void setup(Job *job)
{
    n = job_size(job, 6000000, 1000);
    x = job_buffer(job, ROLE_INPUT, n, sizeof *x);
    y = job_buffer(job, ROLE_INOUT, n, sizeof *y);
    rng_fill_floats(x, n, 0.5f, 1);
    rng_fill_floats(y, n, -1, 1);
    for (int i = 0; i < LAUNCHES; i++)
        JOB_LAUNCH(job, "saxpy", grid_1d(n, 256), arg_mem(x), arg_mem(y), arg_float(SCALE), arg_int(n));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, y);
    for (int i = 0; i < n; i++)
        check_close(check, i, got[i], (double)LAUNCHES * SCALE * x[i] + y[i], TOLERANCE);
}

const Workload workload_saxpy = {.name = "saxpy", .setup = setup, .verify = verify};
