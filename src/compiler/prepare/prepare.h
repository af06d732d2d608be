/* From a program to one kernel's body, in the order of use. Each file opens with its contract. */
#pragma once

#include "compiler/kernel/kernel.h"

/* On a function that the program marked noinline. */
#define JET_ATTRIBUTE_WANTS_CALLS "jet-wants-calls"

/* These two work on a whole program. */
void jet_turn_recursion_into_loops(LLVMModuleRef module);
void jet_number_variables(LLVMModuleRef module);

/* isolate.c: leaves one kernel and what it needs, and later adds the builtins that those call. */
void jet_isolate_kernel(struct jet_kernel *kernel);
void jet_link_builtins(struct jet_kernel *kernel);
/* Leaves the program's global variables, under the names by which kernels import them. */
void jet_isolate_variables(struct jet_ir *ir);
/* Adds the contents of JET_HOST_VARIABLES_SYMBOL, without a name. */
LLVMValueRef jet_list_host_variables(struct jet_ir *ir);

void jet_lower_printf(LLVMModuleRef module);
void jet_release_volatile_variables(struct jet_ir *ir);
void jet_give_plain_answers(struct jet_ir *ir, LLVMValueRef function);
void jet_settle_relaxed_math(struct jet_ir *ir, LLVMValueRef function);
void jet_expand_constant_powers(struct jet_ir *ir, LLVMValueRef function);
void jet_pair_trig(struct jet_ir *ir, LLVMValueRef function);
void jet_guard_division(struct jet_ir *ir, LLVMValueRef function);
void jet_fix_contraction(struct jet_ir *ir, LLVMValueRef function);

void jet_prepare_sub_groups(struct jet_kernel *kernel);
void jet_create_body(struct jet_kernel *kernel);
/* choose_calls.c. The second says whether `count` calls to a flat function had better stay calls. */
void jet_choose_calls(struct jet_kernel *kernel);
bool jet_is_worth_keeping(const struct jet_kernel *kernel, LLVMValueRef function, double size, double count);
void jet_flatten_body(struct jet_kernel *kernel);
void jet_pass_context(struct jet_kernel *kernel);
/* Those of every function, if it is NULL. */
void jet_promote_variables(const struct jet_kernel *kernel, LLVMValueRef function);
void jet_place_constants(struct jet_kernel *kernel);
void jet_order_locks(struct jet_ir *ir, LLVMValueRef function);
void jet_detach_far_pointers(struct jet_ir *ir, LLVMValueRef function);
/* hidden_pointers.c */
void jet_find_global_pointers(struct jet_kernel *kernel);
void jet_separate_local_memory(struct jet_kernel *kernel);

/* primitives.c: those that fix how builtins behave, and those that ask about the work-item. */
void jet_lower_handles(struct jet_kernel *kernel);
void jet_lower_work_item_primitives(struct jet_kernel *kernel);
/* Emits an id or size, as an i64. `parameter` is the first of its three. */
LLVMValueRef jet_build_parameter(struct jet_kernel *kernel, unsigned parameter, unsigned dimension);
