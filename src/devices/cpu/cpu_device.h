/* The CPU as an OpenCL device. */
#pragma once

#include "core/device.h"

#include <sched.h>

struct jet_cpu_device {
    struct _cl_device_id base;
    cpu_set_t cpus; /* where its workers may run */
    struct jet_pool *pool;
};

/* The root device: the CPUs of the process's affinity mask. Returns NULL without memory. */
cl_device_id jet_cpu_device_create(cl_platform_id platform);

/* A sub-device with its own workers and a copy of its parent's info. Returns NULL without memory. */
cl_device_id jet_cpu_sub_device_create(cl_device_id parent, const cpu_set_t *cpus, cl_uint compute_units);
