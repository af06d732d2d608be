/* Optimisations of code for one work-item. Each file opens with its contract. */
#pragma once

#include "compiler/kernel/kernel.h"

/* loop_arguments.c */
void jet_put_in_known_values(struct jet_kernel *kernel);
void jet_find_loop_arguments(struct jet_kernel *kernel);

/* aliasing.c: the second needs jet_sum_body_events. */
void jet_find_escapes(struct jet_kernel *kernel);
void jet_mark_disjoint_parameters(const struct jet_kernel *kernel, LLVMValueRef function);

void jet_bound_cost(struct jet_kernel *kernel);
void jet_drop_idle_barriers(struct jet_kernel *kernel);
void jet_expand_copies(struct jet_ir *ir, LLVMValueRef function);
void jet_join_ids(struct jet_kernel *kernel);
void jet_mask_remainders(struct jet_ir *ir, LLVMValueRef function);
void jet_replace_retry_loops(struct jet_ir *ir, LLVMValueRef function);
void jet_shorten_chains(struct jet_ir *ir, LLVMValueRef function);
