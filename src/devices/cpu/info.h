/* What the CPU device says of itself. */
#pragma once

#include "core/device_info.h"

void jet_cpu_describe(struct jet_device_info *info, cl_uint compute_units);
