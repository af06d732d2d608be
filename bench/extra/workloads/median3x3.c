// 3x3 median filter on bytes.
#include "workload.h"

enum {
    WINDOW = 9,
    SAMPLES = 16384
};

static int width, height;
static uint8_t *in, *out;

static void setup(Job *job)
{
    width = job_size(job, 1920, 51);
    height = job_size(job, 1080, 35);
    in = job_buffer(job, ROLE_INPUT, width * height, sizeof *in);
    out = job_buffer(job, ROLE_OUTPUT, width * height, sizeof *out);
    rng_fill_bytes(in, (size_t)width * (size_t)height);
    JOB_LAUNCH(job, "median3x3", grid_2d(width, height, 16, 16), arg_mem(in), arg_mem(out), arg_int(width),
               arg_int(height));
}

static int compare_bytes(const void *left, const void *right)
{
    return *(const uint8_t *)left - *(const uint8_t *)right;
}

static void verify(const Job *job, Check *check)
{
    const uint8_t *got = job_result(job, out);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at = check_sample_index(sample, width * height);
        uint8_t window[WINDOW];
        for (int i = 0; i < WINDOW; i++)
            window[i] = in[clamp_int(at / width + i / 3 - 1, 0, height - 1) * width +
                           clamp_int(at % width + i % 3 - 1, 0, width - 1)];
        qsort(window, WINDOW, 1, compare_bytes);
        check_exact(check, at, got[at], window[WINDOW / 2]);
    }
}

const Workload workload_median3x3 = {.name = "median3x3", .setup = setup, .verify = verify};
