/* Cutting an NDRange into pieces for the workers. */
#pragma once

#include "abi/kernel.h"
#include "core/commands/kernel_event.h"

void jet_choose_group_size(cl_device_id device, const struct jet_device_kernel *kernel,
                           const size_t global_size[3], size_t group_size[3]);

/* For a kernel that cannot tell where groups begin: tiles that suit its bundles, the caches and the workers.
 */
void jet_choose_tile_size(const struct jet_kernel_traits *traits, const size_t global_size[3], size_t workers,
                          size_t tile_size[3]);
