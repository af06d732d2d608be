/* The agreement between the CPU device and the back end: how the code is called, and what it says of itself.
 */
#pragma once

#include "abi/launch_facts.h"
#include "abi/plan.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    /* Stays this far below 2^31, so that idle lanes next to active ones overflow nothing either. */
    JET_SMALL_LIMIT = INT32_MAX - (1 << 24),
    /* The most work-items that a tile has in one dimension. */
    JET_MAX_TILE_SIZE = 1 << 16,
    /* Unused bytes around each local variable and argument, and around private memory. */
    JET_SCRATCH_PADDING = 128,
};

enum jet_tier {
    JET_TIER_OPTIMIZED,
    /* Made in little time, for a launch to start on. A kernel that is not to be optimised has no such code.
     */
    JET_TIER_QUICK,
};

/* What the back end found out about a variant. Its object file holds this as JET_TRAITS_SYMBOL. */
struct jet_kernel_traits {
    uint64_t events;             /* a cl_hardware_event_set_jetcl */
    uint64_t private_size;       /* bytes per slot */
    uint32_t frame_size;         /* and further ones at the end of private memory, for work-items that wait */
    uint32_t local_size;         /* bytes that come before the local arguments */
    uint32_t alignment;          /* that local and private memory need; a power of two */
    uint32_t bounded_cost;       /* instructions per work-item at most; 0 if there is no bound */
    uint32_t lanes;              /* work-items per vector */
    uint32_t lane_dimension;     /* the dimension that runs along a vector */
    uint32_t bundle_size[3];     /* work-items that run as one, at most */
    uint32_t hot_width;          /* and as many as do where most time goes, by estimate */
    uint32_t keeps_group_slots;  /* every work-item of a group has a slot, not just those of a bundle */
    uint32_t ignores_groups;     /* the kernel cannot tell how the range is cut, so tiles may be any size */
    uint32_t loop_arguments;     /* a bit for each argument that bounds an innermost loop */
    uint32_t any_local_size;     /* it does not rely on the local size of its facts */
    uint32_t reuses_across_rows; /* tiles should be near square */
    uint32_t size;               /* instructions, before widening */
    enum jet_tier tier;
    struct jet_plan plan;
    /* Plans near this one, the most promising first. Those after the last have no lanes. */
    struct jet_plan alternatives[JET_MAX_ALTERNATIVES];
};

/* One call of a variant runs `tile_run` tiles along dimension 0. A tile is a work-group, unless the
 * variant ignores groups. */
struct jet_launch {
    const void *args;
    void *local_memory;
    void *private_memory;
    uint64_t local_memory_size;
    uint64_t private_memory_size;
    uint64_t dimensions;
    uint64_t global_offset[3];
    uint64_t global_size[3];
    uint64_t enqueued_local_size[3];
    uint64_t group_count[3];
    uint64_t tile_size[3];
    uint64_t first_tile[3];
    uint64_t tile_run;
};

typedef void (*jet_entry_fn)(const struct jet_launch *launch);

#define JET_ENTRY_PREFIX "jet.kernel."
#define JET_TRAITS_SYMBOL "jet.traits"
/* A cl_hardware_event_set_jetcl for each argument. */
#define JET_ARGUMENT_EVENTS_SYMBOL "jet.argument_events"
#define JET_VARIABLE_PREFIX "jet.variable."
