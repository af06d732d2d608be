// Prefix sum of an array, built from work-group scans.
#include "workload.h"

enum {
    GROUP = 256
};

static int n;
static int *input, *output;

// Records the launches that scan `in`, and returns the buffer that receives the result.
static int *record_scan(Job *job, const int *in, int count)
{
    int groups = divide_up(count, GROUP);
    int *out = job_buffer(job, ROLE_OUTPUT, count, sizeof *out);
    int *totals = job_buffer(job, ROLE_OUTPUT, groups, sizeof *totals);
    JOB_LAUNCH(job, "scan_groups", grid_1d(count, GROUP), arg_mem(in), arg_mem(out), arg_mem(totals),
               arg_local(GROUP * sizeof(int)), arg_int(count));
    if (groups > 1) {
        const int *scanned_totals = record_scan(job, totals, groups);
        JOB_LAUNCH(job, "add_offsets", grid_1d(count, GROUP), arg_mem(out), arg_mem(scanned_totals),
                   arg_int(count));
    }
    return out;
}

static void setup(Job *job)
{
    n = job_size(job, 1500000, 1000);
    input = job_buffer(job, ROLE_INPUT, n, sizeof *input);
    for (int i = 0; i < n; i++)
        input[i] = rng_below(100);
    output = record_scan(job, input, n);
}

static void verify(const Job *job, Check *check)
{
    const int *got = job_result(job, output);
    int want = 0;
    for (int i = 0; i < n; i++) {
        want += input[i];
        check_exact(check, i, got[i], want);
    }
}

const Workload workload_scan = {.name = "scan", .setup = setup, .verify = verify};
