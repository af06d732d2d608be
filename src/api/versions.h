/* The versions that the platform and its devices report. */
#pragma once

#include "api/info.h"
#include "core/device.h"

/* Of all that OpenCL 3.1 requires, only SPIR-V 1.4 can be missing. */
static inline bool jet_has_opencl_3_1(cl_device_id device)
{
    return device->ops->support()->newest_spirv >= CL_MAKE_VERSION(1, 4, 0);
}

static inline cl_version jet_opencl_version(cl_device_id device)
{
    return CL_MAKE_VERSION(3, jet_has_opencl_3_1(device) ? 1 : 0, 0);
}

static inline const char *jet_opencl_version_text(cl_device_id device)
{
    return jet_has_opencl_3_1(device) ? "OpenCL 3.1 JetCL " JET_VERSION : "OpenCL 3.0 JetCL " JET_VERSION;
}

#define JET_PROFILE "FULL_PROFILE"
