/* Running a kernel event on the CPU. */
#pragma once

#include "core/commands/kernel_event.h"
#include "devices/cpu/pool.h"

cl_int jet_prepare_launch(cl_device_id device, struct jet_kernel_event *launch);
/* `scratch` may be NULL for a brief launch. */
cl_int jet_run_launch(const struct jet_kernel_event *launch, size_t first, size_t count,
                      struct jet_scratch *scratch);
