/* The queries of cl_jetcl_hardware_events. */
#pragma once

#include "api/info.h"
#include "core/kernel.h"

#include <jetcl/hardware_events.h>

cl_int jet_reply_kernel_events(const struct jet_info_reply *reply, cl_kernel kernel, cl_device_id device);
/* On the first device that the kernel was built for. */
cl_int jet_reply_argument_events(const struct jet_info_reply *reply, cl_kernel kernel, cl_uint index);
