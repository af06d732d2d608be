// Bilinear enlargement of an 8-bit RGBA image through a sampler.
#include "workload.h"

enum {
    SAMPLES = 65536
};
static const double TOLERANCE = 1.5; // of 255; OpenCL does not fix the precision of the filter

static int in_width, in_height, width, height;
static cl_uchar4 *in, *out;

static void setup(Job *job)
{
    const cl_image_format rgba8 = {CL_RGBA, CL_UNORM_INT8};
    in_width = job_size(job, 800, 31);
    in_height = job_size(job, 500, 23);
    width = job_size(job, 1280, 50);
    height = job_size(job, 720, 37);
    in = job_image(job, ROLE_INPUT, rgba8, in_width, in_height);
    out = job_image(job, ROLE_OUTPUT, rgba8, width, height);
    rng_fill_bytes(in, (size_t)(in_width * in_height) * sizeof *in);
    for (int i = 0; i < in_width * in_height; i++)
        in[i].s[3] |= 0xC0; // so no result equals the poison
    JOB_LAUNCH(job, "resample", grid_2d(width, height, 16, 16), arg_mem(in), arg_mem(out), arg_int(width),
               arg_int(height));
}

static double texel(int x, int y, int channel)
{
    return in[clamp_int(y, 0, in_height - 1) * in_width + clamp_int(x, 0, in_width - 1)].s[channel];
}

static double blend(double from, double to, double share)
{
    return from + (to - from) * share;
}

static void verify(const Job *job, Check *check)
{
    const cl_uchar4 *got = job_result(job, out);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at = check_sample_index(sample, width * height), col = at % width, row = at / width;
        double u = (col + 0.5) / width * in_width - 0.5, v = (row + 0.5) / height * in_height - 0.5;
        int x = (int)floor(u), y = (int)floor(v);
        for (int c = 0; c < 4; c++) {
            double upper = blend(texel(x, y, c), texel(x + 1, y, c), u - x);
            double lower = blend(texel(x, y + 1, c), texel(x + 1, y + 1, c), u - x);
            check_close(check, at, got[at].s[c], blend(upper, lower, v - y), TOLERANCE);
        }
    }
}

const Workload workload_resample = {.name = "resample", .setup = setup, .verify = verify};
