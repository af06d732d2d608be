// Sobel filter on packed RGB bytes, with 1-D ids split by / and %.
#include "workload.h"

enum {
    CHANNELS = 3,
    SAMPLES = 65536
};
// The kernel truncates, and a square root just below a whole number loses one level.
static const double TOLERANCE = 0.501;

static int width, height;
static uint8_t *in, *out;

static void setup(Job *job)
{
    width = job_size(job, 1600, 53);
    height = job_size(job, 900, 31);
    int bytes = width * height * CHANNELS;
    in = job_buffer(job, ROLE_INPUT, bytes, sizeof *in);
    out = job_buffer(job, ROLE_OUTPUT, bytes, sizeof *out);
    rng_fill_bytes(in, (size_t)bytes);
    JOB_LAUNCH(job, "sobel", grid_1d(width * height, 256), arg_mem(in), arg_mem(out), arg_int(width),
               arg_int(height));
}

static double edge_strength(int at)
{
    int x = at / CHANNELS % width, y = at / CHANNELS / width, gx = 0, gy = 0;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1)
        return 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            int value = in[at + (dy * width + dx) * CHANNELS];
            gx += dx * (2 - abs(dy)) * value;
            gy += dy * (2 - abs(dx)) * value;
        }
    return fmin(hypot(gx, gy) / 4, 255);
}

static void verify(const Job *job, Check *check)
{
    const uint8_t *got = job_result(job, out);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at = check_sample_index(sample, width * height * CHANNELS);
        check_close(check, at, got[at] + 0.5, edge_strength(at), TOLERANCE);
    }
}

const Workload workload_sobel = {.name = "sobel", .setup = setup, .verify = verify};
