/* Getting the pages of new buffers from the system, with all of a launch's threads. */
#pragma once

#include "core/commands/kernel_event.h"

bool jet_meets_new_buffers(const struct jet_kernel_event *launch);
/* For each thread, before it runs tiles. */
void jet_touch_new_buffers(const struct jet_kernel_event *launch);
