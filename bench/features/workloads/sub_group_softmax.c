// Softmax with a sub-group for each row.
#include "workload.h"

enum {
    GROUP = 128,
    ROWS_PER_GROUP = 32,
    COLUMNS = 100
};
static const double RELATIVE_TOLERANCE = 1e-5;

static int rows;
static float *in, *out;

static void setup(Job *job)
{
    rows = job_size(job, 40000, 50);
    in = job_buffer(job, ROLE_INPUT, rows * COLUMNS, sizeof(float));
    out = job_buffer(job, ROLE_OUTPUT, rows * COLUMNS, sizeof(float));
    rng_fill_floats(in, rows * COLUMNS, -4, 4);
    JOB_LAUNCH(job, "sub_group_softmax", grid_1d(divide_up(rows, ROWS_PER_GROUP) * GROUP, GROUP), arg_mem(in),
               arg_mem(out), arg_int(rows), arg_int(COLUMNS), arg_int(ROWS_PER_GROUP));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, out);
    for (int first = 0; first < rows * COLUMNS; first += COLUMNS) {
        double sum = 0;
        for (int i = first; i < first + COLUMNS; i++)
            sum += exp((double)in[i]);
        for (int i = first; i < first + COLUMNS; i++) {
            double want = exp((double)in[i]) / sum;
            check_close(check, i, got[i], want, RELATIVE_TOLERANCE * want);
        }
    }
}

const Workload workload_sub_group_softmax = {.name = "sub_group_softmax", .setup = setup, .verify = verify};
