// Option pricing with exp, log and sqrt. The input ranges keep exp away from denormals.
#include "workload.h"

enum {
    SAMPLES = 32768
};
static const float RATE = 0.03f, VOLATILITY = 0.3f;
static const double TOLERANCE = 1e-4; // prices are up to 60

static int n;
static float *spots, *strikes, *years, *call_prices, *put_prices;

static void setup(Job *job)
{
    n = job_size(job, 1500000, 1000);
    spots = job_buffer(job, ROLE_INPUT, n, sizeof *spots);
    strikes = job_buffer(job, ROLE_INPUT, n, sizeof *strikes);
    years = job_buffer(job, ROLE_INPUT, n, sizeof *years);
    call_prices = job_buffer(job, ROLE_OUTPUT, n, sizeof *call_prices);
    put_prices = job_buffer(job, ROLE_OUTPUT, n, sizeof *put_prices);
    rng_fill_floats(spots, n, 30, 80);
    rng_fill_floats(strikes, n, 30, 80);
    rng_fill_floats(years, n, 0.25f, 5);
    JOB_LAUNCH(job, "black_scholes", grid_1d(n, ANY_LOCAL), arg_mem(spots), arg_mem(strikes), arg_mem(years),
               arg_mem(call_prices), arg_mem(put_prices), arg_float(RATE), arg_float(VOLATILITY), arg_int(n));
}

static double normal_cdf(double x)
{
    return 0.5 * erfc(-x * M_SQRT1_2);
}

static void verify(const Job *job, Check *check)
{
    const float *got_calls = job_result(job, call_prices), *got_puts = job_result(job, put_prices);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int i = check_sample_index(sample, n);
        double spread = VOLATILITY * sqrt((double)years[i]);
        double discounted = strikes[i] * exp(-(double)RATE * years[i]);
        double d1 = log(spots[i] / discounted) / spread + spread / 2;
        double call = spots[i] * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
        check_close(check, i, got_calls[i], call, TOLERANCE);
        check_close(check, i, got_puts[i], call - spots[i] + discounted, TOLERANCE);
    }
}

const Workload workload_black_scholes = {.name = "black_scholes", .setup = setup, .verify = verify};
