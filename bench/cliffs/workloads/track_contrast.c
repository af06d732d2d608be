// Scattered 16-bit reads under a mask that is nearly always full.
#include "workload.h"

enum {
    WIDTH = 256,
    LENGTH = 24,
    SHORT_EVERY = 500,
    CHECKS = 4096
};

static int track_count;
static cl_ushort *picture;
static cl_int4 *tracks;
static cl_int2 *weights;
static cl_int *contrast;

static void setup(Job *job)
{
    track_count = job_size(job, 100000, 1000);
    picture = job_buffer(job, ROLE_INPUT, WIDTH * WIDTH, sizeof *picture);
    tracks = job_buffer(job, ROLE_INPUT, track_count, sizeof *tracks);
    contrast = job_buffer(job, ROLE_OUTPUT, track_count, sizeof *contrast);
    weights = job_buffer(job, ROLE_INPUT, 9, sizeof *weights);
    for (int k = 0; k < 9; k++)
        weights[k] = (cl_int2){{1 + rng_below(8), 20000 + rng_below(20000)}};
    rng_fill_bytes(picture, WIDTH * WIDTH * sizeof *picture);
    for (int i = 0; i < track_count; i++) {
        tracks[i].s[0] = rng_below(WIDTH - LENGTH);
        tracks[i].s[1] = (int)((long)i * (WIDTH - LENGTH) / track_count);
        tracks[i].s[2] = rng_below(16);
        tracks[i].s[3] = i % SHORT_EVERY ? LENGTH : rng_below(LENGTH);
    }
    JOB_LAUNCH(job, "track_contrast", grid_1d(track_count, 64), arg_mem(picture), arg_mem(tracks),
               arg_mem(contrast), arg_mem(weights), arg_int(WIDTH), arg_int(track_count));
}

static int pixel(int x, int y)
{
    return picture[clamp_int(y, 0, WIDTH - 1) * WIDTH + clamp_int(x, 0, WIDTH - 1)];
}

static void verify(const Job *job, Check *check)
{
    const cl_int *got = job_result(job, contrast);
    for (int n = 0; n < CHECKS; n++) {
        int i = check_sample_index(n, track_count), want = 0;
        for (int step = 0; step < tracks[i].s[3]; step++) {
            int x = tracks[i].s[0] + step, y = tracks[i].s[1] + step * tracks[i].s[2] / 16;
            for (int k = 0; k < 9; k++) {
                int difference = abs(pixel(x + k % 3 - 1, y + k / 3 - 1) - pixel(x, y));
                want += clamp_int(difference, 0, weights[k].s[1]) * weights[k].s[0];
            }
        }
        check_exact(check, i, got[i], want);
    }
}

const Workload workload_track_contrast = {.name = "track_contrast", .setup = setup, .verify = verify};
