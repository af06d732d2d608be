/* Running a kernel event on the CPU. */
#pragma once

#include "core/commands/kernel_event.h"
#include "devices/cpu/pool.h"

/* Its units are its tiles, numbered with dimension 0 running fastest. A tile is a few work-groups in a row,
 * or any box if the kernel cannot tell the difference. */
struct jet_cpu_launch {
    struct jet_kernel_event base;
    struct jet_variant *variant;
    struct jet_code *code; /* that the tiles were cut for */
    size_t tile_size[3];
    size_t tile_count[3];
    size_t groups_per_tile; /* 0 if tiles are not made of groups */
    bool meets_new_buffers;
    _Atomic uint64_t lone_sample; /* see slices.c */
};

/* Finds the variant too, unless that is set. */
cl_int jet_prepare_launch(cl_device_id device, struct jet_kernel_event *event);
/* slices.c. `scratch` may be NULL for a brief launch. */
cl_int jet_run_launch(const struct jet_kernel_event *event, size_t first, size_t count,
                      struct jet_scratch *scratch);

/* Whether the code can run the launch's tiles. */
bool jet_code_fits(const struct jet_cpu_launch *launch, const struct jet_code *code);
cl_int jet_run_tiles(const struct jet_cpu_launch *launch, const struct jet_code *code, size_t first,
                     size_t count, struct jet_scratch *scratch);
