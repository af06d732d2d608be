/* Those of llvm/workarounds.h that are passes. */
#pragma once

#include "compiler/ir/ir.h"

void jet_align_spills(struct jet_ir *ir, LLVMValueRef function);
void jet_fence_masked_stores(struct jet_ir *ir, LLVMValueRef function);
void jet_widen_subscripted(struct jet_ir *ir, LLVMValueRef function);
