// Several steps of a 3D 7-point stencil between two buffers.
#include "workload.h"

enum {
    STEPS = 4
};
static const float CENTRE_WEIGHT = 0.4f, NEIGHBOUR_WEIGHT = 0.1f;
static const double TOLERANCE = 1e-5;

static int nx, ny, nz;
static float *field[2];

static void setup(Job *job)
{
    nx = job_size(job, 160, 35);
    ny = job_size(job, 128, 9);
    nz = job_size(job, 72, 7);
    field[0] = job_buffer(job, ROLE_INOUT, nx * ny * nz, sizeof(float));
    field[1] = job_buffer(job, ROLE_OUTPUT, nx * ny * nz, sizeof(float));
    rng_fill_floats(field[0], nx * ny * nz, 0, 1);
    for (int step = 0; step < STEPS; step++)
        JOB_LAUNCH(job, "stencil3d", grid_3d(nx, ny, nz, 32, 4, 2), arg_mem(field[step % 2]),
                   arg_mem(field[1 - step % 2]), arg_float(CENTRE_WEIGHT), arg_float(NEIGHBOUR_WEIGHT),
                   arg_int(nx), arg_int(ny), arg_int(nz));
}

static void diffuse_interior(const float *in, float *out)
{
    for (int z = 1; z < nz - 1; z++)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++) {
                int i = (z * ny + y) * nx + x;
                float around =
                    in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - nx * ny] + in[i + nx * ny];
                out[i] = CENTRE_WEIGHT * in[i] + NEIGHBOUR_WEIGHT * around;
            }
}

static void verify(const Job *job, Check *check)
{
    size_t bytes = (size_t)(nx * ny * nz) * sizeof(float);
    float *want[2] = {memcpy(allocate(bytes), field[0], bytes), memcpy(allocate(bytes), field[0], bytes)};
    for (int step = 0; step < STEPS; step++)
        diffuse_interior(want[step % 2], want[1 - step % 2]);
    const float *got = job_result(job, field[STEPS % 2]);
    for (int i = 0; i < nx * ny * nz; i++)
        check_close(check, i, got[i], want[STEPS % 2][i], TOLERANCE);
    free(want[0]);
    free(want[1]);
}

const Workload workload_stencil3d = {.name = "stencil3d", .setup = setup, .verify = verify};
