// Steady-state time of one workload.
#include "measures.h"
#include "report.h"
#include "source.h"
#include "timing.h"

#include <stdbool.h>
#include <stdlib.h>

// Each phase lasts for at least its number of runs and its wall time.
enum {
    WARM_UP_RUNS = 3,
    WARM_UP_MS = 120,
    MIN_SAMPLES = 5,
    SAMPLING_MS = 150,
    MAX_SAMPLES = 64
};

static double timed_run(const Job *job)
{
    job_reset(job);
    double start = now_ms();
    job_run(job);
    return now_ms() - start;
}

void measure_throughput(const Device *device, const Workload *workload, Scale scale)
{
    Job *job = job_create(device, workload, scale);
    char *source = source_load(workload->name);
    job_build(job, source);
    free(source);

    // The first and the last run are both validated: a tiered compiler runs different code in them.
    job_run(job);
    job_validate(job);

    // An interpreter takes seconds for one run even at small size.
    bool one_will_do = scale == SCALE_SMALL;
    double deadline = now_ms() + WARM_UP_MS;
    for (int run = 0; (run < WARM_UP_RUNS && !one_will_do) || now_ms() < deadline; run++)
        timed_run(job);

    double samples[MAX_SAMPLES];
    int count = 0;
    deadline = now_ms() + SAMPLING_MS;
    while (count < (one_will_do ? 1 : MIN_SAMPLES) || (count < MAX_SAMPLES && now_ms() < deadline))
        samples[count++] = timed_run(job);
    job_validate(job);
    job_destroy(job);

    double median = sort_for_median(samples, count);
    report_value("best_ms", samples[0]);
    report_value("median_ms", median);
    report_value("samples", count);
}
