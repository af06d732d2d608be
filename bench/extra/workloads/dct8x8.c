// 8x8 block DCT in private arrays.
#include "workload.h"

enum {
    BLOCK = 8,
    SAMPLES = 8192
};
static const double TOLERANCE = 1e-3;

static int width, height;
static float *in, *out, *basis;

static void setup(Job *job)
{
    width = job_size(job, 480, 19) * BLOCK;
    height = job_size(job, 270, 9) * BLOCK;
    in = job_buffer(job, ROLE_INPUT, width * height, sizeof *in);
    out = job_buffer(job, ROLE_OUTPUT, width * height, sizeof *out);
    basis = job_buffer(job, ROLE_INPUT, BLOCK * BLOCK, sizeof *basis);
    rng_fill_floats(in, width * height, -128, 128);
    for (int k = 0; k < BLOCK; k++)
        for (int i = 0; i < BLOCK; i++)
            basis[k * BLOCK + i] =
                (float)(sqrt((k ? 2.0 : 1.0) / BLOCK) * cos(CL_M_PI * k * (i + 0.5) / BLOCK));
    JOB_LAUNCH(job, "dct8x8", grid_2d(width / BLOCK, height / BLOCK, 8, 8), arg_mem(in), arg_mem(out),
               arg_mem(basis), arg_int(width), arg_int(height));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, out);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at = check_sample_index(sample, width * height);
        int u = at % BLOCK, v = at / width % BLOCK, corner = at - v * width - u;
        double want = 0;
        for (int y = 0; y < BLOCK; y++)
            for (int x = 0; x < BLOCK; x++)
                want += (double)basis[v * BLOCK + y] * basis[u * BLOCK + x] * in[corner + y * width + x];
        check_close(check, at, got[at], want, TOLERANCE);
    }
}

const Workload workload_dct8x8 = {.name = "dct8x8", .setup = setup, .verify = verify};
