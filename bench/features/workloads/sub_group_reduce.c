// A sum for each work-group, made with sub-group reductions.
#include "workload.h"

enum {
    GROUP = 256
};
static const double RELATIVE_TOLERANCE = 4e-6;

static int n;
static float *in, *sums;

static void setup(Job *job)
{
    n = job_size(job, 8000000, 1000);
    in = job_buffer(job, ROLE_INPUT, n, sizeof(float));
    sums = job_buffer(job, ROLE_OUTPUT, divide_up(n, GROUP), sizeof(float));
    rng_fill_floats(in, n, 0.1f, 1);
    JOB_LAUNCH(job, "sub_group_reduce", grid_1d(n, GROUP), arg_mem(in), arg_mem(sums),
               arg_local(GROUP * sizeof(float)), arg_int(n));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, sums);
    double want = 0;
    for (int i = 0; i < n; i++) {
        want += in[i];
        if (i % GROUP == GROUP - 1 || i == n - 1) {
            check_close(check, i / GROUP, got[i / GROUP], want, RELATIVE_TOLERANCE * want);
            want = 0;
        }
    }
}

const Workload workload_sub_group_reduce = {.name = "sub_group_reduce", .setup = setup, .verify = verify};
