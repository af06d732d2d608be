// The data, launch and reference of a matrix product, for the workloads that differ in their kernel.
#pragma once

#include "workload.h"

enum {
    SAMPLES = 4096
};
static const double TOLERANCE = 5e-4;

static int m, n, k;
static float *a, *b, *c;

static void setup_product(Job *job, const char *kernel, int rows, int columns, int depth)
{
    m = job_size(job, rows, 35);
    n = job_size(job, columns, 41);
    k = job_size(job, depth, 37);
    a = job_buffer(job, ROLE_INPUT, m * k, sizeof *a);
    b = job_buffer(job, ROLE_INPUT, k * n, sizeof *b);
    c = job_buffer(job, ROLE_OUTPUT, m * n, sizeof *c);
    rng_fill_floats(a, m * k, -1, 1);
    rng_fill_floats(b, k * n, -1, 1);
    JOB_LAUNCH(job, kernel, grid_2d(n, m, 16, 16), arg_mem(a), arg_mem(b), arg_mem(c), arg_int(m), arg_int(n),
               arg_int(k));
}

static void verify(const Job *job, Check *check)
{
    const float *got = job_result(job, c);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at = check_sample_index(sample, m * n), row = at / n, col = at % n;
        double want = 0;
        for (int i = 0; i < k; i++)
            want += (double)a[row * k + i] * b[i * n + col];
        check_close(check, at, got[at], want, TOLERANCE);
    }
}
