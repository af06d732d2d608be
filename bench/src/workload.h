// Everything a workload needs. workloads/NAME.c defines `const Workload workload_NAME`.
#ifndef YARDSTICK_WORKLOAD_H
#define YARDSTICK_WORKLOAD_H

#include "job.h"
#include "report.h"
#include "rng.h"

#include <stdlib.h>
#include <string.h>

static inline int clamp_int(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

#endif
