/* The questions about values, and the small edits, that ir.h declares. */
#include "compiler/ir/ir.h"

#include <stdlib.h>
#include <string.h>

LLVMOpcode jet_opcode(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value);
}

LLVMValueRef jet_callee(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool jet_calls_intrinsic(LLVMValueRef value, const char *name)
{
    LLVMValueRef callee = jet_callee(value);
    unsigned intrinsic = callee ? LLVMGetIntrinsicID(callee) : 0;
    return intrinsic && intrinsic == LLVMLookupIntrinsicID(name, strlen(name));
}

const char *jet_plain_name(LLVMValueRef function, size_t *length)
{
    const char *name = LLVMGetValueName2(function, length);
    if (*length > 2 && strncmp(name, "_Z", 2) == 0) {
        char *rest;
        size_t plain_length = strtoul(name + 2, &rest, 10);
        *length = strnlen(rest, plain_length);
        return rest;
    }
    *length = *length ? strcspn(name, ".") : 0;
    return name;
}

bool jet_is_named(LLVMValueRef function, const char *plain_name)
{
    size_t length;
    const char *name = function ? jet_plain_name(function, &length) : NULL;
    return name && length == strlen(plain_name) && memcmp(name, plain_name, length) == 0;
}

bool jet_is_barrier(LLVMValueRef instruction)
{
    return jet_is_named(jet_callee(instruction), "__jet_barrier");
}

LLVMValueRef jet_accessed_pointer(LLVMValueRef instruction)
{
    switch (jet_opcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return LLVMGetOperand(instruction, 0);
    case LLVMStore:
        return LLVMGetOperand(instruction, 1);
    default:
        return NULL;
    }
}

LLVMTypeRef jet_accessed_type(LLVMValueRef access)
{
    return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
}

bool jet_is_plain_access(LLVMValueRef instruction)
{
    return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) && !LLVMGetVolatile(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
}

unsigned jet_space_of(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(jet_element_type(LLVMTypeOf(pointer)));
}

bool jet_is_kind(LLVMValueRef value, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == kind;
}

LLVMTypeRef jet_element_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

unsigned jet_element_count(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

uint64_t jet_size_of(const struct jet_ir *ir, LLVMTypeRef type)
{
    return LLVMABISizeOfType(ir->layout, type);
}

unsigned jet_bits_of(const struct jet_ir *ir, LLVMTypeRef type)
{
    return (unsigned)LLVMSizeOfTypeInBits(ir->layout, type);
}

bool jet_constant_value(LLVMValueRef value, int64_t *result)
{
    if (!LLVMIsAConstantInt(value) || !jet_is_kind(value, LLVMIntegerTypeKind) ||
        LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
        return false;
    *result = LLVMConstIntGetSExtValue(value);
    return true;
}

unsigned jet_parameter_index(LLVMValueRef parameter)
{
    unsigned index = 0;
    while ((parameter = LLVMGetPreviousParam(parameter)))
        index++;
    return index;
}

bool jet_has_attribute(LLVMValueRef function, LLVMAttributeIndex place, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    return kind ? LLVMGetEnumAttributeAtIndex(function, place, kind)
                : LLVMGetStringAttributeAtIndex(function, place, name, (unsigned)strlen(name));
}

void jet_add_attribute(struct jet_ir *ir, LLVMValueRef function, LLVMAttributeIndex place, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(
        function, place,
        kind ? LLVMCreateEnumAttribute(ir->context, kind, 0)
             : LLVMCreateStringAttribute(ir->context, name, (unsigned)strlen(name), "", 0));
}

void jet_remove_attribute(LLVMValueRef function, LLVMAttributeIndex place, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    if (kind)
        LLVMRemoveEnumAttributeAtIndex(function, place, kind);
    else
        LLVMRemoveStringAttributeAtIndex(function, place, name, (unsigned)strlen(name));
}

static unsigned note_kind(const struct jet_ir *ir, const char *name)
{
    return LLVMGetMDKindIDInContext(ir->context, name, (unsigned)strlen(name));
}

void jet_set_note(struct jet_ir *ir, LLVMValueRef instruction, const char *name, int64_t value)
{
    LLVMMetadataRef number = LLVMValueAsMetadata(LLVMConstInt(ir->i64, (uint64_t)value, true));
    LLVMMetadataRef node = LLVMMDNodeInContext2(ir->context, &number, 1);
    LLVMSetMetadata(instruction, note_kind(ir, name), LLVMMetadataAsValue(ir->context, node));
}

bool jet_get_note(const struct jet_ir *ir, LLVMValueRef instruction, const char *name, int64_t *value)
{
    LLVMValueRef node =
        LLVMIsAInstruction(instruction) ? LLVMGetMetadata(instruction, note_kind(ir, name)) : NULL;
    return node && jet_constant_value(LLVMGetOperand(node, 0), value);
}

void jet_replace(LLVMValueRef instruction, LLVMValueRef replacement)
{
    LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

bool jet_is_below(LLVMIntPredicate predicate)
{
    return predicate == LLVMIntULT || predicate == LLVMIntULE || predicate == LLVMIntSLT ||
           predicate == LLVMIntSLE;
}

LLVMValueRef jet_global_metadata(LLVMValueRef symbol, unsigned kind)
{
    LLVMValueRef node = NULL;
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(symbol, &count);
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
            node = LLVMMetadataAsValue(LLVMGetValueContext(symbol),
                                       LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node;
}

LLVMValueRef jet_function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

size_t jet_count_instructions(LLVMValueRef function)
{
    size_t count = 0;
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            count++;
    return count;
}
