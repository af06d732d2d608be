// A short loop whose turns are each one long dependent chain.
#include "workload.h"

enum {
    CHECKS = 128
};
static const float SHARPNESS = 2;
static const double TOLERANCE = 1e-4;

static int sample_count, probe_count;
static cl_float4 *samples, *probes, *means;

static void setup(Job *job)
{
    sample_count = job_size(job, 1000, 50);
    probe_count = job_size(job, 12000, 100);
    samples = job_buffer(job, ROLE_INPUT, sample_count, sizeof *samples);
    probes = job_buffer(job, ROLE_INPUT, probe_count, sizeof *probes);
    means = job_buffer(job, ROLE_OUTPUT, probe_count, sizeof *means);
    rng_fill_floats(samples->s, 4 * sample_count, 0.1f, 1);
    rng_fill_floats(probes->s, 4 * probe_count, 0, 1);
    JOB_LAUNCH(job, "gauss_shift", grid_1d(probe_count, 128), arg_mem(samples), arg_mem(probes),
               arg_mem(means), arg_float(SHARPNESS), arg_int(sample_count), arg_int(probe_count));
}

static void verify(const Job *job, Check *check)
{
    const cl_float4 *got = job_result(job, means);
    for (int n = 0; n < CHECKS; n++) {
        int i = check_sample_index(n, probe_count);
        double total = 0, sum[3] = {0};
        for (int j = 0; j < sample_count; j++) {
            double squared = 0;
            for (int axis = 0; axis < 3; axis++)
                squared += pow(samples[j].s[axis] - probes[i].s[axis], 2);
            double weight = samples[j].s[3] * exp(-SHARPNESS * squared);
            total += weight;
            for (int axis = 0; axis < 3; axis++)
                sum[axis] += weight * samples[j].s[axis];
        }
        for (int axis = 0; axis < 3; axis++)
            check_close(check, i, got[i].s[axis], sum[axis] / total, TOLERANCE);
        check_close(check, i, got[i].s[3], total, TOLERANCE * total);
    }
}

const Workload workload_gauss_shift = {.name = "gauss_shift", .setup = setup, .verify = verify};
