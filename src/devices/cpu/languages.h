/* The extensions that the CPU device has, and the SPIR-V that it takes with the translator that is installed.
 */
#pragma once

#include "core/device_info.h"
#include "support/bytes.h"

const struct jet_device_support *jet_cpu_support(void);
cl_int jet_cpu_validate_spirv(const struct jet_bytes *spirv, struct jet_bytes *reason);
