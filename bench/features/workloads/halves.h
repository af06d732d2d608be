// What the workloads in half precision share.
#ifndef YARDSTICK_HALVES_H
#define YARDSTICK_HALVES_H

#include "workload.h"

#include <CL/cl_half.h>

// An input buffer of random halves between -limit and limit.
static inline cl_half *random_halves(Job *job, int count, float limit)
{
    cl_half *values = job_buffer(job, ROLE_INPUT, count, sizeof *values);
    for (int i = 0; i < count; i++)
        values[i] = cl_half_from_float(rng_float(-limit, limit), CL_HALF_RTE);
    return values;
}

// Khronos's conversion shifts an int into its sign bit, which C leaves undefined.
static inline double from_half(cl_half value)
{
    double magnitude = cl_half_to_float(value & 0x7fff);
    return value & 0x8000 ? -magnitude : magnitude;
}

#endif
