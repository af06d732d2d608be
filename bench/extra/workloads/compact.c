// Stream compaction through one global atomic counter; a quarter of the values pass.
#include "workload.h"

#include <stdbool.h>

static const float THRESHOLD = 0.75f;

static int n;
static float *values;
static int *kept, *count;

static void setup(Job *job)
{
    n = job_size(job, 2500000, 3000);
    values = job_buffer(job, ROLE_INPUT, n, sizeof *values);
    kept = job_buffer(job, ROLE_INOUT, n, sizeof *kept);
    count = job_buffer(job, ROLE_INOUT, 1, sizeof *count);
    rng_fill_floats(values, n, 0, 1);
    memset(kept, -1, (size_t)n * sizeof *kept);
    JOB_LAUNCH(job, "compact", grid_1d(n, 256), arg_mem(values), arg_mem(kept), arg_mem(count),
               arg_float(THRESHOLD), arg_int(n));
}

static void verify(const Job *job, Check *check)
{
    int passing = 0;
    for (int i = 0; i < n; i++)
        passing += values[i] > THRESHOLD;
    check_exact(check, 0, *(const int *)job_result(job, count), passing);

    const int *got = job_result(job, kept);
    bool *listed = allocate((size_t)n * sizeof *listed);
    for (int slot = 0; slot < passing; slot++) {
        int i = got[slot];
        bool valid = i >= 0 && i < n && values[i] > THRESHOLD && !listed[i];
        check_exact(check, slot, valid, true);
        if (valid)
            listed[i] = true;
    }
    for (int slot = passing; slot < n; slot++)
        check_exact(check, slot, got[slot], -1);
    free(listed);
}

const Workload workload_compact = {.name = "compact", .setup = setup, .verify = verify};
