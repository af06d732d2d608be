// Lennard-Jones forces over a neighbour list, with a cutoff, on a shaken periodic lattice.
#include "workload.h"

enum {
    BOX = 5, // an atom's neighbours are the other sites of this cube around it
    NEIGHBOURS = BOX * BOX * BOX - 1,
    SAMPLES = 2048
};
// Positions are multiples of 1/64, so squared distances near the cutoff are exact on any device.
static const float CUTOFF_SQUARED = 7.5f;
static const double TOLERANCE = 1e-3;

static int atoms;
static cl_float4 *position, *force;
static int *neighbours;

static void setup(Job *job)
{
    int side = job_size(job, 36, 7);
    atoms = side * side * side;
    position = job_buffer(job, ROLE_INPUT, atoms, sizeof *position);
    neighbours = job_buffer(job, ROLE_INPUT, atoms * NEIGHBOURS, sizeof *neighbours);
    force = job_buffer(job, ROLE_OUTPUT, atoms, sizeof *force);
    for (int i = 0; i < atoms; i++) {
        int site[] = {i % side, i / side % side, i / side / side};
        for (int axis = 0; axis < 3; axis++)
            position[i].s[axis] = (float)(site[axis] * 72 + rng_below(16)) / 64;
        for (int cell = 0, listed = 0; cell <= NEIGHBOURS; cell++) {
            int offset[] = {cell % BOX, cell / BOX % BOX, cell / BOX / BOX}, other = 0;
            for (int axis = 2; axis >= 0; axis--)
                other = other * side + (site[axis] + offset[axis] - BOX / 2 + side) % side;
            if (other != i)
                neighbours[listed++ * atoms + i] = other;
        }
    }
    JOB_LAUNCH(job, "lennard_jones", grid_1d(atoms, 128), arg_mem(position), arg_mem(neighbours),
               arg_mem(force), arg_int(atoms), arg_int(NEIGHBOURS), arg_float(CUTOFF_SQUARED));
}

static void verify(const Job *job, Check *check)
{
    const cl_float4 *got = job_result(job, force);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int i = check_sample_index(sample, atoms);
        double want[4] = {0};
        for (int j = 0; j < NEIGHBOURS; j++) {
            double d[3], r2 = 0;
            for (int axis = 0; axis < 3; axis++) {
                d[axis] = position[i].s[axis] - position[neighbours[j * atoms + i]].s[axis];
                r2 += d[axis] * d[axis];
            }
            double r6 = r2 * r2 * r2;
            if (r2 < CUTOFF_SQUARED)
                for (int axis = 0; axis < 3; axis++)
                    want[axis] += d[axis] * (48 / r6 - 24) / (r6 * r2);
        }
        for (int axis = 0; axis < 4; axis++)
            check_close(check, i, got[i].s[axis], want[axis], TOLERANCE);
    }
}

const Workload workload_lennard_jones = {.name = "lennard_jones", .setup = setup, .verify = verify};
