/* What the two halves of splitting at barriers share. */
#pragma once

#include "compiler/backend/kernel.h"

/* On a load or store that carries a value across a barrier: the number of its slot. */
#define JET_NOTE_SLOT "jet.slot"

struct jet_split {
    struct jet_kernel *kernel;
    struct jet_ir *ir;
    struct jet_shapes group; /* with the whole group as one bundle */
    struct jet_shapes lanes;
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
/* Whether the value can be computed anew after a barrier. */
bool jet_can_recompute(const struct jet_split *s, LLVMValueRef value);
/* After mem2reg: drops the saves of values that a region has not changed. */
void jet_drop_idle_saves(struct jet_ir *ir, LLVMValueRef function);
