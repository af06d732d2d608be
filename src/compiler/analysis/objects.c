#include "compiler/analysis/objects.h"

#include "abi/kernel.h"

#include <string.h>

enum {
    MAX_MERGES = 16,
};

struct search {
    LLVMValueRef object;
    LLVMValueRef merges[MAX_MERGES];
    unsigned merge_count;
};

static LLVMValueRef strip_offsets(LLVMValueRef pointer)
{
    for (;;) {
        LLVMOpcode opcode = LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : jet_opcode(pointer);
        if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast)
            return pointer;
        pointer = LLVMGetOperand(pointer, 0);
    }
}

static bool visit(struct search *search, LLVMValueRef pointer)
{
    pointer = strip_offsets(pointer);
    if (!LLVMIsAPHINode(pointer) && !LLVMIsASelectInst(pointer)) {
        if (!search->object)
            search->object = pointer;
        return search->object == pointer;
    }
    for (unsigned i = 0; i < search->merge_count; i++)
        if (search->merges[i] == pointer)
            return true;
    if (search->merge_count == MAX_MERGES)
        return false;
    search->merges[search->merge_count++] = pointer;
    for (int i = LLVMIsASelectInst(pointer) ? 1 : 0; i < LLVMGetNumOperands(pointer); i++)
        if (!visit(search, LLVMGetOperand(pointer, (unsigned)i)))
            return false;
    return true;
}

LLVMValueRef jet_find_object(LLVMValueRef pointer)
{
    struct search search = {0};
    if (!visit(&search, pointer) || !search.object)
        return NULL;
    /* Behind a phi, an instruction may have run again since, or in a loop that has been left. */
    return search.merge_count > 0 && LLVMIsAInstruction(search.object) && !LLVMIsAAllocaInst(search.object)
               ? NULL
               : search.object;
}

bool jet_parameter_has(LLVMValueRef value, const char *attribute)
{
    return value && LLVMIsAArgument(value) &&
           jet_has_attribute(LLVMGetParamParent(value), jet_parameter_index(value) + 1, attribute);
}

LLVMValueRef jet_find_small_object(const struct jet_ir *ir, LLVMValueRef pointer)
{
    LLVMValueRef object = jet_find_object(pointer);
    if (!object || LLVMIsAGlobalVariable(object))
        return object && jet_size_of(ir, LLVMGlobalGetValueType(object)) < JET_SMALL_LIMIT ? object : NULL;

    LLVMValueRef owner = object;
    if (LLVMIsALoadInst(object)) {
        owner = jet_find_object(LLVMGetOperand(object, 0));
        if (jet_parameter_has(owner, JET_ATTRIBUTE_HOLDS_SMALL))
            return object;
        if (!jet_parameter_has(owner, JET_ATTRIBUTE_IMAGE))
            return NULL;
    }
    return jet_parameter_has(owner, JET_ATTRIBUTE_SMALL) ? object : NULL;
}

uint64_t jet_dereferenceable_size(LLVMValueRef parameter)
{
    LLVMAttributeRef size = LLVMGetEnumAttributeAtIndex(
        LLVMGetParamParent(parameter), jet_parameter_index(parameter) + 1,
        LLVMGetEnumAttributeKindForName("dereferenceable", strlen("dereferenceable")));
    return size ? LLVMGetEnumAttributeValue(size) : 0;
}

static bool feeds_address(LLVMValueRef value, unsigned depth)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && depth > 0; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool passes_on = LLVMIsABinaryOperator(user) || LLVMIsACastInst(user) || LLVMIsASelectInst(user) ||
                         LLVMIsAIntrinsicInst(user);
        if (LLVMIsAGetElementPtrInst(user) || (passes_on && feeds_address(user, depth - 1)))
            return true;
    }
    return false;
}

bool jet_feeds_address(LLVMValueRef value)
{
    enum {
        DEPTH = 6
    };
    return feeds_address(value, DEPTH);
}
