/* Cutting an NDRange into pieces for the workers. */
#pragma once

#include "abi/kernel.h"
#include "core/commands/kernel_event.h"

void jet_choose_group_size(cl_device_id device, const struct jet_device_kernel *kernel,
                           const size_t global_size[3], size_t group_size[3]);

/* For a kernel that cannot tell where groups begin: tiles that suit its bundles, the caches and the workers.
 * `rival` is of other code that will run some of them, or the same. */
void jet_choose_tile_size(const struct jet_kernel_traits *traits, const struct jet_kernel_traits *rival,
                          const size_t global_size[3], size_t workers, size_t tile_size[3]);

/* These two are for quick code. Its tiles are small, and such that most optimised code can take over. */
void jet_choose_quick_tile_size(const size_t global_size[3], size_t workers, size_t tile_size[3]);
/* For a kernel that can tell: the groups in a tile. */
size_t jet_count_quick_groups(const struct jet_kernel_traits *traits, const struct jet_range *range,
                              size_t workers);
