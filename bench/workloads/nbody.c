// All-pairs n-body forces with float4 and rsqrt.
#include "workload.h"

enum {
    SAMPLES = 256
};
static const float SOFTENING = 0.01f;
static const double TOLERANCE = 3e-5; // accelerations are of order one

static int n;
static cl_float4 *bodies, *accelerations;

static void setup(Job *job)
{
    n = job_size(job, 4000, 100);
    bodies = job_buffer(job, ROLE_INPUT, n, sizeof *bodies);
    accelerations = job_buffer(job, ROLE_OUTPUT, n, sizeof *accelerations);
    for (int i = 0; i < n; i++) {
        rng_fill_floats(bodies[i].s, 3, -1, 1);
        bodies[i].s[3] = rng_float(0.5f, 1.5f) / (float)n;
    }
    JOB_LAUNCH(job, "nbody", grid_1d(n, 64), arg_mem(bodies), arg_mem(accelerations), arg_float(SOFTENING),
               arg_int(n));
}

static void verify(const Job *job, Check *check)
{
    const cl_float4 *got = job_result(job, accelerations);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int i = check_sample_index(sample, n);
        double want[4] = {0};
        for (int j = 0; j < n; j++) {
            double d[3], squared = SOFTENING;
            for (int axis = 0; axis < 3; axis++) {
                d[axis] = (double)bodies[j].s[axis] - bodies[i].s[axis];
                squared += d[axis] * d[axis];
            }
            double pull = bodies[j].s[3] / (squared * sqrt(squared));
            for (int axis = 0; axis < 3; axis++)
                want[axis] += d[axis] * pull;
        }
        for (int axis = 0; axis < 4; axis++)
            check_close(check, i, got[i].s[axis], want[axis], TOLERANCE);
    }
}

const Workload workload_nbody = {.name = "nbody", .setup = setup, .verify = verify};
