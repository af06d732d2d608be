// Colour conversion of uchar4 pixels.
#include "workload.h"

enum {
    SAMPLES = 131072
};
static const double TOLERANCE = 0.501; // correct rounding, either way at a near tie

static int width, height;
static cl_uchar4 *in, *out;

static void setup(Job *job)
{
    width = job_size(job, 2560, 50);
    height = job_size(job, 1440, 37);
    in = job_buffer(job, ROLE_INPUT, width * height, sizeof *in);
    out = job_buffer(job, ROLE_OUTPUT, width * height, sizeof *out);
    rng_fill_bytes(in, (size_t)(width * height) * sizeof *in);
    for (int i = 0; i < width * height; i++)
        in[i].s[3] |= 0x80; // so no result equals the poison
    JOB_LAUNCH(job, "rgba_to_ycbcr", grid_2d(width, height, ANY_LOCAL, ANY_LOCAL), arg_mem(in), arg_mem(out),
               arg_int(width), arg_int(height));
}

static void verify(const Job *job, Check *check)
{
    const cl_uchar4 *got = job_result(job, out);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int i = check_sample_index(sample, width * height);
        const cl_uchar *p = in[i].s;
        double luma = 0.299 * p[0] + 0.587 * p[1] + 0.114 * p[2];
        double want[4] = {luma, 128 + 0.564 * (p[2] - luma), 128 + 0.713 * (p[0] - luma), p[3]};
        for (int c = 0; c < 4; c++)
            check_close(check, i, got[i].s[c], fmin(want[c], 255), TOLERANCE);
    }
}

const Workload workload_colour_convert = {.name = "colour_convert", .setup = setup, .verify = verify};
