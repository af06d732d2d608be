// Transposed matrix-vector product with size_t indices.
#include "workload.h"

static const float ALPHA = 1.5f, BETA = 0.5f;
static const double TOLERANCE = 2e-3;

static int rows, cols;
static float *matrix, *x, *y;

static void setup(Job *job)
{
    rows = job_size(job, 3000, 57);
    cols = job_size(job, 4000, 150);
    matrix = job_buffer(job, ROLE_INPUT, rows * cols, sizeof *matrix);
    x = job_buffer(job, ROLE_INPUT, rows, sizeof *x);
    y = job_buffer(job, ROLE_INOUT, cols, sizeof *y);
    rng_fill_floats(matrix, rows * cols, -1, 1);
    rng_fill_floats(x, rows, -1, 1);
    rng_fill_floats(y, cols, -1, 1);
    JOB_LAUNCH(job, "gemv_transposed", grid_1d(cols, 64), arg_mem(matrix), arg_mem(x), arg_mem(y),
               arg_float(ALPHA), arg_float(BETA), arg_int(rows), arg_int(cols));
}

static void verify(const Job *job, Check *check)
{
    double *sums = allocate((size_t)cols * sizeof *sums);
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++)
            sums[col] += (double)matrix[row * cols + col] * x[row];
    const float *got = job_result(job, y);
    for (int col = 0; col < cols; col++)
        check_close(check, col, got[col], ALPHA * sums[col] + BETA * y[col], TOLERANCE);
    free(sums);
}

const Workload workload_gemv_transposed = {.name = "gemv_transposed", .setup = setup, .verify = verify};
