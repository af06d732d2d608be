// Dynamic programming over the rows of a grid, with barriers in a loop.
#include "workload.h"

enum {
    GROUP = 256,
    STEPS = 16
};

static int rows, cols;
static int *weight, *cost;

static void setup(Job *job)
{
    int launches = job_size(job, 6, 2); // even, so that the result ends in cost
    rows = launches * STEPS;
    cols = job_size(job, 60000, 500);
    weight = job_buffer(job, ROLE_INPUT, rows * cols, sizeof *weight);
    cost = job_buffer(job, ROLE_INOUT, cols, sizeof *cost);
    int *costs[] = {cost, job_buffer(job, ROLE_OUTPUT, cols, sizeof *cost)};
    for (int i = 0; i < rows * cols; i++)
        weight[i] = rng_below(100);
    for (int x = 0; x < cols; x++)
        cost[x] = rng_below(100);
    Grid grid = grid_1d(divide_up(cols, GROUP - 2 * STEPS) * GROUP, GROUP);
    for (int i = 0; i < launches; i++)
        JOB_LAUNCH(job, "path_cost", grid, arg_mem(weight), arg_mem(costs[i % 2]), arg_mem(costs[1 - i % 2]),
                   arg_local(GROUP * sizeof *cost), arg_int(cols), arg_int(i * STEPS), arg_int(STEPS));
}

static void verify(const Job *job, Check *check)
{
    size_t bytes = (size_t)cols * sizeof *cost;
    int *want = memcpy(allocate(bytes), cost, bytes);
    for (int row = 0; row < rows; row++) {
        int left = want[0];
        for (int x = 0; x < cols; x++) {
            int best = left < want[x] ? left : want[x];
            if (x + 1 < cols && want[x + 1] < best)
                best = want[x + 1];
            left = want[x];
            want[x] = best + weight[row * cols + x];
        }
    }
    const int *got = job_result(job, cost);
    for (int x = 0; x < cols; x++)
        check_exact(check, x, got[x], want[x]);
    free(want);
}

const Workload workload_path_cost = {.name = "path_cost", .setup = setup, .verify = verify};
