// All shortest paths of a dense graph, one launch per node.
#include "workload.h"

static int nodes;
static uint32_t *distance, *via;

static void setup(Job *job)
{
    nodes = job_size(job, 300, 37);
    distance = job_buffer(job, ROLE_INOUT, nodes * nodes, sizeof *distance);
    via = job_buffer(job, ROLE_INOUT, nodes * nodes, sizeof *via);
    for (int i = 0; i < nodes * nodes; i++) {
        distance[i] = i / nodes == i % nodes ? 0 : (uint32_t)rng_below(1000) + 1;
        via[i] = (uint32_t)(i / nodes);
    }
    for (int k = 0; k < nodes; k++)
        JOB_LAUNCH(job, "floyd_warshall_step", grid_2d(nodes, nodes, 16, 16), arg_mem(distance), arg_mem(via),
                   arg_int(nodes), arg_int(k));
}

static void verify(const Job *job, Check *check)
{
    size_t bytes = (size_t)nodes * (size_t)nodes * sizeof *distance;
    uint32_t *want = memcpy(allocate(bytes), distance, bytes);
    uint32_t *want_via = memcpy(allocate(bytes), via, bytes);
    for (int k = 0; k < nodes; k++)
        for (int from = 0; from < nodes; from++)
            for (int to = 0; to < nodes; to++) {
                uint32_t detour = want[from * nodes + k] + want[k * nodes + to];
                if (detour < want[from * nodes + to]) {
                    want[from * nodes + to] = detour;
                    want_via[from * nodes + to] = (uint32_t)k;
                }
            }
    const uint32_t *got = job_result(job, distance), *got_via = job_result(job, via);
    for (int i = 0; i < nodes * nodes; i++) {
        check_exact(check, i, got[i], want[i]);
        check_exact(check, i, got_via[i], want_via[i]);
    }
    free(want_via);
    free(want);
}

const Workload workload_floyd_warshall = {.name = "floyd_warshall", .setup = setup, .verify = verify};
