// A lattice-Boltzmann step on an array of structs, with scattered obstacles.
#include "workload.h"

enum {
    DIRECTIONS = 9,
    SAMPLES = 8192
};
static const int EX[DIRECTIONS] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int EY[DIRECTIONS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const float OMEGA = 1.7f;
static const double TOLERANCE = 1e-5;

typedef struct {
    float f[DIRECTIONS];
} Cell;

static int width, height;
static Cell *cells, *next;
static int *solid;

static void setup(Job *job)
{
    width = job_size(job, 1000, 43);
    height = job_size(job, 600, 21);
    cells = job_buffer(job, ROLE_INPUT, width * height, sizeof *cells);
    next = job_buffer(job, ROLE_OUTPUT, width * height, sizeof *next);
    solid = job_buffer(job, ROLE_INPUT, width * height, sizeof *solid);
    for (int i = 0; i < width * height; i++) {
        rng_fill_floats(cells[i].f, DIRECTIONS, 0.05f, 0.2f);
        solid[i] = rng_below(50) == 0;
    }
    JOB_LAUNCH(job, "lattice_boltzmann", grid_2d(width, height, 32, 4), arg_mem(cells), arg_mem(next),
               arg_mem(solid), arg_int(width), arg_int(height), arg_float(OMEGA));
}

static void collide(double *f)
{
    double density = 0, px = 0, py = 0;
    for (int q = 0; q < DIRECTIONS; q++) {
        density += f[q];
        px += EX[q] * f[q];
        py += EY[q] * f[q];
    }
    for (int q = 0; q < DIRECTIONS; q++) {
        double weight = (EX[q] ? 1 : 4) * (EY[q] ? 1 : 4) / 36.0, along = EX[q] * px + EY[q] * py;
        double quadratic = (4.5 * along * along - 1.5 * (px * px + py * py)) / density;
        f[q] += OMEGA * (weight * (density + 3 * along + quadratic) - f[q]);
    }
}

static void verify(const Job *job, Check *check)
{
    const Cell *got = job_result(job, next);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at = check_sample_index(sample, width * height), sign = solid[at] ? -1 : 1;
        double arrived[DIRECTIONS];
        for (int q = 0; q < DIRECTIONS; q++) {
            int x = (at % width - EX[q] + width) % width, y = (at / width - EY[q] + height) % height;
            arrived[q] = cells[y * width + x].f[q];
        }
        if (!solid[at])
            collide(arrived);
        for (int q = 0; q < DIRECTIONS; q++)
            for (int leaving = 0; leaving < DIRECTIONS; leaving++)
                if (EX[leaving] == sign * EX[q] && EY[leaving] == sign * EY[q])
                    check_close(check, at, got[at].f[leaving], arrived[q], TOLERANCE);
    }
}

const Workload workload_lattice_boltzmann = {.name = "lattice_boltzmann", .setup = setup, .verify = verify};
