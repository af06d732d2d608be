// One workload on JetCL, with one plan after another in the same process.
#include "measures.h"
#include "report.h"
#include "source.h"
#include "timing.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ROUNDS = 2,
    MIN_RUNS = 2,
    SAMPLING_MS = 15,
    // A plan this many times slower than the best so far is not run again.
    HOPELESS_RATIO = 2,
    // The search for a plan compiles while the CPUs are idle, as in a program that does more than launch.
    SETTLING_TURNS = 16,
    PAUSE_US = 90000,
};

static double best_run(const Job *job, double hopeless_ms)
{
    double best = INFINITY;
    double deadline = now_ms() + SAMPLING_MS;
    for (int run = 0; run < MIN_RUNS || (now_ms() < deadline && best < hopeless_ms); run++) {
        job_reset(job);
        double start = now_ms();
        job_run(job);
        best = fmin(best, now_ms() - start);
    }
    return best;
}

static void build_with(Job *job, const char *source, const char *plan)
{
    bool settles = strcmp(plan, "settled") == 0;
    setenv("JETCL_TIERS", "0", true);
    setenv("JETCL_TUNE", settles ? "1" : "0", true);
    setenv("JETCL_PLAN", settles || strcmp(plan, "first") == 0 ? "" : plan, true);
    job_unbuild(job);
    job_build(job, source);
}

// Later builds find the winner in the cache.
static void settle(const Job *job)
{
    for (int turn = 0; turn < SETTLING_TURNS; turn++) {
        best_run(job, INFINITY);
        usleep(PAUSE_US);
    }
}

void measure_plans(const Device *device, const Workload *workload, char **plans, int count)
{
    Job *job = job_create(device, workload, SCALE_FULL);
    char *source = source_load(workload->name);
    double *times = allocate(count * sizeof *times);
    double best = INFINITY;
    bool has_settled = false;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < count; i++) {
            if (round > 0 && times[i] > HOPELESS_RATIO * best)
                continue;
            build_with(job, source, plans[i]);
            if (!has_settled && strcmp(plans[i], "settled") == 0) {
                settle(job);
                has_settled = true;
            }
            // The first runs may be those that make it worth compiling for its loop bounds.
            best_run(job, 0);
            times[i] = fmin(round > 0 ? times[i] : INFINITY, best_run(job, HOPELESS_RATIO * best));
            best = fmin(best, times[i]);
        }
    }
    job_validate(job);
    job_destroy(job);
    for (int i = 0; i < count; i++)
        report_value(plans[i], times[i]);
    free(times);
    free(source);
}
