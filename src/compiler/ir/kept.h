/*
 * Functions that are kept out of line, so that their code exists once. From the pass-context pass on, each
 * has the body's fixed parameters before its own, and its variables lie in the work-item's private memory.
 */
#pragma once

#include "compiler/ir/ir.h"

#define JET_ATTRIBUTE_KEPT "jet-kept"

/* What a call to it amounts to, with all that it calls. */
struct jet_call_summary {
    uint64_t events;
    uint64_t size; /* instructions */
};

/* `function` may be NULL. */
bool jet_is_kept(LLVMValueRef function);
void jet_set_call_summary(struct jet_ir *ir, LLVMValueRef function, struct jet_call_summary summary);
/* Zeros if it has none yet. */
struct jet_call_summary jet_call_summary(LLVMValueRef function);
