// Matrix product through 16x16 local-memory tiles.
#include "sgemm.h"

static void setup(Job *job)
{
    setup_product(job, "sgemm_tiled", 400, 400, 320);
}

const Workload workload_sgemm_tiled = {.name = "sgemm_tiled", .setup = setup, .verify = verify};
