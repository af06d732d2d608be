/*
 * Mark where unset values start and where they decide something, before variables move into registers.
 *
 *     x = alloca       =>    x = alloca; memset(x, mark_unset(name, size), size)
 *     br c, a, b       =>    mark_decision(c, place); br c, a, b
 *
 * Variables that hold pointers are left alone, so that those can still be followed to their objects.
 */
#include "compiler/check/checker.h"

#include <stdio.h>
#include <string.h>

enum {
    LARGEST_FOLLOWED_VARIABLE = 16 << 10,
    /* LLVM's encoding of memory(inaccessiblemem: readwrite). */
    TOUCHES_OWN_MEMORY = 3 << 2,
};

static bool holds_only_numbers(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            if (!holds_only_numbers(LLVMStructGetTypeAtIndex(type, i)))
                return false;
        return true;
    case LLVMArrayTypeKind:
    case LLVMVectorTypeKind:
        return holds_only_numbers(LLVMGetElementType(type));
    default:
        return LLVMGetTypeKind(type) != LLVMPointerTypeKind && LLVMGetTypeKind(type) != LLVMTargetExtTypeKind;
    }
}

static void fill(struct jet_ir *ir, LLVMValueRef variable, int64_t size)
{
    int64_t name = -1;
    jet_get_note(ir, variable, JET_NOTE_NAME, &name);
    LLVMTypeRef type = LLVMFunctionType(ir->i8, (LLVMTypeRef[]){ir->i32, ir->i32}, 2, false);
    LLVMValueRef byte = jet_build_call(ir, jet_declare_pure(ir, JET_MARK_UNSET, type),
                                       (LLVMValueRef[]){jet_i32(ir, name), jet_i32(ir, size)});
    LLVMBuildMemSet(ir->builder, variable, byte, jet_i64(ir, size), LLVMGetAlignment(variable));
}

static void mark_variable(struct jet_ir *ir, LLVMValueRef variable, LLVMValueRef start)
{
    uint64_t size = jet_size_of(ir, LLVMGetAllocatedType(variable));
    if (size == 0 || size > LARGEST_FOLLOWED_VARIABLE || !holds_only_numbers(LLVMGetAllocatedType(variable)))
        return;
    bool has_lifetime = false;
    struct jet_values users = jet_users(ir, variable);
    JET_EACH_VALUE (user, users) {
        if (!jet_calls_intrinsic(user, "llvm.lifetime.start"))
            continue;
        has_lifetime = true;
        jet_position_after(ir, user);
        fill(ir, variable, (int64_t)size);
    }
    if (has_lifetime)
        return;
    LLVMPositionBuilderBefore(ir->builder, start);
    fill(ir, variable, (int64_t)size);
}

void jet_mark_unset_variables(struct jet_checker *c, LLVMValueRef function)
{
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    LLVMValueRef start = first;
    struct jet_values variables = {0};
    for (; LLVMIsAAllocaInst(start); start = LLVMGetNextInstruction(start))
        jet_values_add(c->ir, &variables, start);
    for (size_t i = 0; i < variables.count; i++)
        mark_variable(c->ir, variables.items[i], start);
}

void jet_mark_decision(struct jet_ir *ir, LLVMValueRef branch, LLVMValueRef place)
{
    LLVMValueRef condition = LLVMIsASwitchInst(branch) ? LLVMGetOperand(branch, 0) : LLVMGetCondition(branch);
    char name[48];
    snprintf(name, sizeof name, JET_MARK_DECISION ".%u", jet_bits_of(ir, LLVMTypeOf(condition)));
    LLVMValueRef mark = jet_build_named_call(ir, name, ir->nothing, (LLVMValueRef[]){condition, place}, 2);
    unsigned memory = LLVMGetEnumAttributeKindForName("memory", strlen("memory"));
    LLVMAddAttributeAtIndex(jet_callee(mark), LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(ir->context, memory, TOUCHES_OWN_MEMORY));
    jet_add_attribute(ir, jet_callee(mark), LLVMAttributeFunctionIndex, "willreturn");
}
