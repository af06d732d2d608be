// Double-precision Monte Carlo paths from a counter-based generator.
#include "workload.h"

enum {
    STEPS = 32,
    SEED = 20240607,
    SAMPLES = 2048
};
static const double SPOT = 100, DRIFT = 0.0005, DIFFUSION = 0.04;
static const double TOLERANCE = 1e-10; // prices are about 100

static int paths;
static double *averages;

static void setup(Job *job)
{
    paths = job_size(job, 20000, 100);
    averages = job_buffer(job, ROLE_OUTPUT, paths, sizeof *averages);
    JOB_LAUNCH(job, "monte_carlo", grid_1d(paths, 64), arg_mem(averages), arg_double(SPOT), arg_double(DRIFT),
               arg_double(DIFFUSION), arg_int(SEED), arg_int(STEPS), arg_int(paths));
}

static double random_normal(uint32_t x, uint32_t y)
{
    uint32_t key = SEED;
    for (int i = 0; i < 10; i++, key += 0x9E3779B9u) {
        uint64_t product = (uint64_t)x * 0xD256D193u;
        x = (uint32_t)(product >> 32) ^ key ^ y;
        y = (uint32_t)product;
    }
    return sqrt(-2 * log((x + 0.5) * 0x1p-32)) * cos(2 * M_PI * (y + 0.5) * 0x1p-32);
}

static void verify(const Job *job, Check *check)
{
    const double *got = job_result(job, averages);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int path = check_sample_index(sample, paths);
        double price = SPOT, sum = 0;
        for (uint32_t t = 0; t < STEPS; t++) {
            price *= exp(DRIFT + DIFFUSION * random_normal((uint32_t)path, t));
            sum += price;
        }
        check_close(check, path, got[path], sum / STEPS, TOLERANCE);
    }
}

const Workload workload_monte_carlo = {.name = "monte_carlo", .setup = setup, .verify = verify};
