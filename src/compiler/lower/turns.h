/* The share of the loops over work-items in a region whose work-items wait: see turns.c. */
#pragma once

#include "compiler/lower/lower.h"

struct jet_turns {
    LLVMValueRef is_again;
    LLVMValueRef some_wait;
    LLVMBasicBlockRef start;
};

/* Around the loops over a group. */
struct jet_turns jet_begin_turns(struct jet_ir *ir);
void jet_end_turns(struct jet_ir *ir, const struct jet_turns *turns);
/* Around each call of the region. */
void jet_open_frame(struct jet_ir *ir, const struct jet_turns *turns, LLVMValueRef frame);
void jet_close_frame(struct jet_ir *ir, const struct jet_turns *turns, LLVMValueRef frame);
