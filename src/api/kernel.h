/* What the queries of a kernel on a device share. */
#pragma once

#include "core/kernel.h"

/* Checks both handles. A NULL device stands for the program's only one. */
cl_int jet_find_built_kernel(cl_kernel kernel, cl_device_id device, const struct jet_device_kernel **built);
