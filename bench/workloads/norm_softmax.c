// Row kernels from neural networks: layer normalisation followed by softmax.
#include "workload.h"

enum {
    GROUP = 64,
    SAMPLE_ROWS = 256
};
static const float EPSILON = 1e-5f;
static const double NORM_TOLERANCE = 1e-5, SOFTMAX_RELATIVE_TOLERANCE = 1e-5;

static int rows, cols;
static float *in, *gain, *bias, *normalised, *probabilities;

static void setup(Job *job)
{
    rows = job_size(job, 2048, 5);
    cols = job_size(job, 1000, 100);
    in = job_buffer(job, ROLE_INPUT, rows * cols, sizeof *in);
    gain = job_buffer(job, ROLE_INPUT, cols, sizeof *gain);
    bias = job_buffer(job, ROLE_INPUT, cols, sizeof *bias);
    normalised = job_buffer(job, ROLE_OUTPUT, rows * cols, sizeof *normalised);
    probabilities = job_buffer(job, ROLE_OUTPUT, rows * cols, sizeof *probabilities);
    rng_fill_floats(in, rows * cols, -3, 5);
    rng_fill_floats(gain, cols, 0.5f, 2);
    rng_fill_floats(bias, cols, -1, 1);
    Grid grid = grid_1d(rows * GROUP, GROUP);
    JOB_LAUNCH(job, "layer_norm", grid, arg_mem(in), arg_mem(normalised), arg_mem(gain), arg_mem(bias),
               arg_float(EPSILON), arg_int(cols));
    JOB_LAUNCH(job, "softmax", grid, arg_mem(normalised), arg_mem(probabilities), arg_int(cols));
}

static void verify_norm(Check *check, const float *got, int base)
{
    double mean = 0, variance = 0;
    for (int j = 0; j < cols; j++)
        mean += (double)in[base + j] / cols;
    for (int j = 0; j < cols; j++)
        variance += (in[base + j] - mean) * (in[base + j] - mean) / cols;
    for (int j = 0; j < cols; j++) {
        double want = (in[base + j] - mean) / sqrt(variance + EPSILON) * gain[j] + bias[j];
        check_close(check, base + j, got[base + j], want, NORM_TOLERANCE);
    }
}

static void verify_softmax(Check *check, const float *logits, const float *got, int base)
{
    double sum = 0;
    for (int j = 0; j < cols; j++)
        sum += exp((double)logits[base + j]);
    for (int j = 0; j < cols; j++) {
        double want = exp((double)logits[base + j]) / sum;
        check_close(check, base + j, got[base + j], want, SOFTMAX_RELATIVE_TOLERANCE * want);
    }
}

static void verify(const Job *job, Check *check)
{
    const float *logits = job_result(job, normalised);
    for (int sample = 0; sample < SAMPLE_ROWS; sample++) {
        int base = check_sample_index(sample, rows) * cols;
        verify_norm(check, logits, base);
        verify_softmax(check, logits, job_result(job, probabilities), base);
    }
}

const Workload workload_norm_softmax = {.name = "norm_softmax", .setup = setup, .verify = verify};
