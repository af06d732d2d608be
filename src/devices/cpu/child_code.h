/* Finding the code for a child on a worker, which must not wait for the compiler. */
#pragma once

#include "core/commands/kernel_event.h"

bool jet_prepare_child(cl_device_id device, struct jet_kernel_event *event);
