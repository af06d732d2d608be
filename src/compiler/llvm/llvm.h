/* Analyses and transformations that LLVM has and LLVM-C lacks. */
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct jet_llvm_block {
    LLVMBasicBlockRef block;
    LLVMBasicBlockRef dominator;    /* immediate; NULL for the entry */
    LLVMBasicBlockRef header;       /* of the innermost loop around it, or NULL */
    LLVMBasicBlockRef outer_header; /* of the loop around that loop, or NULL */
};

/* The reachable blocks in reverse post-order. Returns their number. */
size_t jet_llvm_describe_blocks(LLVMValueRef function, struct jet_llvm_block *blocks);
bool jet_llvm_is_irreducible(LLVMValueRef function);

/* Changes one of LLVM's command-line options, which LLVM-C can set only once. */
void jet_llvm_set_option(const char *name, const char *value);

bool jet_llvm_knows_cpu(LLVMTargetRef architecture, const char *triple, const char *cpu);
/* `features` reads like "+avx2,+fma". */
bool jet_llvm_has_features(LLVMTargetMachineRef machine, const char *features);

struct jet_llvm_bits {
    uint64_t zeros;
    uint64_t ones;
};

/* The bits that are known of an integer of up to 64 bits; it is taken as zero-extended. */
struct jet_llvm_bits jet_llvm_known_bits(LLVMValueRef integer, LLVMTargetDataRef layout);
bool jet_llvm_is_speculatable(LLVMValueRef instruction);
bool jet_llvm_has_side_effects(LLVMValueRef instruction);
bool jet_llvm_may_read_memory(LLVMValueRef instruction);
bool jet_llvm_is_elementwise(unsigned intrinsic);
bool jet_llvm_operand_stays_scalar(unsigned intrinsic, unsigned operand);
/* For intrinsics that only carry hints, such as lifetimes and assumptions. */
bool jet_llvm_is_hint(LLVMValueRef instruction);

/* Finds the overload from the types. */
LLVMValueRef jet_llvm_build_intrinsic(LLVMBuilderRef builder, unsigned intrinsic, LLVMTypeRef result,
                                      const LLVMValueRef *arguments, size_t count);
/* Does nothing unless `to` is an instruction. */
void jet_llvm_copy_flags(LLVMValueRef to, LLVMValueRef from);
void jet_llvm_drop_poison_flags(LLVMValueRef instruction);
/* LLVMSetFastMathFlags only adds to them. */
void jet_llvm_set_math_flags(LLVMValueRef instruction, LLVMFastMathFlags flags);

/* A copy of the function with only the blocks that it reaches when `parameter`, if not NULL, is `value`. */
LLVMValueRef jet_llvm_specialize(LLVMValueRef function, LLVMValueRef parameter, LLVMValueRef value);
bool jet_llvm_inline(LLVMValueRef call);
/* Returns the new block, which starts with `instruction`. The old one branches to it. */
LLVMBasicBlockRef jet_llvm_split_block(LLVMValueRef instruction);
/* Leaves a second loop for the turns that do not make up a full count. */
bool jet_llvm_unroll(LLVMBasicBlockRef header, unsigned count);
void jet_llvm_remove_unreachable_blocks(LLVMValueRef function);
/* Turns the constant expressions that use the constant into instructions. */
void jet_llvm_expand_constant_users(LLVMValueRef constant);
void jet_llvm_infer_address_spaces(LLVMValueRef function, unsigned generic_space);
/* Replaces an atomicrmw or cmpxchg with plain instructions. */
void jet_llvm_lower_atomic(LLVMValueRef instruction);

#ifdef __cplusplus
}
#endif
