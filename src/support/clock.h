/* The one clock behind profiling times and the device and host timers. */
#pragma once

#include <stdint.h>
#include <time.h>

static inline uint64_t jet_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}
