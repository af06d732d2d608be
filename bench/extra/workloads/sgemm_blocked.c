// Matrix product with local tiles and 4x4 private accumulators.
#include "workload.h"

enum {
    THREADS = 16,
    WORK = 4,
    SAMPLED_ROWS = 24
};
static const double TOLERANCE = 5e-4;

static int rows, cols, depth;
static float *left, *right, *product;

static void setup(Job *job)
{
    rows = job_size(job, 500, 70);
    cols = job_size(job, 500, 83);
    depth = job_size(job, 500, 37);
    left = job_buffer(job, ROLE_INPUT, rows * depth, sizeof *left);
    rng_fill_floats(left, rows * depth, -1, 1);
    right = job_buffer(job, ROLE_INPUT, depth * cols, sizeof *right);
    rng_fill_floats(right, depth * cols, -1, 1);
    product = job_buffer(job, ROLE_OUTPUT, rows * cols, sizeof *product);
    Grid grid = grid_2d(divide_up(cols, WORK), divide_up(rows, WORK), THREADS, THREADS);
    JOB_LAUNCH(job, "sgemm_blocked", grid, arg_mem(left), arg_mem(right), arg_mem(product), arg_int(rows),
               arg_int(cols), arg_int(depth));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, product);
    for (int sample = 0; sample < SAMPLED_ROWS; sample++) {
        int row = check_sample_index(sample, rows);
        for (int col = 0; col < cols; col++) {
            double want = 0;
            for (int i = 0; i < depth; i++)
                want += (double)left[row * depth + i] * right[i * cols + col];
            check_close(check, row * cols + col, got[row * cols + col], want, TOLERANCE);
        }
    }
}

const Workload workload_sgemm_blocked = {.name = "sgemm_blocked", .setup = setup, .verify = verify};
