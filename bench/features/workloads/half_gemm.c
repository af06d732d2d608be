// Matrix product and ReLU in half precision.
#include "halves.h"

enum {
    SAMPLES = 4096
};
// Each of up to 256 steps rounds a sum of about 4 to 11 bits.
static const double TOLERANCE = 0.15;

static int rows, columns, depth;
static cl_half *in, *weights, *out;

static void setup(Job *job)
{
    rows = job_size(job, 512, 21);
    columns = job_size(job, 1024, 45);
    depth = job_size(job, 256, 19);
    in = random_halves(job, rows * depth, 1);
    weights = random_halves(job, depth * columns, 1);
    out = job_buffer(job, ROLE_OUTPUT, rows * columns, sizeof *out);
    JOB_LAUNCH(job, "half_gemm", grid_2d(columns, rows, 16, 16), arg_mem(in), arg_mem(weights), arg_mem(out),
               arg_int(rows), arg_int(columns), arg_int(depth));
}

static void verify(const Job *job, Check *check)
{
    const cl_half *got = job_result(job, out);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at = check_sample_index(sample, rows * columns);
        double want = 0;
        for (int k = 0; k < depth; k++)
            want += from_half(in[at / columns * depth + k]) * from_half(weights[k * columns + at % columns]);
        check_close(check, at, from_half(got[at]), fmax(want, 0), TOLERANCE);
    }
}

const Workload workload_half_gemm = {.name = "half_gemm", .setup = setup, .verify = verify};
