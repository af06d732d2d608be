// Private arrays under an index that differs between work-items, in a ragged loop.
#include "workload.h"

enum {
    DEPTH = 7,
    NODES = 24,
    GROUP = 64,
    CHECKS = 128
};

static int count;
static cl_uint *closed, *ways, *digests;

static void setup(Job *job)
{
    count = GROUP * job_size(job, 32, 1);
    closed = job_buffer(job, ROLE_INPUT, count, sizeof *closed);
    ways = job_buffer(job, ROLE_OUTPUT, count, sizeof *ways);
    digests = job_buffer(job, ROLE_OUTPUT, count, sizeof *digests);
    for (int i = 0; i < count; i++)
        for (int n = 0; n < 5; n++)
            closed[i] |= 1u << rng_below(NODES);
    JOB_LAUNCH(job, "stack_search", grid_1d(count, GROUP), arg_mem(closed), arg_mem(ways), arg_mem(digests));
}

static uint32_t search(int node, uint32_t visited, uint32_t trail, int depth, uint32_t *digest)
{
    static const int steps[] = {-7, -3, -1, 1, 3, 7};
    uint32_t found = 0;
    for (int s = 0; s < 6; s++) {
        int next = node + steps[s];
        if (next < 0 || next >= NODES || visited >> next & 1)
            continue;
        uint32_t bit = 1u << next;
        if (depth == DEPTH - 1)
            *digest += trail ^ bit;
        found += depth == DEPTH - 1 ? 1 : search(next, visited | bit, trail * 3 + bit, depth + 1, digest);
    }
    return found;
}

static void verify(const Job *job, Check *check)
{
    const cl_uint *got_ways = job_result(job, ways), *got_digests = job_result(job, digests);
    for (int n = 0; n < CHECKS; n++) {
        int i = check_sample_index(n, count);
        uint32_t start = 1u << i % NODES, digest = 0;
        check_exact(check, i, got_ways[i], search(i % NODES, closed[i] | start, start, 0, &digest));
        check_exact(check, i, got_digests[i], digest);
    }
}

const Workload workload_stack_search = {.name = "stack_search", .setup = setup, .verify = verify};
