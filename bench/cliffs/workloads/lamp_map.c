// An unrolled loop with a uniform skip and a cheap divergent test, in groups one vector wide.
#include "workload.h"

enum {
    SLOTS = 8,
    CHECKS = 256
};
static const float REACH_SQUARED = 0.5f;
static const double TOLERANCE = 1e-4;

static int width, cluster_count;
static cl_float4 *lamps;
static float *light;

static void setup(Job *job)
{
    width = job_size(job, 128, 16);
    cluster_count = job_size(job, 400, 10);
    lamps = job_buffer(job, ROLE_INPUT, cluster_count * SLOTS, sizeof *lamps);
    light = job_buffer(job, ROLE_OUTPUT, width * width, sizeof *light);
    for (int cluster = 0; cluster < cluster_count; cluster++)
        rng_fill_floats(lamps[cluster * SLOTS].s, 4 * (2 + rng_below(SLOTS - 1)), 0.05f, 1);
    JOB_LAUNCH(job, "lamp_map", grid_2d(width, width, 8, 16), arg_mem(lamps), arg_mem(light),
               arg_float(REACH_SQUARED), arg_int(cluster_count), arg_int(width));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, light);
    for (int n = 0; n < CHECKS; n++) {
        int i = check_sample_index(n, width * width);
        size_t row = i / width;
        double x = (double)(i % width) / width, y = (double)row / width, want = 0;
        for (int j = 0; j < cluster_count * SLOTS; j++) {
            const float *s = lamps[j].s;
            double squared = pow(s[0] - x, 2) + pow(s[1] - y, 2) + pow(s[2], 2);
            if (s[3] != 0 && squared < REACH_SQUARED)
                want += s[3] / sqrt(squared) * pow(REACH_SQUARED - squared, 2);
        }
        check_close(check, i, got[i], want, TOLERANCE * (want + 1));
    }
}

const Workload workload_lamp_map = {.name = "lamp_map", .setup = setup, .verify = verify};
