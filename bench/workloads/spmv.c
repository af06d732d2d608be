// Sparse matrix-vector product with ragged rows: most are short, one in 32 is long.
#include "workload.h"

enum {
    BAND = 8192
};
static const double TOLERANCE = 2e-4;

static int rows;
static int *row_start, *columns;
static float *values, *x, *y;

static void setup(Job *job)
{
    rows = job_size(job, 400000, 300);
    row_start = job_buffer(job, ROLE_INPUT, rows + 1, sizeof *row_start);
    for (int row = 0; row < rows; row++)
        row_start[row + 1] = row_start[row] + rng_below(rng_below(32) == 0 ? 256 : 24);
    int entries = row_start[rows];
    columns = job_buffer(job, ROLE_INPUT, entries, sizeof *columns);
    values = job_buffer(job, ROLE_INPUT, entries, sizeof *values);
    x = job_buffer(job, ROLE_INPUT, rows, sizeof *x);
    y = job_buffer(job, ROLE_OUTPUT, rows, sizeof *y);
    for (int row = 0; row < rows; row++)
        for (int j = row_start[row]; j < row_start[row + 1]; j++)
            columns[j] = (row + rng_below(BAND)) % rows;
    rng_fill_floats(values, entries, -1, 1);
    rng_fill_floats(x, rows, -1, 1);
    JOB_LAUNCH(job, "spmv", grid_1d(rows, 128), arg_mem(row_start), arg_mem(columns), arg_mem(values),
               arg_mem(x), arg_mem(y), arg_int(rows));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, y);
    for (int row = 0; row < rows; row++) {
        double want = 0;
        for (int j = row_start[row]; j < row_start[row + 1]; j++)
            want += (double)values[j] * x[columns[j]];
        check_close(check, row, got[row], want, TOLERANCE);
    }
}

const Workload workload_spmv = {.name = "spmv", .setup = setup, .verify = verify};
