/* The kernel that a block becomes: its arguments are the block's captures, and then its local pointers. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

/* On such a kernel. */
#define JET_ATTRIBUTE_BLOCK "jet-block"

struct jet_block_literal {
    LLVMTypeRef type;
    unsigned alignment;
    bool is_from_clang; /* so that it is known which fields hold no capture */
};

/* `invoked` takes a pointer to the literal, and then the local pointers. The new kernel takes over its name.
 */
LLVMValueRef jet_add_block_kernel(LLVMValueRef invoked, const struct jet_block_literal *literal);

/*
 * Emits the kernel's argument block, as a private variable. In place of each local pointer it has the size,
 * from the array `local_sizes`.
 */
LLVMValueRef jet_build_block_arguments(LLVMBuilderRef builder, LLVMValueRef kernel,
                                       const struct jet_block_literal *literal, LLVMValueRef captures,
                                       LLVMValueRef local_sizes);

/* At the start of the function that the builder is in. */
LLVMValueRef jet_build_entry_variable(LLVMBuilderRef builder, LLVMTypeRef type);
