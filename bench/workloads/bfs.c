// Breadth-first search of a random graph from vertex 0, one launch per level.
#include "workload.h"

enum {
    MAX_DEGREE = 12,
    UNREACHED = -1
};

static int n;
static int *edge_start, *targets, *levels;
static uint8_t *frontiers[2];
static int *want;

// Fills `want` and returns the deepest level.
static int search_on_host(void)
{
    int *queue = allocate((size_t)n * sizeof *queue);
    int tail = 1;
    for (int head = 0; head < tail; head++) {
        int v = queue[head];
        for (int e = edge_start[v]; e < edge_start[v + 1]; e++) {
            if (want[targets[e]] != UNREACHED)
                continue;
            want[targets[e]] = want[v] + 1;
            queue[tail++] = targets[e];
        }
    }
    int deepest = want[queue[tail - 1]];
    free(queue);
    return deepest;
}

static void setup(Job *job)
{
    n = job_size(job, 160000, 1000);
    edge_start = job_buffer(job, ROLE_INPUT, n + 1, sizeof *edge_start);
    for (int v = 0; v < n; v++)
        edge_start[v + 1] = edge_start[v] + 1 + rng_below(MAX_DEGREE);
    targets = job_buffer(job, ROLE_INPUT, edge_start[n], sizeof *targets);
    for (int e = 0; e < edge_start[n]; e++)
        targets[e] = rng_below(n);
    levels = job_buffer(job, ROLE_INOUT, n, sizeof *levels);
    for (int v = 1; v < n; v++)
        levels[v] = UNREACHED;
    for (int i = 0; i < 2; i++)
        frontiers[i] = job_buffer(job, ROLE_INOUT, n, sizeof(uint8_t));
    frontiers[0][0] = 1;

    size_t bytes = (size_t)n * sizeof *want;
    free(want);
    want = memcpy(allocate(bytes), levels, bytes);
    int deepest = search_on_host();
    for (int level = 0; level <= deepest; level++)
        JOB_LAUNCH(job, "bfs_step", grid_1d(n, 256), arg_mem(edge_start), arg_mem(targets), arg_mem(levels),
                   arg_mem(frontiers[level % 2]), arg_mem(frontiers[1 - level % 2]), arg_int(level),
                   arg_int(n));
}

static void verify(const Job *job, Check *check)
{
    const int *got = job_result(job, levels);
    const uint8_t *even = job_result(job, frontiers[0]), *odd = job_result(job, frontiers[1]);
    for (int v = 0; v < n; v++) {
        check_exact(check, v, got[v], want[v]);
        check_exact(check, v, even[v] | odd[v], 0); // every frontier vertex was expanded
    }
}

const Workload workload_bfs = {.name = "bfs", .setup = setup, .verify = verify};
