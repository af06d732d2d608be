/* Running a kernel event on the CPU. */
#pragma once

#include "core/commands/kernel_event.h"
#include "devices/cpu/pool.h"

/* Its units are its tiles, numbered with dimension 0 running fastest. A tile is a work-group, or any box if
 * the kernel cannot tell the difference. */
struct jet_cpu_launch {
    struct jet_kernel_event base;
    struct jet_variant *variant;
    size_t local_memory_size;
    size_t private_memory_size;
    size_t tile_size[3];
    size_t tile_count[3];
};

cl_int jet_prepare_launch(cl_device_id device, struct jet_kernel_event *event);
/* `scratch` may be NULL for a brief launch. */
cl_int jet_run_launch(const struct jet_kernel_event *event, size_t first, size_t count,
                      struct jet_scratch *scratch);
