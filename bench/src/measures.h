// The measures. Each one reports its figures only after its results have been validated.
#ifndef YARDSTICK_MEASURES_H
#define YARDSTICK_MEASURES_H

#include "job.h"

// throughput.c: steady-state time of one run.
void measure_throughput(const Device *device, const Workload *workload, Scale scale);

// plans.c: the best time with each value of JETCL_PLAN, or with the "first" or the "settled" plan. Only the
// last run is validated.
void measure_plans(const Device *device, const Workload *workload, char **plans, int count);

// first_result.c: create program, build, run once, finish.
void measure_first_result(const Device *device, const Workload *workload, uint64_t nonce, Scale scale);

// dispatch.c: the cost of commands that do almost nothing.
void measure_round_trip(const Device *device);
void measure_chain(const Device *device);
void measure_small_read(const Device *device);

// startup.c: lifetime of a child process that runs this command of the same binary.
#define STARTUP_CHILD_COMMAND "open-context"
void measure_startup(void);

// footprint.c: peak resident memory after building and running one kernel.
void measure_footprint(uint64_t nonce);

#endif
