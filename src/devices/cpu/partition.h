/* The CPU device's operations for sub-devices. */
#pragma once

#include "core/device.h"

cl_device_affinity_domain jet_cpu_affinity_domains(cl_device_id device);
cl_int jet_cpu_partition(cl_device_id device, const struct jet_partition *plan, cl_device_id *parts,
                         cl_uint *part_count);
