// Curves of different lengths, each cut into points by a kernel that the device enqueues.
#include "workload.h"

enum {
    LEAST_POINTS = 32,
    MORE_POINTS = 960,
    STEP = 389, // from one curve's length to the next
};
static const double TOLERANCE = 2e-6;

static int curves, *starts;
static float *controls, *points;

static void setup(Job *job)
{
    curves = job_size(job, 4000, 20);
    controls = job_buffer(job, ROLE_INPUT, 3 * curves, sizeof(cl_float2));
    starts = job_buffer(job, ROLE_INPUT, curves + 1, sizeof(int));
    for (int curve = 0; curve < curves; curve++)
        starts[curve + 1] = starts[curve] + LEAST_POINTS + curve * STEP % MORE_POINTS;
    points = job_buffer(job, ROLE_OUTPUT, starts[curves], sizeof(cl_float2));
    rng_fill_floats(controls, 6 * curves, 0, 1);
    job_device_queue(job);
    JOB_LAUNCH(job, "curve_points", grid_1d(curves, ANY_LOCAL), arg_mem(controls), arg_mem(starts),
               arg_mem(points));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, points);
    for (int curve = 0; curve < curves; curve++) {
        int count = starts[curve + 1] - starts[curve];
        for (int i = 0; i < 2 * count; i++) {
            int point = i / 2, at = 2 * starts[curve] + i;
            const float *control = &controls[6 * curve + i % 2];
            double t = (double)point / (count - 1), s = 1 - t;
            check_close(check, at, got[at], s * s * control[0] + 2 * s * t * control[2] + t * t * control[4],
                        TOLERANCE);
        }
    }
}

const Workload workload_curve_points = {
    .name = "curve_points", .setup = setup, .verify = verify, .options = "-cl-std=CL2.0"};
