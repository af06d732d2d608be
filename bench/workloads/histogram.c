// Histogram with local and global atomics and a grid-stride loop.
#include "workload.h"

enum {
    BINS = 256,
    BYTES_PER_ITEM = 64
};

static int n;
static uint8_t *data;
static uint32_t *bins;

static void setup(Job *job)
{
    n = job_size(job, 8000000, 30000);
    data = job_buffer(job, ROLE_INPUT, n, sizeof *data);
    bins = job_buffer(job, ROLE_INOUT, BINS, sizeof *bins);
    for (int i = 0; i < n; i++)
        data[i] = (uint8_t)((rng_below(BINS) + rng_below(BINS)) / 2);
    JOB_LAUNCH(job, "histogram", grid_1d(n / BYTES_PER_ITEM, 256), arg_mem(data), arg_mem(bins), arg_int(n));
}

static void verify(const Job *job, Check *check)
{
    uint32_t want[BINS] = {0};
    for (int i = 0; i < n; i++)
        want[data[i]]++;
    const uint32_t *got = job_result(job, bins);
    for (int bin = 0; bin < BINS; bin++)
        check_exact(check, bin, got[bin], want[bin]);
}

const Workload workload_histogram = {.name = "histogram", .setup = setup, .verify = verify};
