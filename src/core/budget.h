/* The memory of all contexts together, where the device enforces its CL_DEVICE_GLOBAL_MEM_SIZE. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>

/* False, after giving the reason, if that many more bytes would be too many. */
bool jet_budget_take(cl_context context, size_t size);
void jet_budget_return(size_t size);
