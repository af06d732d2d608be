/* Loops that repeat a compare-and-exchange until it succeeds. They go on only while others make progress. */
#pragma once

#include "compiler/analysis/flow.h"

LLVMValueRef jet_without_bit_casts(LLVMValueRef value);
/* Whether the exchange's innermost loop is one, and expects in each turn what the memory was seen to hold. */
bool jet_is_retried(const struct jet_ir *ir, const struct jet_flow *flow, LLVMValueRef exchange);
/* Whether the loop is one, and no loop around it can depend on what it finds. */
bool jet_only_retries(const struct jet_ir *ir, const struct jet_flow *flow, int header);
