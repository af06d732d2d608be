/* Which accesses may keep a work-item in a loop until another has done something: polls and locks. */
#pragma once

#include "compiler/analysis/flow.h"

/* Whether the access is atomic or volatile, and what it finds is used. */
bool jet_watches_memory(LLVMValueRef instruction);
/* Whether what the access finds can keep a loop around it going, for good if nobody else acts. */
bool jet_decides_loop(struct jet_ir *ir, const struct jet_flow *flow, LLVMValueRef access);
/* Whether lanes could deadlock at the instruction. This errs on the side of yes. */
bool jet_may_wait(struct jet_ir *ir, const struct jet_flow *flow, LLVMValueRef instruction);
/* The accesses that decide a loop with no barrier in it. With one, it is the whole group that waits. */
struct jet_values jet_find_waits(struct jet_ir *ir, LLVMValueRef function, bool with_retries);
