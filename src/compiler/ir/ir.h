/*
 * What every pass works with: the module, a builder, memory that is freed in bulk, and shorthands for LLVM-C.
 * This runs in the compiler process only, which may end when it runs out of memory.
 */
#pragma once

#include "compiler/ir/portable.h"
#include "compiler/llvm/llvm.h"
#include "compiler/llvm/workarounds.h"
#include "compiler/target/target.h"

#include <llvm-c/Core.h>

enum {
    JET_PORTABLE_GENERIC = JET_PORTABLE_LOCAL + 1,
};

struct jet_ir {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMDIBuilderRef describer; /* NULL until debug information is made */
    LLVMTargetDataRef layout;
    const struct jet_target *target;
    LLVMTypeRef i1, i8, i32, i64, pointer, nothing;
    struct jet_ir_allocation *allocations;
    /* Why compiling cannot go on, once a pass has said so. */
    struct jet_bytes failure;
};

void jet_ir_init(struct jet_ir *ir, LLVMModuleRef module, const struct jet_target *target);
/* Gives the module the target's triple and layout. */
void jet_ir_retarget(struct jet_ir *ir);
void jet_ir_finish(struct jet_ir *ir);
/* Keeps the first reason only. `culprit` may be NULL. */
void jet_ir_fail(struct jet_ir *ir, const char *reason, LLVMValueRef culprit);

/* Zeroed, and freed by jet_ir_finish. */
void *jet_allocate(struct jet_ir *ir, size_t count, size_t size);
#define JET_NEW(ir, type, count) ((type *)jet_allocate(ir, count, sizeof(type)))

/* Terminated, and freed by jet_ir_finish. */
char *jet_copy_text(struct jet_ir *ir, const char *text, size_t length);

struct jet_values {
    LLVMValueRef *items;
    size_t count;
    size_t capacity;
};

void jet_values_add(struct jet_ir *ir, struct jet_values *values, LLVMValueRef value);
/* Snapshots, so that the caller may change what they list. */
struct jet_values jet_instructions(struct jet_ir *ir, LLVMValueRef function);
/* A user is listed once for each use. */
struct jet_values jet_users(struct jet_ir *ir, LLVMValueRef value);

/* From pointers to pointers. It starts as {0}. */
struct jet_map {
    struct jet_map_entry *entries;
    size_t count;
    size_t capacity;
};

void *jet_map_get(const struct jet_map *map, const void *key);
void jet_map_put(struct jet_ir *ir, struct jet_map *map, const void *key, const void *value);

#define JET_EACH_BLOCK(block, function)                                                                      \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;                                  \
         block = LLVMGetNextBasicBlock(block))
#define JET_EACH_INSTRUCTION(instruction, block)                                                             \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;                             \
         instruction = LLVMGetNextInstruction(instruction))
#define JET_EACH_PHI(phi, block)                                                                             \
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi);                             \
         phi = LLVMGetNextInstruction(phi))
#define JET_EACH_FUNCTION(function, module)                                                                  \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                                     \
         function = LLVMGetNextFunction(function))
#define JET_EACH_VALUE(value, values)                                                                        \
    for (LLVMValueRef *value##_at = (values).items, value;                                                   \
         value##_at != (values).items + (values).count && (value = *value##_at, true); value##_at++)

/* Runs LLVM's passes, written as for `opt -passes`. */
void jet_run_passes(struct jet_ir *ir, LLVMValueRef function, const char *passes);
void jet_run_module_passes(struct jet_ir *ir, const char *passes);

/* 0 unless the value is an instruction. */
LLVMOpcode jet_opcode(LLVMValueRef value);
/* The function that a call calls, or NULL for anything else. */
LLVMValueRef jet_callee(LLVMValueRef value);
bool jet_calls_intrinsic(LLVMValueRef value, const char *name);
/* The function's name without mangling or suffix. It is not terminated. */
const char *jet_plain_name(LLVMValueRef function, size_t *length);
bool jet_is_named(LLVMValueRef function, const char *plain_name);
bool jet_is_barrier(LLVMValueRef instruction);
/* The pointer of a load, store or atomic operation, or NULL. */
LLVMValueRef jet_accessed_pointer(LLVMValueRef instruction);
/* What a load or store moves. */
LLVMTypeRef jet_accessed_type(LLVMValueRef access);
/* A load or store that is neither volatile nor atomic. */
bool jet_is_plain_access(LLVMValueRef instruction);
unsigned jet_space_of(LLVMValueRef pointer);
bool jet_is_kind(LLVMValueRef value, LLVMTypeKind kind);
/* The element of a vector type, or the type itself. */
LLVMTypeRef jet_element_type(LLVMTypeRef type);
unsigned jet_element_count(LLVMTypeRef type);
uint64_t jet_size_of(const struct jet_ir *ir, LLVMTypeRef type);
unsigned jet_bits_of(const struct jet_ir *ir, LLVMTypeRef type);
/* False unless the value is an integer constant of up to 64 bits. */
bool jet_constant_value(LLVMValueRef value, int64_t *result);
unsigned jet_parameter_index(LLVMValueRef parameter);
/* The node of that kind on a function or variable, or NULL. */
LLVMValueRef jet_global_metadata(LLVMValueRef symbol, unsigned kind);
LLVMValueRef jet_function_of(LLVMValueRef instruction);
size_t jet_count_instructions(LLVMValueRef function);
bool jet_is_below(LLVMIntPredicate predicate);

bool jet_has_attribute(LLVMValueRef function, LLVMAttributeIndex place, const char *name);
/* `name` is one of LLVM's attributes without a value, or else one of our own. */
void jet_add_attribute(struct jet_ir *ir, LLVMValueRef function, LLVMAttributeIndex place, const char *name);
void jet_remove_attribute(LLVMValueRef function, LLVMAttributeIndex place, const char *name);
/* A number attached to an instruction as metadata. */
void jet_set_note(struct jet_ir *ir, LLVMValueRef instruction, const char *name, int64_t value);
bool jet_get_note(const struct jet_ir *ir, LLVMValueRef instruction, const char *name, int64_t *value);

void jet_replace(LLVMValueRef instruction, LLVMValueRef replacement);
