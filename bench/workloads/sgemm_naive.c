// Matrix product straight from global memory.
#include "sgemm.h"

static void setup(Job *job)
{
    setup_product(job, "sgemm_naive", 390, 410, 384);
}

const Workload workload_sgemm_naive = {.name = "sgemm_naive", .setup = setup, .verify = verify};
