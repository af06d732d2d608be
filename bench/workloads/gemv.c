// Two chained matrix-vector products, as in power iteration.
#include "workload.h"

static const double TOLERANCE = 1e-4;

static int n;
static float *a, *x, *y, *z;

static void setup(Job *job)
{
    n = job_size(job, 3500, 100);
    a = job_buffer(job, ROLE_INPUT, n * n, sizeof *a);
    x = job_buffer(job, ROLE_INPUT, n, sizeof *x);
    y = job_buffer(job, ROLE_OUTPUT, n, sizeof *y);
    z = job_buffer(job, ROLE_OUTPUT, n, sizeof *z);
    float bound = sqrtf(3.0f / (float)n); // keeps the vector's length about constant
    rng_fill_floats(a, n * n, -bound, bound);
    rng_fill_floats(x, n, -1, 1);
    JOB_LAUNCH(job, "gemv", grid_1d(n, 64), arg_mem(a), arg_mem(x), arg_mem(y), arg_int(n), arg_int(n));
    JOB_LAUNCH(job, "gemv", grid_1d(n, 64), arg_mem(a), arg_mem(y), arg_mem(z), arg_int(n), arg_int(n));
}

static void verify(const Job *job, Check *check)
{
    const float *got_y = job_result(job, y), *got_z = job_result(job, z);
    for (int row = 0; row < n; row++) {
        double want_y = 0, want_z = 0;
        for (int j = 0; j < n; j++) {
            want_y += (double)a[row * n + j] * x[j];
            want_z += (double)a[row * n + j] * got_y[j];
        }
        check_close(check, row, got_y[row], want_y, TOLERANCE);
        check_close(check, row, got_z[row], want_z, TOLERANCE);
    }
}

const Workload workload_gemv = {.name = "gemv", .setup = setup, .verify = verify};
