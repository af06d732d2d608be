/* The run time of checked mode, as the rest of the device sees it. */
#pragma once

#include "abi/check.h"
#include "core/commands/kernel_event.h"

/* What the launches of one kernel have met. It starts as {0}. */
struct jet_check_history {
    struct jet_bytes faults; /* under the context's lock */
    /* As the launch facts. A bit stays, so that there are few variants. */
    _Atomic uint32_t unset_arguments;
    _Atomic uint32_t write_only_arguments;
};

/* What the checks need to know of a variant. */
struct jet_checked_code {
    const struct jet_check_table *table; /* NULL unless it is checked */
    struct jet_check_history *history;
    uint32_t local_size; /* bytes that come before the local arguments */
};

typedef void (*jet_tile_runner)(const struct jet_kernel_event *launch, struct jet_launch *call, size_t first,
                                size_t count);

void jet_add_check_facts(const struct jet_kernel_event *launch, struct jet_check_history *history,
                         struct jet_launch_facts *facts);
/* What a checked launch needs after its private memory. */
size_t jet_checked_scratch_size(const struct jet_kernel_event *launch, const struct jet_checked_code *code,
                                const struct jet_launch *call);
/* Runs the tiles by way of `run_tiles`. Gives JET_RAN_WITH_FAULTS if they had any. */
cl_int jet_run_checked(const struct jet_kernel_event *launch, const struct jet_checked_code *code,
                       const struct jet_launch *call, size_t first, size_t count, jet_tile_runner run_tiles);
