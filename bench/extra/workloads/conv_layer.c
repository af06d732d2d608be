// Direct 3x3 convolution layer of a neural network.
#include "workload.h"

enum {
    SIZE = 3,
    SAMPLES = 4096
};
static const double TOLERANCE = 2e-4;

static int side, channels, filters;
static float *in, *weights, *bias, *out;

static void setup(Job *job)
{
    side = job_size(job, 56, 19);
    channels = job_size(job, 32, 5);
    filters = job_size(job, 32, 3);
    int input_count = channels * side * side, weight_count = filters * channels * SIZE * SIZE;
    in = job_buffer(job, ROLE_INPUT, input_count, sizeof *in);
    weights = job_buffer(job, ROLE_INPUT, weight_count, sizeof *weights);
    bias = job_buffer(job, ROLE_INPUT, filters, sizeof *bias);
    out = job_buffer(job, ROLE_OUTPUT, filters * side * side, sizeof *out);
    rng_fill_floats(in, input_count, -1, 1);
    rng_fill_floats(weights, weight_count, -1, 1);
    rng_fill_floats(bias, filters, -1, 1);
    JOB_LAUNCH(job, "conv_layer", grid_3d(side, side, filters, 8, 8, 1), arg_mem(in), arg_mem(weights),
               arg_mem(bias), arg_mem(out), arg_int(side), arg_int(side), arg_int(channels), arg_int(filters),
               arg_int(SIZE));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, out);
    int taps = channels * SIZE * SIZE;
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at = check_sample_index(sample, filters * side * side), filter = at / side / side;
        double want = bias[filter];
        for (int tap = 0; tap < taps; tap++) {
            int x = at % side + tap % SIZE - SIZE / 2, y = at / side % side + tap / SIZE % SIZE - SIZE / 2;
            if (x >= 0 && x < side && y >= 0 && y < side)
                want += (double)weights[filter * taps + tap] * in[(tap / SIZE / SIZE * side + y) * side + x];
        }
        check_close(check, at, got[at], fmax(want, 0), TOLERANCE);
    }
}

const Workload workload_conv_layer = {.name = "conv_layer", .setup = setup, .verify = verify};
