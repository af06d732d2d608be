// A whole bitonic sort, one launch per step.
#include "workload.h"

static int n;
static uint32_t *keys;

static void setup(Job *job)
{
    n = job_size(job, 1 << 17, 1 << 9);
    keys = job_buffer(job, ROLE_INOUT, n, sizeof *keys);
    rng_fill_bytes(keys, (size_t)n * sizeof *keys);
    for (int run = 2; run <= n; run *= 2)
        for (int distance = run / 2; distance > 0; distance /= 2)
            JOB_LAUNCH(job, "bitonic_step", grid_1d(n, 256), arg_mem(keys), arg_int(run), arg_int(distance),
                       arg_int(n));
}

static int compare_keys(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void verify(const Job *job, Check *check)
{
    size_t bytes = (size_t)n * sizeof *keys;
    uint32_t *want = memcpy(allocate(bytes), keys, bytes);
    qsort(want, (size_t)n, sizeof *want, compare_keys);
    const uint32_t *got = job_result(job, keys);
    for (int i = 0; i < n; i++)
        check_exact(check, i, got[i], want[i]);
    free(want);
}

const Workload workload_bitonic = {.name = "bitonic", .setup = setup, .verify = verify};
