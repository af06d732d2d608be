// Sparse matrix-vector product with one work-group for each row.
#include "workload.h"

enum {
    GROUP = 64,
    LONGEST_ROW = 400,
    SAMPLES = 4096
};
static const double TOLERANCE = 2e-4;

static int order;
static int *offsets, *indices;
static float *entries, *x, *y;

static void setup(Job *job)
{
    order = job_size(job, 25000, 90);
    x = job_buffer(job, ROLE_INPUT, order, sizeof *x);
    rng_fill_floats(x, order, -1, 1);
    y = job_buffer(job, ROLE_OUTPUT, order, sizeof *y);
    offsets = job_buffer(job, ROLE_INPUT, order + 1, sizeof *offsets);
    int filled = 0;
    for (int row = 1; row <= order; row++) {
        filled += rng_below(LONGEST_ROW + 1);
        offsets[row] = filled;
    }
    indices = job_buffer(job, ROLE_INPUT, filled, sizeof *indices);
    entries = job_buffer(job, ROLE_INPUT, filled, sizeof *entries);
    for (int j = 0; j < filled; j++) {
        indices[j] = rng_below(order);
        entries[j] = rng_float(-1, 1);
    }
    JOB_LAUNCH(job, "spmv_group", grid_1d(order * GROUP, GROUP), arg_mem(offsets), arg_mem(indices),
               arg_mem(entries), arg_mem(x), arg_mem(y), arg_int(order));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, y);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int row = check_sample_index(sample, order);
        double want = 0;
        for (int j = offsets[row]; j < offsets[row + 1]; j++)
            want += (double)entries[j] * x[indices[j]];
        check_close(check, row, got[row], want, TOLERANCE);
    }
}

const Workload workload_spmv_group = {.name = "spmv_group", .setup = setup, .verify = verify};
