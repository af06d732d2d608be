// Matrix transpose through local memory. Values are only moved, so they must match exactly.
#include "workload.h"

static int width, height;
static float *in, *out;

static void setup(Job *job)
{
    width = job_size(job, 2500, 50);
    height = job_size(job, 1600, 37);
    in = job_buffer(job, ROLE_INPUT, width * height, sizeof *in);
    out = job_buffer(job, ROLE_OUTPUT, width * height, sizeof *out);
    rng_fill_floats(in, width * height, -1, 1);
    JOB_LAUNCH(job, "transpose", grid_2d(width, height, 16, 16), arg_mem(in), arg_mem(out), arg_int(width),
               arg_int(height));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, out);
    for (int x = 0; x < width; x++)
        for (int y = 0; y < height; y++)
            check_close(check, x * height + y, got[x * height + y], in[y * width + x], 0);
}

const Workload workload_transpose = {.name = "transpose", .setup = setup, .verify = verify};
