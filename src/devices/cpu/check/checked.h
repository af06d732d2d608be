/* The run time of checked mode, as the rest of the device sees it. */
#pragma once

#include "abi/check.h"
#include "core/commands/kernel_event.h"

/* The faults of one kernel that have been reported. It starts as {0}, and is freed with jet_bytes_free. */
struct jet_reported_faults {
    struct jet_bytes keys;
};

/* What the checks need to know of a variant. */
struct jet_checked_code {
    const struct jet_check_table *table; /* NULL unless it is checked */
    struct jet_reported_faults *reported;
    uint32_t local_size; /* bytes that come before the local arguments */
};

typedef void (*jet_tile_runner)(const struct jet_kernel_event *launch, struct jet_launch *call, size_t first,
                                size_t count);

/* What a checked launch needs after its private memory. */
size_t jet_checked_scratch_size(const struct jet_kernel_event *launch, const struct jet_checked_code *code,
                                const struct jet_launch *call);
/* Runs the tiles by way of `run_tiles`. Gives JET_RAN_WITH_FAULTS if they had any. */
cl_int jet_run_checked(const struct jet_kernel_event *launch, const struct jet_checked_code *code,
                       const struct jet_launch *call, size_t first, size_t count, jet_tile_runner run_tiles);
