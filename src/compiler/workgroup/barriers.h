/* What the steps of splitting at barriers share. */
#pragma once

#include "compiler/kernel/kernel.h"

/* On a load or store that carries a value across a barrier: the number of its slot. */
#define JET_NOTE_SLOT "jet.slot"
/* On the store that ends a region at a barrier: the region that starts there. */
#define JET_NOTE_NEXT_REGION "jet.next"

struct jet_split {
    struct jet_kernel *kernel;
    struct jet_ir *ir;
    struct jet_shapes group; /* with the whole group as one bundle */
    struct jet_shapes lanes;
    bool has_masked_barrier;
    /* The first block of each region but region 0. Its only predecessor ends in the barrier. */
    LLVMBasicBlockRef *starts;
    unsigned count;
    unsigned *region_at; /* by place in the flow: the region that starts there, or 0 */
    struct jet_values *predecessors;
    unsigned *visited;
    unsigned visit;
    int *pending;
    struct jet_map slots;
    struct jet_map objects; /* what each pointer points into */
};

/* live_values.c */
void jet_carry_values(struct jet_split *s);
/* After mem2reg: drops the saves of values that a region has not changed. */
void jet_drop_idle_saves(struct jet_ir *ir, const struct jet_region *region);

/* parting.c: before idle saves are dropped. `regions` must have room for a copy of each. */
void jet_allow_parting(struct jet_kernel *kernel);
/* These emit the entry point's share. Between groups, and while a group is together, all rooms are empty. */
LLVMValueRef jet_build_empty_rooms(const struct jet_kernel *kernel);
/* After a parting region: goes to `parted` unless just one room is taken, which then becomes the state. */
void jet_enter_only_room(const struct jet_kernel *kernel, const struct jet_region *region, LLVMValueRef rooms,
                         LLVMValueRef state, LLVMBasicBlockRef parted);
/* Makes the first room that is waited in the state, and returns its number: 0 if all have returned. */
LLVMValueRef jet_enter_first_room(const struct jet_kernel *kernel, LLVMValueRef rooms, LLVMValueRef state);
