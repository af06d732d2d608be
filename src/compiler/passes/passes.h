/* Passes over one function that need to know nothing of its kernel. Each file opens with the contract. */
#pragma once

#include "compiler/backend/ir.h"

void jet_align_spills(struct jet_ir *ir, LLVMValueRef function);
void jet_detach_far_pointers(struct jet_ir *ir, LLVMValueRef function);
void jet_give_plain_answers(struct jet_ir *ir, LLVMValueRef function);
void jet_lower_casts(struct jet_ir *ir, LLVMValueRef function);
void jet_order_locks(struct jet_ir *ir, LLVMValueRef function);
void jet_release_volatile_variables(struct jet_ir *ir);
void jet_guard_division(struct jet_ir *ir, LLVMValueRef function);
void jet_cut_long_blocks(struct jet_ir *ir, LLVMValueRef function);
void jet_fix_contraction(struct jet_ir *ir, LLVMValueRef function);
void jet_fuse_logic(struct jet_ir *ir, LLVMValueRef function);
void jet_normalize_addresses(struct jet_ir *ir, LLVMValueRef function);
void jet_promote_half(struct jet_ir *ir, LLVMValueRef function);
void jet_shorten_chains(struct jet_ir *ir, LLVMValueRef function);
void jet_widen_masks(struct jet_ir *ir, LLVMValueRef function);
void jet_widen_subscripted(struct jet_ir *ir, LLVMValueRef function);
void jet_unlock_local_atomics(struct jet_ir *ir, LLVMValueRef function);
void jet_relax_alignment(struct jet_ir *ir, LLVMValueRef function);
