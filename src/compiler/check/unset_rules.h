/* The shadow of each value, from those of its operands. abi/check.h says what a shadow's bytes mean. */
#pragma once

#include "compiler/check/checker.h"

struct jet_shadows {
    struct jet_ir *ir;
    struct jet_map by_value; /* has no entry for a value that is sure to be set */
};

/* Integers of the same size, or i32 in place of i1. NULL for a type that is not followed. */
LLVMTypeRef jet_shadow_type(const struct jet_ir *ir, LLVMTypeRef type);
LLVMValueRef jet_every_byte(LLVMTypeRef type, uint8_t byte);
/* The value's type must be followed. */
LLVMValueRef jet_shadow_of(const struct jet_shadows *shadows, LLVMValueRef value);
/* An i32 that has one of the shadow's bytes that are not 0, if there is any. */
LLVMValueRef jet_build_summary(struct jet_ir *ir, LLVMValueRef shadow);
/* The shadow of what has been computed from a value with this one. */
LLVMValueRef jet_build_computed(struct jet_ir *ir, LLVMValueRef shadow);

/* Needs the shadows of all that comes from memory. Adds those of every value that depends on them. */
void jet_derive_shadows(struct jet_shadows *shadows, LLVMValueRef function, struct jet_values sources);
