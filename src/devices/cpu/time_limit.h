/* JETCL_TIME_LIMIT: ending kernels that run too long. */
#pragma once

#include "core/commands/kernel_event.h"
#include "devices/cpu/pool.h"

/* Reads the setting, before any command runs. False if there is no limit. */
bool jet_read_time_limit(void);

/* As jet_run_launch. `event` is the launch itself, or the step of a graph that runs it. */
cl_int jet_run_launch_within_limit(cl_event event, const struct jet_kernel_event *launch, size_t first,
                                   size_t count, struct jet_scratch *scratch);
