/* Shorthands for emitting IR at the builder's position. */
#pragma once

#include "compiler/ir/ir.h"

/* Of an integer type, or a splat of a vector type. */
LLVMValueRef jet_constant(LLVMTypeRef type, int64_t value);
LLVMValueRef jet_i32(const struct jet_ir *ir, int64_t value);
LLVMValueRef jet_i64(const struct jet_ir *ir, int64_t value);
/* The type with the same number of elements as `shape`, which may be a scalar. */
LLVMTypeRef jet_type_like(LLVMTypeRef shape, LLVMTypeRef element);

/* Appends a block to the function that the builder is in. */
LLVMBasicBlockRef jet_new_block(struct jet_ir *ir, const char *name);
/* Cuts the block before the instruction and returns the second half. The builder is to end the first. */
LLVMBasicBlockRef jet_open_gap(struct jet_ir *ir, LLVMValueRef instruction);
/* Likewise, after the function's variables. */
LLVMBasicBlockRef jet_open_entry(struct jet_ir *ir, LLVMValueRef function);
/* Puts the builder after the instruction, and after the block's phis. */
void jet_position_after(struct jet_ir *ir, LLVMValueRef instruction);
/* Puts the builder where the user needs this operand: before it or, for a phi, at the end of that edge. */
void jet_position_for_operand(struct jet_ir *ir, LLVMValueRef user, unsigned operand);
/* An alloca at the start of the function that the builder is in. */
LLVMValueRef jet_build_variable(struct jet_ir *ir, LLVMTypeRef type, const char *name);
LLVMValueRef jet_build_read(struct jet_ir *ir, LLVMValueRef variable);

LLVMValueRef jet_build_load(struct jet_ir *ir, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment);
LLVMValueRef jet_build_store(struct jet_ir *ir, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment);
/* A pointer, or a vector of them, plus a number of bytes. */
LLVMValueRef jet_build_offset(struct jet_ir *ir, LLVMValueRef pointer, LLVMValueRef bytes);
/* An integer or pointer plus a constant. */
LLVMValueRef jet_build_step(struct jet_ir *ir, LLVMValueRef value, int64_t step);
LLVMValueRef jet_build_splat(struct jet_ir *ir, LLVMValueRef scalar, unsigned count);
/* `second` may be NULL. An index of -1 gives poison. */
LLVMValueRef jet_build_shuffle(struct jet_ir *ir, LLVMValueRef first, LLVMValueRef second, const int *indices,
                               unsigned count);
/* Elements start, start + step, ... of the vector; those past its end are poison. */
LLVMValueRef jet_build_slice(struct jet_ir *ir, LLVMValueRef vector, int start, int step, unsigned count);
/* Joins `count` vectors of one type, using the array as scratch. */
LLVMValueRef jet_build_concatenation(struct jet_ir *ir, LLVMValueRef *vectors, unsigned count);
LLVMValueRef jet_build_call(struct jet_ir *ir, LLVMValueRef function, LLVMValueRef *arguments);
LLVMValueRef jet_build_intrinsic(struct jet_ir *ir, const char *name, LLVMTypeRef result,
                                 const LLVMValueRef *arguments, size_t count);
LLVMValueRef jet_build_binary_intrinsic(struct jet_ir *ir, const char *name, LLVMValueRef a, LLVMValueRef b);
/* The condition, with a hint at its usual outcome. */
LLVMValueRef jet_build_expectation(struct jet_ir *ir, LLVMValueRef condition, bool usual);
/* A copy of the instruction, with the same operands. */
LLVMValueRef jet_build_copy(struct jet_ir *ir, LLVMValueRef instruction);

/* for (index = 0; index < limit; index += step), for a limit above 0. */
struct jet_loop {
    LLVMValueRef index;
    LLVMValueRef limit;
    int64_t step;
};

struct jet_loop jet_begin_loop(struct jet_ir *ir, LLVMValueRef limit, int64_t step, const char *name);
void jet_end_loop(struct jet_ir *ir, const struct jet_loop *loop);

/* The function of that name, declared if need be as one that only computes. */
LLVMValueRef jet_declare_pure(struct jet_ir *ir, const char *name, LLVMTypeRef type);
/* An internal function with the parameters of `model` and one more i32. The builder is put at its start. */
LLVMValueRef jet_begin_function_like(struct jet_ir *ir, LLVMValueRef model, LLVMTypeRef result,
                                     const char *suffix);
