/*
 * How a bundle of work-items moves through a function whose branches may divide it.
 *
 * This is partial control-flow linearization (Moll and Hack, PLDI 2018). Blocks are put in an order where
 * each loop and each dominator subtree is contiguous. The bundle always goes to the first block that any of
 * its lanes waits at. A block that no lane can be waiting beyond runs with all lanes on; uniform branches
 * stay.
 *
 * Needs: a function in the form that jet_canonicalize_flow leaves.
 */
#pragma once

#include "compiler/ir/ir.h"

enum {
    JET_NO_BLOCK = -1,
};

/* Blocks refer to each other by their place in the order. */
struct jet_block {
    LLVMBasicBlockRef ir;
    int parent;     /* a dominator in the same loop or, for a header, the preheader */
    int loop;       /* the header of the innermost loop around it */
    int outer_loop; /* for a header: the header of the next loop out */
    int latch;      /* for a header: its loop's last block */
    unsigned depth;
    unsigned successor_count;
    int successors[2];
    bool is_rare; /* by the weights on the branch that leads to it, or to a dominator */

    bool divergent; /* an input to jet_flow_schedule: lanes may differ at its branch */

    /* Results of jet_flow_schedule. */
    bool masked;       /* lanes may be waiting at later blocks */
    bool join;         /* lanes may arrive by different edges, or in different iterations */
    int skip_to;       /* where to go if no lane is here */
    int go_to[2];      /* where to go for each successor; after a divergent branch, where to go forward */
    int same_lanes_as; /* an earlier block that has exactly these lanes, if any */
    uint64_t *waiting; /* a bit for each block that lanes may wait at */
};

struct jet_flow {
    struct jet_block *blocks;
    int count;
    struct jet_map by_block;
};

/* No switches, irreducible loops or second returns; simplified loops; LCSSA. */
void jet_canonicalize_flow(struct jet_ir *ir, LLVMValueRef function);

void jet_flow_init(struct jet_ir *ir, struct jet_flow *flow, LLVMValueRef function);
/* May be called again after more blocks have been marked divergent. */
void jet_flow_schedule(struct jet_flow *flow);

int jet_flow_index(const struct jet_flow *flow, LLVMBasicBlockRef block);
const struct jet_block *jet_flow_block_of(const struct jet_flow *flow, LLVMValueRef instruction);
bool jet_flow_may_wait(const struct jet_flow *flow, int at, int for_block);
/* Whether lanes may leave the loop while others go on. */
bool jet_flow_loop_diverges(const struct jet_flow *flow, int header);
/* In the blocks from `first` to `last`. */
bool jet_flow_has_barrier(const struct jet_flow *flow, int first, int last);
