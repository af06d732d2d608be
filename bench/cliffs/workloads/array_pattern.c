// Separate calls of sin and cos on one angle, in a short loop.
#include "workload.h"

enum {
    CHECKS = 128
};
static const double TOLERANCE = 2e-3; // sums are of order ten

static int element_count, direction_count;
static cl_float4 *elements;
static cl_float2 *directions, *field;

static void setup(Job *job)
{
    element_count = job_size(job, 1000, 50);
    direction_count = job_size(job, 8000, 100);
    elements = job_buffer(job, ROLE_INPUT, element_count, sizeof *elements);
    directions = job_buffer(job, ROLE_INPUT, direction_count, sizeof *directions);
    field = job_buffer(job, ROLE_OUTPUT, direction_count, sizeof *field);
    for (int e = 0; e < element_count; e++) {
        rng_fill_floats(elements[e].s, 3, -40, 40);
        elements[e].s[3] = rng_float(0.2f, 1);
    }
    rng_fill_floats(directions->s, 2 * direction_count, -0.7f, 0.7f);
    JOB_LAUNCH(job, "array_pattern", grid_1d(direction_count, 128), arg_mem(elements), arg_mem(directions),
               arg_mem(field), arg_int(element_count), arg_int(direction_count));
}

static void verify(const Job *job, Check *check)
{
    const cl_float2 *got = job_result(job, field);
    for (int n = 0; n < CHECKS; n++) {
        int i = check_sample_index(n, direction_count);
        double real = 0, imaginary = 0;
        for (int e = 0; e < element_count; e++) {
            const float *s = elements[e].s;
            double phase = (double)s[0] * directions[i].s[0] + (double)s[1] * directions[i].s[1] + s[2];
            real += s[3] * cos(phase);
            imaginary += s[3] * sin(phase);
        }
        check_close(check, i, got[i].s[0], real, TOLERANCE);
        check_close(check, i, got[i].s[1], imaginary, TOLERANCE);
    }
}

const Workload workload_array_pattern = {.name = "array_pattern", .setup = setup, .verify = verify};
