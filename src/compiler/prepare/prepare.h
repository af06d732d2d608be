/* From a program to one kernel's body, in the order of use. Each file opens with its contract. */
#pragma once

#include "compiler/kernel/kernel.h"

/* isolate.c: leaves one kernel and what it needs, and later adds the builtins that those call. */
void jet_isolate_kernel(struct jet_kernel *kernel);
void jet_link_builtins(struct jet_kernel *kernel);
/* Leaves the program's global variables, under the names by which kernels import them. */
void jet_isolate_variables(struct jet_ir *ir);

void jet_lower_printf(LLVMModuleRef module);
void jet_release_volatile_variables(struct jet_ir *ir);
void jet_give_plain_answers(struct jet_ir *ir, LLVMValueRef function);
void jet_guard_division(struct jet_ir *ir, LLVMValueRef function);
void jet_fix_contraction(struct jet_ir *ir, LLVMValueRef function);

void jet_prepare_sub_groups(struct jet_kernel *kernel);
void jet_create_body(struct jet_kernel *kernel);
void jet_flatten_body(struct jet_kernel *kernel);
/* Those of the body or, before there is one, of every function. */
void jet_promote_variables(const struct jet_kernel *kernel);
void jet_place_constants(struct jet_kernel *kernel);
void jet_order_locks(struct jet_ir *ir, LLVMValueRef function);
void jet_detach_far_pointers(struct jet_ir *ir, LLVMValueRef function);

/* primitives.c: those that fix how builtins behave, and those that ask about the work-item. */
void jet_lower_handles(struct jet_kernel *kernel);
void jet_lower_work_item_primitives(struct jet_kernel *kernel);
/* Emits an id or size, as an i64. `parameter` is the first of its three. */
LLVMValueRef jet_build_parameter(struct jet_kernel *kernel, unsigned parameter, unsigned dimension);
