// Dot product of float4 arrays: a grid-stride loop and a local tree.
#include "workload.h"

enum {
    GROUP = 256
};
static const double TOLERANCE = 2e-3;

static int n, groups;
static cl_float4 *a, *b;
static float *partial;

static void setup(Job *job)
{
    n = job_size(job, 2500000, 5000);
    groups = job_size(job, 240, 3);
    a = job_buffer(job, ROLE_INPUT, n, sizeof *a);
    b = job_buffer(job, ROLE_INPUT, n, sizeof *b);
    partial = job_buffer(job, ROLE_OUTPUT, groups, sizeof *partial);
    for (int i = 0; i < n; i++) {
        rng_fill_floats(a[i].s, 4, -1, 1);
        rng_fill_floats(b[i].s, 4, -1, 1);
    }
    JOB_LAUNCH(job, "dot_product", grid_1d(groups * GROUP, GROUP), arg_mem(a), arg_mem(b), arg_mem(partial),
               arg_local(GROUP * sizeof *partial), arg_int(n));
}

static void verify(const Job *job, Check *check)
{
    double *want = allocate((size_t)groups * sizeof *want);
    for (int i = 0; i < n; i++)
        for (int part = 0; part < 4; part++)
            want[i / GROUP % groups] += (double)a[i].s[part] * b[i].s[part];
    const float *got = job_result(job, partial);
    for (int group = 0; group < groups; group++)
        check_close(check, group, got[group], want[group], TOLERANCE);
    free(want);
}

const Workload workload_dot_product = {.name = "dot_product", .setup = setup, .verify = verify};
