// A whole complex FFT, one launch per radix-2 pass.
#include "workload.h"

#include <complex.h>

static const double RELATIVE_TOLERANCE = 2e-5; // of sqrt(n), the size of a typical output

static int n;
static cl_float2 *signal_in, *spectrum;

static void setup(Job *job)
{
    n = job_size(job, 1 << 18, 1 << 9);
    signal_in = job_buffer(job, ROLE_INPUT, n, sizeof *signal_in);
    for (int i = 0; i < n; i++)
        rng_fill_floats(signal_in[i].s, 2, -1, 1);
    cl_float2 *work[2];
    for (int i = 0; i < 2; i++)
        work[i] = job_buffer(job, ROLE_OUTPUT, n, sizeof(cl_float2));
    spectrum = signal_in;
    for (int span = 1, pass = 0; span < n; span *= 2, pass++) {
        JOB_LAUNCH(job, "fft_pass", grid_1d(n / 2, 64), arg_mem(spectrum), arg_mem(work[pass % 2]),
                   arg_int(span), arg_int(n));
        spectrum = work[pass % 2];
    }
}

// Recursive transform of in[0], in[stride], ...; roots[k] is exp(-2 pi i k / n).
static void transform(const cl_float2 *in, int stride, double complex *out, const double complex *roots)
{
    int half = n / stride / 2;
    if (half == 0) {
        out[0] = in->s[0] + in->s[1] * I;
        return;
    }
    transform(in, 2 * stride, out, roots);
    transform(in + stride, 2 * stride, out + half, roots);
    for (int k = 0; k < half; k++) {
        double complex odd = out[half + k] * roots[k * stride];
        out[half + k] = out[k] - odd;
        out[k] += odd;
    }
}

static void verify(const Job *job, Check *check)
{
    double complex *roots = allocate((size_t)n / 2 * sizeof *roots);
    double complex *want = allocate((size_t)n * sizeof *want);
    for (int k = 0; k < n / 2; k++)
        roots[k] = cexp(-2 * M_PI * k / n * I);
    transform(signal_in, 1, want, roots);
    const cl_float2 *got = job_result(job, spectrum);
    double tolerance = RELATIVE_TOLERANCE * sqrt(n);
    for (int i = 0; i < n; i++) {
        check_close(check, i, got[i].s[0], creal(want[i]), tolerance);
        check_close(check, i, got[i].s[1], cimag(want[i]), tolerance);
    }
    free(want);
    free(roots);
}

const Workload workload_fft = {.name = "fft", .setup = setup, .verify = verify};
