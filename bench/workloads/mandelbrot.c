// A divergent loop. Counts must match exactly, except for up to 1% of the pixels: at the edge of
// the set they depend on whether multiply-adds are fused, which OpenCL leaves open.
#include "workload.h"

enum {
    LIMIT = 256,
    SAMPLES = 32768
};
static const float LEFT = -2.2f, TOP = -1.2f, SPAN = 3.2f;

static int width, height;
static float pixel_size;
static int *counts;

static void setup(Job *job)
{
    width = job_size(job, 800, 60);
    height = job_size(job, 600, 45);
    pixel_size = SPAN / (float)width;
    counts = job_buffer(job, ROLE_OUTPUT, width * height, sizeof *counts);
    JOB_LAUNCH(job, "mandelbrot", grid_2d(width, height, 16, 16), arg_mem(counts), arg_float(LEFT),
               arg_float(TOP), arg_float(pixel_size), arg_int(LIMIT), arg_int(width), arg_int(height));
}

static int escape_count(float cx, float cy)
{
    float x = 0, y = 0;
    int count = 0;
    for (; count < LIMIT && x * x + y * y <= 4; count++) {
        float next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
    }
    return count;
}

static void verify(const Job *job, Check *check)
{
    const int *got = job_result(job, counts);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at = check_sample_index(sample, width * height), px = at % width, py = at / width;
        check_exact(check, at, got[at],
                    escape_count(LEFT + (float)px * pixel_size, TOP + (float)py * pixel_size));
    }
}

const Workload workload_mandelbrot = {
    .name = "mandelbrot", .setup = setup, .verify = verify, .outlier_share = 0.01};
