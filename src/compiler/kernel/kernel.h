/* One kernel on its way to machine code. driver/steps.c has the passes in order. */
#pragma once

#include "abi/kernel.h"
#include "compiler/analysis/events.h"
#include "compiler/analysis/shapes.h"
#include "compiler/ir/build.h"
#include "formats/module.h"

/*
 * The body is the kernel with everything inlined, as a function for one work-item. These are its first
 * parameters; the kernel's arguments follow, and then the addresses of its local variables. Its regions have
 * the same parameters. Ids and sizes are i32 when they are known to be small.
 */
enum jet_parameter {
    /* Three of each. */
    JET_LOCAL_ID = 0,
    JET_GLOBAL_ID = 3,
    JET_GROUP_ID = 6,
    JET_LOCAL_SIZE = 9,
    JET_ENQUEUED_LOCAL_SIZE = 12,
    JET_GLOBAL_SIZE = 15,
    JET_GLOBAL_OFFSET = 18,
    JET_GROUP_COUNT = 21,

    JET_DIMENSIONS = 24,
    JET_LANE,      /* the work-item's place in its vector */
    JET_REGION,    /* where the body starts */
    JET_PRIVATE,   /* the private memory of the work-item's vector */
    JET_STATE_IN,  /* values that the whole group keeps across a barrier: as the region found them */
    JET_STATE_OUT, /* and as it leaves them. The first is an i32: the next region, or 0 at the end */
    JET_LAUNCH,
    JET_FIRST_ARGUMENT,
};

/* What runs between barriers. The last four take a count after the body's parameters, and may be NULL. */
struct jet_region {
    LLVMValueRef scalar;
    unsigned successor_count;
    unsigned *successors; /* 0 stands for the end of the kernel */
    jet_events events;    /* of the copy that most work-items run */
    bool waits;           /* see lower/turns.c */
    /* See workgroup/parting.c. */
    bool is_parting;
    unsigned scattered_copy_of;   /* 0 unless it is one */
    struct jet_region_plan *plan; /* the vectorizer's own, from choose-parts to widen */
    unsigned columns;
    unsigned rows;
    unsigned width; /* work-items that run its main part as one */
    double cost;    /* for one work-item, by estimate; 0 where none was made */
    bool fast_covers_all;
    bool checks_stretches;   /* the check costs too much to repeat for each bundle */
    LLVMValueRef fast;       /* a whole bundle, for which `fast_check` holds in every row */
    LLVMValueRef general;    /* one vector, with `count` lanes on */
    LLVMValueRef fast_check; /* whether the assumptions hold for a work-item and the next `count` */
    LLVMValueRef idle_check; /* whether a work-item and the next `count` have nothing to do */
};

/* For a kernel that was built with -g: see debug/debug.h. */
struct jet_debug {
    LLVMMetadataRef scope; /* the kernel's; NULL if it is not for a debugger */
    bool keeps_variables;  /* and not only its lines */
    const char *sources;   /* for JET_SOURCES_SYMBOL */
    size_t sources_size;
};

/* What was asked for. No pass changes it. */
struct jet_asked {
    const struct jet_kernel_info *info;
    struct jet_launch_facts facts;
    struct jet_plan plan;
    enum jet_tier tier;
    unsigned forced_width;
    unsigned checked; /* a set of abi/check_kinds.h */
    bool has_time_limit;
};

/* What was found out about the kernel. Each group is valid after the pass that it names. */
struct jet_found {
    /* sub-groups */
    bool in_lock_step; /* its sub-groups see their lanes, so each is one vector */
    bool is_linear;    /* a group runs as one row, and JET_LOCAL_ID holds the linear id */
    unsigned sub_group_size;
    /* work-item-primitives */
    bool has_barriers;
    bool shares_nothing; /* it has neither barriers nor local memory */
    /* insert-checks */
    bool may_part; /* it is checked, but not for barriers that only some work-items reach */
    /* sum-events */
    jet_events *argument_events;
    /* find-waiting */
    bool waits; /* a work-item may wait for another of its group */
    /* choose-lanes, unless they were given: for each dimension, what they would be and gain by estimate */
    struct jet_lane_option {
        unsigned lanes;
        double gain;
    } lane_options[3];
    bool chases; /* see struct jet_hot_spot */
    /* find-escapes */
    bool pointers_escape; /* memory may be reached other than through the parameter that points to it */
};

/* Where things were put in memory, likewise. */
struct jet_layout {
    /* create-body */
    uint32_t *local_offsets;
    /* private-memory; split-at-barriers adds to it */
    uint64_t private_end;
    uint64_t private_alignment;
    /* split-at-barriers */
    uint64_t state_size;
};

struct jet_kernel {
    struct jet_ir *ir;
    struct jet_asked asked;
    struct jet_found found;
    struct jet_layout layout;
    struct jet_kernel_traits traits; /* what the device is told */
    bool optimize;                   /* until a pass gives that up */

    /* The code, and the pass that makes each form of it. */
    LLVMValueRef original;             /* keep-one-kernel; until it is inlined */
    LLVMValueRef body;                 /* create-body */
    struct jet_values local_variables; /* create-body; they are globals until the body is flat */
    struct jet_values kept;            /* pass-context; see ir/kept.h */
    struct jet_map *wide_versions;     /* choose-lanes; those of kept functions, if there are lanes */
    struct jet_region *regions;        /* split-at-barriers */
    unsigned region_count;
    unsigned scattered_count;  /* copies, which follow the regions */
    LLVMValueRef entry;        /* work-item-loops */
    struct jet_values drivers; /* work-item-loops: the entry, and the functions with regions that it calls */

    /* What only some compilations have. */
    struct jet_checker *checker;
    struct jet_report *report; /* the IR then keeps its lines */
    struct jet_debug debug;
};

/* Scattered copies too. */
#define JET_EACH_REGION(region, kernel)                                                                      \
    for (struct jet_region *region = (kernel)->regions;                                                      \
         region != (kernel)->regions + (kernel)->region_count + (kernel)->scattered_count; region++)

static inline const struct jet_costs *jet_costs(const struct jet_kernel *kernel)
{
    return &kernel->ir->target->costs;
}

/* The size of every tile in a dimension, or 0. */
static inline unsigned jet_known_tile_size(const struct jet_kernel *kernel, unsigned dimension)
{
    const uint16_t *size = kernel->asked.facts.local_size;
    if (kernel->found.is_linear)
        return dimension == 0 ? (unsigned)size[0] * size[1] * size[2] : 1;
    if (kernel->asked.facts.flat[dimension])
        return 1;
    return kernel->traits.ignores_groups ? 0 : size[dimension];
}

/* bundle.c: all need the lanes and their dimension. */
unsigned jet_row_dimension(const struct jet_kernel *kernel);
struct jet_bundle jet_describe_bundle(const struct jet_kernel *kernel, unsigned columns, unsigned rows);
/* Sets the seeds of the ids that run along the lanes. */
void jet_seed_ids(const struct jet_kernel *kernel, struct jet_seed *seeds, struct jet_seed local,
                  struct jet_seed global);

/* group_shapes.c: the shapes of the body or a region, with the whole group as one bundle. */
void jet_analyze_group(struct jet_ir *ir, struct jet_shapes *shapes, LLVMValueRef function);
/* Whether there is a barrier that only some work-items may reach. */
bool jet_has_masked_barrier(const struct jet_shapes *group);

/* sum_events.c: the first starts the sums afresh. `shapes` is NULL for a region that is not widened. */
void jet_sum_body_events(struct jet_kernel *kernel);
void jet_sum_region_events(struct jet_kernel *kernel, struct jet_region *region,
                           const struct jet_shapes *shapes);
