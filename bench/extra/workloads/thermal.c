// Steps of a thermal stencil through local tiles with a halo.
#include "workload.h"

enum {
    STEPS = 6, // even, so that the result ends in temp
    SAMPLES = 256
};
static const float CONDUCTION = 0.2f, COOLING = 0.01f, AMBIENT = 300;
static const double TOLERANCE = 1e-3;

static int width, height;
static float *temp, *power;

static void setup(Job *job)
{
    width = job_size(job, 1000, 45);
    height = job_size(job, 1000, 37);
    temp = job_buffer(job, ROLE_INOUT, width * height, sizeof *temp);
    power = job_buffer(job, ROLE_INPUT, width * height, sizeof *power);
    float *fields[] = {temp, job_buffer(job, ROLE_OUTPUT, width * height, sizeof *temp)};
    rng_fill_floats(temp, width * height, 300, 350);
    rng_fill_floats(power, width * height, 0, 1);
    for (int step = 0; step < STEPS; step++)
        JOB_LAUNCH(job, "thermal_step", grid_2d(width, height, 16, 16), arg_mem(fields[step % 2]),
                   arg_mem(power), arg_mem(fields[1 - step % 2]), arg_int(width), arg_int(height),
                   arg_float(CONDUCTION), arg_float(COOLING), arg_float(AMBIENT));
}

static double temperature_after(int steps, int x, int y)
{
    x = clamp_int(x, 0, width - 1);
    y = clamp_int(y, 0, height - 1);
    if (steps-- == 0)
        return temp[y * width + x];
    double t = temperature_after(steps, x, y);
    double flow = temperature_after(steps, x - 1, y) + temperature_after(steps, x + 1, y) +
                  temperature_after(steps, x, y - 1) + temperature_after(steps, x, y + 1) - 4 * t;
    return t + power[y * width + x] + CONDUCTION * flow + COOLING * (AMBIENT - t);
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, temp);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at = check_sample_index(sample, width * height);
        check_close(check, at, got[at], temperature_after(STEPS, at % width, at / width), TOLERANCE);
    }
}

const Workload workload_thermal = {.name = "thermal", .setup = setup, .verify = verify};
