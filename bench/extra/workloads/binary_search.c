// Binary search of sorted keys; half of the queries are absent.
#include "workload.h"

enum {
    SPACING = 2 // key i lies in [i * SPACING, (i + 1) * SPACING), which gives the reference its answer
};

static int query_count;
static uint32_t *keys, *queries;
static int *positions;

static void setup(Job *job)
{
    int key_count = job_size(job, 500000, 1000);
    query_count = job_size(job, 300000, 700);
    keys = job_buffer(job, ROLE_INPUT, key_count, sizeof *keys);
    queries = job_buffer(job, ROLE_INPUT, query_count, sizeof *queries);
    positions = job_buffer(job, ROLE_OUTPUT, query_count, sizeof *positions);
    for (int i = 0; i < key_count; i++)
        keys[i] = (uint32_t)(i * SPACING + rng_below(SPACING));
    for (int i = 0; i < query_count; i++)
        queries[i] = (uint32_t)rng_below(key_count * SPACING);
    JOB_LAUNCH(job, "binary_search", grid_1d(query_count, 256), arg_mem(keys), arg_mem(queries),
               arg_mem(positions), arg_int(key_count), arg_int(query_count));
}

static void verify(const Job *job, Check *check)
{
    const int *got = job_result(job, positions);
    for (int i = 0; i < query_count; i++) {
        int slot = (int)(queries[i] / SPACING);
        check_exact(check, i, got[i], keys[slot] == queries[i] ? slot : -1);
    }
}

const Workload workload_binary_search = {.name = "binary_search", .setup = setup, .verify = verify};
