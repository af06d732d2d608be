/* From regions to what code generation takes. Each file opens with its contract. */
#pragma once

#include "compiler/kernel/kernel.h"

void jet_let_waiters_take_turns(struct jet_kernel *kernel);
/* work_item_loops.c: returns the entry point. */
LLVMValueRef jet_build_entry(struct jet_kernel *kernel);

void jet_unlock_local_atomics(struct jet_ir *ir, LLVMValueRef function);
void jet_lower_casts(struct jet_ir *ir, LLVMValueRef function);
void jet_promote_half(struct jet_ir *ir, LLVMValueRef function);
void jet_widen_masks(struct jet_ir *ir, LLVMValueRef function);
void jet_lower_sleef(struct jet_ir *ir, LLVMValueRef function);
void jet_relax_alignment(struct jet_ir *ir, LLVMValueRef function);
void jet_fuse_logic(struct jet_ir *ir, LLVMValueRef function);
void jet_poll_deadline(struct jet_ir *ir, LLVMValueRef function);
void jet_cut_long_blocks(struct jet_ir *ir, LLVMValueRef function);
void jet_export_traits(struct jet_kernel *kernel);
