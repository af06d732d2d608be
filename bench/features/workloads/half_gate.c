// Gated activation and residual sum in half precision.
#include "halves.h"

enum {
    SAMPLES = 65536
};
// A few roundings to 11 bits, of numbers up to 5.
static const double TOLERANCE = 0.015;

static int count;
static cl_half *gate, *value, *residual, *out;

static void setup(Job *job)
{
    count = job_size(job, 1 << 22, 1000);
    gate = random_halves(job, count, 4);
    value = random_halves(job, count, 1);
    residual = random_halves(job, count, 1);
    out = job_buffer(job, ROLE_OUTPUT, count, sizeof *out);
    JOB_LAUNCH(job, "half_gate", grid_1d(count, 256), arg_mem(gate), arg_mem(value), arg_mem(residual),
               arg_mem(out), arg_int(count));
}

static void verify(const Job *job, Check *check)
{
    const cl_half *got = job_result(job, out);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at = check_sample_index(sample, count);
        double g = from_half(gate[at]);
        double want = g / (1 + exp(-g)) * from_half(value[at]) + from_half(residual[at]);
        check_close(check, at, from_half(got[at]), want, TOLERANCE);
    }
}

const Workload workload_half_gate = {.name = "half_gate", .setup = setup, .verify = verify};
