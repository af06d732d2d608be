// More contiguous streams than a prefetcher follows, a power of two apart, so that they evict each other.
#include "workload.h"

enum {
    COLUMNS = 96,
    PRICES = 12,
    CHECKS = 1024
};
static const float FEE = 0.25f;
static const double TOLERANCE = 1e-5;

static int rows;
static float *amounts, *prices, *costs;

static void setup(Job *job)
{
    rows = job_size(job, 65536, 256);
    amounts = job_buffer(job, ROLE_INPUT, COLUMNS * rows, sizeof(float));
    prices = job_buffer(job, ROLE_INPUT, PRICES * rows, sizeof(float));
    costs = job_buffer(job, ROLE_OUTPUT, COLUMNS * rows, sizeof(float));
    rng_fill_floats(amounts, COLUMNS * rows, 0, 1);
    rng_fill_floats(prices, PRICES * rows, 0.5f, 1);
    JOB_LAUNCH(job, "many_columns", grid_1d(rows, 128), arg_mem(amounts), arg_mem(prices), arg_mem(costs),
               arg_float(FEE), arg_int(rows));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, costs);
    for (int n = 0; n < CHECKS; n++) {
        int i = check_sample_index(n, rows);
        for (int c = 0; c < COLUMNS; c++) {
            double want = (double)amounts[c * rows + i] * prices[c % 7 * rows + i] /
                          (prices[(7 + c % 5) * rows + i] + FEE);
            check_close(check, c * rows + i, got[c * rows + i], want, TOLERANCE);
        }
    }
}

const Workload workload_many_columns = {.name = "many_columns", .setup = setup, .verify = verify};
