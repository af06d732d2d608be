/* One kernel on its way to machine code. emit.c has the steps in order. */
#pragma once

#include "compiler/abi.h"
#include "compiler/backend/build.h"
#include "compiler/backend/events.h"
#include "compiler/module.h"
#include "compiler/vectorize/shapes.h"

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
    /* See passes/parting.c. */
    bool is_parting;
    unsigned scattered_copy_of; /* 0 unless it is one */
    unsigned columns;
    unsigned rows;
    bool fast_covers_all;
    bool checks_stretches;   /* the check costs too much to repeat for each bundle */
    LLVMValueRef fast;       /* a whole bundle, for which `fast_check` holds in every row */
    LLVMValueRef general;    /* one vector, with `count` lanes on */
    LLVMValueRef fast_check; /* whether the assumptions hold for a work-item and the next `count` */
    LLVMValueRef idle_check; /* whether a work-item and the next `count` have nothing to do */
};

/* For a kernel that was built with -g: see passes/debug.h. */
struct jet_debug {
    LLVMMetadataRef scope; /* the kernel's; NULL if it is not for a debugger */
    bool keeps_variables;  /* and not only its lines */
    const char *sources;   /* for JET_SOURCES_SYMBOL */
    size_t sources_size;
};

struct jet_kernel {
    struct jet_ir *ir;
    const struct jet_kernel_info *info;
    struct jet_launch_facts facts;
    unsigned forced_width;
    bool optimize;
    bool checked;
    struct jet_checker *checker;
    struct jet_report *report; /* NULL unless one is wanted; the IR then keeps its lines */
    struct jet_debug debug;

    LLVMValueRef body;
    LLVMValueRef entry;
    struct jet_values
        drivers; /* the functions that hold the regions in the end: the entry, and those it calls */
    struct jet_values local_variables; /* as globals, until the body is flat */
    uint32_t *local_offsets;
    bool has_barriers;
    bool shares_nothing;  /* it has neither barriers nor local memory */
    bool pointers_escape; /* memory may be reached other than through the parameter that points to it */
    bool in_lock_step;    /* its sub-groups see their lanes, so each is one vector */
    bool is_linear;       /* a group runs as one row, and JET_LOCAL_ID holds the linear id */
    unsigned sub_group_size;
    jet_events *argument_events;
    unsigned row_dimension;
    uint64_t private_end;
    uint64_t private_alignment;
    uint64_t state_size;
    struct jet_region *regions;
    unsigned region_count;
    unsigned scattered_count; /* copies, which follow the regions */
    struct jet_kernel_traits traits;
};

/* Scattered copies too. */
#define JET_EACH_REGION(region, kernel)                                                                      \
    for (struct jet_region *region = (kernel)->regions;                                                      \
         region != (kernel)->regions + (kernel)->region_count + (kernel)->scattered_count; region++)

/* The size of every tile in a dimension, or 0. */
static inline unsigned jet_known_tile_size(const struct jet_kernel *kernel, unsigned dimension)
{
    const uint16_t *size = kernel->facts.local_size;
    if (kernel->is_linear)
        return dimension == 0 ? (unsigned)size[0] * size[1] * size[2] : 1;
    if (kernel->facts.flat[dimension])
        return 1;
    return kernel->traits.ignores_groups ? 0 : size[dimension];
}

/* passes/isolate.c: leaves one kernel and what it needs, builtins included, and returns that kernel. */
LLVMValueRef jet_isolate_kernel(const struct jet_kernel *kernel);
/* Leaves the program's global variables, under the names by which kernels import them. */
void jet_isolate_variables(struct jet_ir *ir);

/* passes/sub_groups.c */
void jet_prepare_sub_groups(struct jet_kernel *kernel, LLVMValueRef original);
/* passes/kernel_body.c */
void jet_create_body(struct jet_kernel *kernel, LLVMValueRef original);
/* passes/flatten.c */
void jet_flatten_body(struct jet_kernel *kernel);
/* passes/promote_variables.c: those of the body or, before there is one, of every function. */
void jet_promote_variables(const struct jet_kernel *kernel);
/* passes/constant_tables.c */
void jet_place_constants(struct jet_kernel *kernel);
/* passes/primitives.c: those that fix how builtins behave, and those that ask about the work-item. */
void jet_lower_handles(struct jet_kernel *kernel);
void jet_lower_work_item_primitives(struct jet_kernel *kernel);
/* Emits an id or size, as an i64. `parameter` is the first of its three. */
LLVMValueRef jet_build_parameter(struct jet_kernel *kernel, unsigned parameter, unsigned dimension);
/* passes/loop_arguments.c */
void jet_put_in_known_values(struct jet_kernel *kernel);
void jet_find_loop_arguments(struct jet_kernel *kernel);
/* passes/idle_barriers.c */
void jet_drop_idle_barriers(struct jet_kernel *kernel);
/* passes/sum_events.c: the first starts the sums afresh. `shapes` is NULL for a region that is not widened.
 */
void jet_sum_body_events(struct jet_kernel *kernel);
void jet_sum_region_events(struct jet_kernel *kernel, struct jet_region *region,
                           const struct jet_shapes *shapes);
/* passes/aliasing.c: the second needs jet_sum_body_events. */
void jet_find_escapes(struct jet_kernel *kernel);
void jet_mark_disjoint_parameters(const struct jet_kernel *kernel, LLVMValueRef function);

/* passes/private_memory.c */
void jet_place_private_memory(struct jet_kernel *kernel);
/* Reserves bytes in each work-item's slot, and returns where they start. */
uint64_t jet_reserve_private(struct jet_kernel *kernel, uint64_t size, uint64_t alignment);
/* Emits the address of this work-item's `size` bytes at that place, which lie beside those of the other
 * lanes. */
LLVMValueRef jet_build_private_address(const struct jet_kernel *kernel, LLVMValueRef function, uint64_t place,
                                       uint64_t size);

/* passes/barriers.c */
void jet_split_at_barriers(struct jet_kernel *kernel);
/* passes/group_shapes.c: the shapes of the body or a region, with the whole group as one bundle. */
void jet_analyze_group(struct jet_ir *ir, struct jet_shapes *shapes, LLVMValueRef function);
/* Whether there is a barrier that only some work-items may reach. */
bool jet_has_masked_barrier(const struct jet_shapes *group);
/* vectorize/lanes.c */
void jet_choose_lanes(struct jet_kernel *kernel);
struct jet_bundle jet_describe_bundle(const struct jet_kernel *kernel, unsigned columns, unsigned rows);
/* vectorize/plan.c */
void jet_vectorize_region(struct jet_kernel *kernel, struct jet_region *region);
/* passes/work_item_loops.c: returns the entry point. */
LLVMValueRef jet_build_entry(struct jet_kernel *kernel);

/* emit.c. `observe` sees the module after each step, and may end the compilation by returning false. */
struct jet_observer {
    bool (*observe)(const struct jet_observer *observer, const struct jet_kernel *kernel, const char *step);
};

bool jet_compile_kernel(struct jet_kernel *kernel, const struct jet_observer *observer);

/* orders.c */
bool jet_wants_optimization(LLVMModuleRef module, const char *kernel_name);
bool jet_generate_code(struct jet_ir *ir, LLVMCodeGenFileType type, struct jet_bytes *output);
