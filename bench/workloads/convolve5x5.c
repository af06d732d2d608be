// 2D convolution with clamped borders.
#include "workload.h"

enum {
    RADIUS = 2,
    SIDE = 2 * RADIUS + 1,
    SAMPLES = 65536
};
static const double TOLERANCE = 2e-5;

static int width, height;
static float *in, *out, *weights;

static void setup(Job *job)
{
    width = job_size(job, 1920, 50);
    height = job_size(job, 1080, 37);
    in = job_buffer(job, ROLE_INPUT, width * height, sizeof *in);
    out = job_buffer(job, ROLE_OUTPUT, width * height, sizeof *out);
    weights = job_buffer(job, ROLE_INPUT, SIDE * SIDE, sizeof *weights);
    rng_fill_floats(in, width * height, 0, 1);
    rng_fill_floats(weights, SIDE * SIDE, -1, 1);
    JOB_LAUNCH(job, "convolve5x5", grid_2d(width, height, 16, 16), arg_mem(in), arg_mem(out),
               arg_mem(weights), arg_int(width), arg_int(height));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, out);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at = check_sample_index(sample, width * height);
        double want = 0;
        for (int tap = 0; tap < SIDE * SIDE; tap++) {
            int x = clamp_int(at % width + tap % SIDE - RADIUS, 0, width - 1);
            int y = clamp_int(at / width + tap / SIDE - RADIUS, 0, height - 1);
            want += (double)in[y * width + x] * weights[tap];
        }
        check_close(check, at, got[at], want, TOLERANCE);
    }
}

const Workload workload_convolve5x5 = {.name = "convolve5x5", .setup = setup, .verify = verify};
