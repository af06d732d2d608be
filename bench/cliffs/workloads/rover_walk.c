// Nested loops with data-dependent exits, as in a path tracer. Rounding can change a rover's way.
#include "workload.h"

enum {
    BEACONS = 20,
    RELAY_EVERY = 10,
    ROCKS = 20,
    CHARGE = 64,
    CHECKS = 4096
};

static int rover_count;
static cl_float4 *beacons, *rocks;
static cl_int2 *roles; // the charge that a hop costs, and whether the beacon is a relay
static cl_int *scores;

static void place(cl_float4 *disc)
{
    rng_fill_floats(disc->s, 2, 0, 1);
    disc->s[2] = rng_float(0.01f, 0.05f);
}

static void setup(Job *job)
{
    rover_count = job_size(job, 60000, 500);
    beacons = job_buffer(job, ROLE_INPUT, BEACONS, sizeof *beacons);
    roles = job_buffer(job, ROLE_INPUT, BEACONS, sizeof *roles);
    rocks = job_buffer(job, ROLE_INPUT, ROCKS, sizeof *rocks);
    scores = job_buffer(job, ROLE_OUTPUT, rover_count, sizeof *scores);
    for (int b = 0; b < BEACONS; b++) {
        place(&beacons[b]);
        roles[b] = (cl_int2){{8 + rng_below(9), b % RELAY_EVERY == 0}};
    }
    for (int r = 0; r < ROCKS; r++)
        place(&rocks[r]);
    JOB_LAUNCH(job, "rover_walk", grid_1d(rover_count, 64), arg_mem(beacons), arg_mem(roles), arg_mem(rocks),
               arg_mem(scores), arg_int(BEACONS), arg_int(ROCKS), arg_int(rover_count));
}

static double next_random(uint32_t *state)
{
    *state = *state * 1664525u + 1013904223u;
    return (*state >> 8) * 0x1p-24;
}

static double clearance(const cl_float4 *disc, double x, double y)
{
    return hypot(disc->s[0] - x, disc->s[1] - y) - disc->s[2];
}

static int is_hidden(double x, double y)
{
    for (int r = 0; r < ROCKS; r++)
        if (clearance(&rocks[r], x, y) < 0)
            return 1;
    return 0;
}

static int walk(int rover)
{
    uint32_t state = (uint32_t)rover * 2654435761u;
    double x = next_random(&state), y = next_random(&state);
    int score = 0;
    for (int charge = CHARGE; charge > 0;) {
        int nearest = 0;
        for (int b = 1; b < BEACONS; b++)
            if (clearance(&beacons[b], x, y) < clearance(&beacons[nearest], x, y))
                nearest = b;
        charge -= roles[nearest].s[0];
        for (int b = 0; b < BEACONS && clearance(&beacons[nearest], x, y) > 0; b++)
            if (roles[b].s[1] && b != nearest &&
                !is_hidden((x + beacons[b].s[0]) / 2, (y + beacons[b].s[1]) / 2))
                score += b + 1;
        x = (beacons[nearest].s[0] + next_random(&state)) / 2;
        y = (beacons[nearest].s[1] + next_random(&state)) / 2;
    }
    return score;
}

static void verify(const Job *job, Check *check)
{
    const cl_int *got = job_result(job, scores);
    for (int n = 0; n < CHECKS; n++) {
        int i = check_sample_index(n, rover_count);
        check_exact(check, i, got[i], walk(i));
    }
}

const Workload workload_rover_walk = {
    .name = "rover_walk", .setup = setup, .verify = verify, .outlier_share = 0.005};
