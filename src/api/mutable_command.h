/* Recorded launches, and the handles through which they are changed. */
#pragma once

#include "api/command_buffer.h"
#include "core/commands/kernel_event.h"

/* All has been validated but the range and the kernel's arguments. `handle` may be NULL. */
cl_int jet_record_launch(cl_command_buffer_khr buffer, cl_kernel kernel,
                         const struct jet_range_request *range, const struct jet_bit_properties *properties,
                         const struct jet_recording *recording, cl_mutable_command_khr *handle);

void jet_destroy_mutable_commands(cl_command_buffer_khr buffer);
