#include "compiler/ir/build.h"

#include <string.h>

LLVMValueRef jet_constant(LLVMTypeRef type, int64_t value)
{
    LLVMTypeRef element = jet_element_type(type);
    unsigned bits = LLVMGetIntTypeWidth(element);
    uint64_t kept = bits < 64 ? (uint64_t)value & ((UINT64_C(1) << bits) - 1) : (uint64_t)value;
    LLVMValueRef scalar = LLVMConstInt(element, kept, bits >= 64);
    if (element == type)
        return scalar;
    unsigned count = LLVMGetVectorSize(type);
    LLVMValueRef elements[count];
    for (unsigned i = 0; i < count; i++)
        elements[i] = scalar;
    return LLVMConstVector(elements, count);
}

LLVMValueRef jet_i32(const struct jet_ir *ir, int64_t value)
{
    return jet_constant(ir->i32, value);
}

LLVMValueRef jet_i64(const struct jet_ir *ir, int64_t value)
{
    return jet_constant(ir->i64, value);
}

LLVMTypeRef jet_type_like(LLVMTypeRef shape, LLVMTypeRef element)
{
    bool is_vector = LLVMGetTypeKind(shape) == LLVMVectorTypeKind;
    return is_vector ? LLVMVectorType(element, LLVMGetVectorSize(shape)) : element;
}

static LLVMValueRef current_function(const struct jet_ir *ir)
{
    return LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir->builder));
}

LLVMBasicBlockRef jet_new_block(struct jet_ir *ir, const char *name)
{
    return LLVMAppendBasicBlockInContext(ir->context, current_function(ir), name);
}

LLVMBasicBlockRef jet_open_gap(struct jet_ir *ir, LLVMValueRef instruction)
{
    LLVMBasicBlockRef first = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef second = jet_llvm_split_block(instruction);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(first));
    LLVMPositionBuilderAtEnd(ir->builder, first);
    return second;
}

LLVMBasicBlockRef jet_open_entry(struct jet_ir *ir, LLVMValueRef function)
{
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    return jet_open_gap(ir, first);
}

void jet_position_after(struct jet_ir *ir, LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    while (LLVMIsAPHINode(next))
        next = LLVMGetNextInstruction(next);
    LLVMPositionBuilderBefore(ir->builder, next);
}

void jet_position_for_operand(struct jet_ir *ir, LLVMValueRef user, unsigned operand)
{
    if (LLVMIsAPHINode(user))
        user = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, operand));
    LLVMPositionBuilderBefore(ir->builder, user);
}

LLVMValueRef jet_build_variable(struct jet_ir *ir, LLVMTypeRef type, const char *name)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(current_function(ir));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir->context);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef variable = LLVMBuildAlloca(builder, type, name);
    LLVMDisposeBuilder(builder);
    return variable;
}

LLVMValueRef jet_build_read(struct jet_ir *ir, LLVMValueRef variable)
{
    return LLVMBuildLoad2(ir->builder, LLVMGetAllocatedType(variable), variable, "");
}

LLVMValueRef jet_build_load(struct jet_ir *ir, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment)
{
    LLVMValueRef load = LLVMBuildLoad2(ir->builder, type, pointer, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

LLVMValueRef jet_build_store(struct jet_ir *ir, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment)
{
    LLVMValueRef store = LLVMBuildStore(ir->builder, value, pointer);
    LLVMSetAlignment(store, alignment);
    return store;
}

LLVMValueRef jet_build_offset(struct jet_ir *ir, LLVMValueRef pointer, LLVMValueRef bytes)
{
    return LLVMBuildGEP2(ir->builder, ir->i8, pointer, &bytes, 1, "");
}

LLVMValueRef jet_build_step(struct jet_ir *ir, LLVMValueRef value, int64_t step)
{
    if (step == 0)
        return value;
    if (LLVMGetTypeKind(jet_element_type(LLVMTypeOf(value))) == LLVMPointerTypeKind)
        return jet_build_offset(ir, value, jet_i64(ir, step));
    return LLVMBuildAdd(ir->builder, value, jet_constant(LLVMTypeOf(value), step), "");
}

LLVMValueRef jet_build_splat(struct jet_ir *ir, LLVMValueRef scalar, unsigned count)
{
    LLVMValueRef poison = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), count));
    LLVMValueRef first = LLVMBuildInsertElement(ir->builder, poison, scalar, jet_i64(ir, 0), "");
    return LLVMBuildShuffleVector(ir->builder, first, poison, LLVMConstNull(LLVMVectorType(ir->i32, count)),
                                  "");
}

LLVMValueRef jet_build_shuffle(struct jet_ir *ir, LLVMValueRef first, LLVMValueRef second, const int *indices,
                               unsigned count)
{
    LLVMValueRef mask[count];
    for (unsigned i = 0; i < count; i++)
        mask[i] = indices[i] < 0 ? LLVMGetPoison(ir->i32) : jet_i32(ir, indices[i]);
    return LLVMBuildShuffleVector(ir->builder, first, second ? second : LLVMGetPoison(LLVMTypeOf(first)),
                                  LLVMConstVector(mask, count), "");
}

LLVMValueRef jet_build_slice(struct jet_ir *ir, LLVMValueRef vector, int start, int step, unsigned count)
{
    int size = (int)LLVMGetVectorSize(LLVMTypeOf(vector));
    if (start == 0 && step == 1 && (int)count == size)
        return vector;
    int indices[count];
    for (int i = 0; i < (int)count; i++)
        indices[i] = start + i * step < size ? start + i * step : -1;
    return jet_build_shuffle(ir, vector, NULL, indices, count);
}

LLVMValueRef jet_build_concatenation(struct jet_ir *ir, LLVMValueRef *vectors, unsigned count)
{
    unsigned total = count * LLVMGetVectorSize(LLVMTypeOf(vectors[0]));
    for (; count > 1; count = (count + 1) / 2) {
        unsigned size = 2 * LLVMGetVectorSize(LLVMTypeOf(vectors[0]));
        int indices[size];
        for (unsigned i = 0; i < size; i++)
            indices[i] = (int)i;
        for (unsigned i = 0; i < count; i += 2)
            vectors[i / 2] =
                jet_build_shuffle(ir, vectors[i], i + 1 < count ? vectors[i + 1] : NULL, indices, size);
    }
    return jet_build_slice(ir, vectors[0], 0, 1, total);
}

LLVMValueRef jet_build_call(struct jet_ir *ir, LLVMValueRef function, LLVMValueRef *arguments)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    return LLVMBuildCall2(ir->builder, type, function, arguments, LLVMCountParamTypes(type), "");
}

LLVMValueRef jet_build_intrinsic(struct jet_ir *ir, const char *name, LLVMTypeRef result,
                                 const LLVMValueRef *arguments, size_t count)
{
    return jet_llvm_build_intrinsic(ir->builder, LLVMLookupIntrinsicID(name, strlen(name)), result, arguments,
                                    count);
}

LLVMValueRef jet_build_binary_intrinsic(struct jet_ir *ir, const char *name, LLVMValueRef a, LLVMValueRef b)
{
    return jet_build_intrinsic(ir, name, LLVMTypeOf(a), (LLVMValueRef[]){a, b}, 2);
}

LLVMValueRef jet_build_expectation(struct jet_ir *ir, LLVMValueRef condition, bool usual)
{
    return jet_build_binary_intrinsic(ir, "llvm.expect", condition, jet_constant(ir->i1, usual));
}

LLVMValueRef jet_build_copy(struct jet_ir *ir, LLVMValueRef instruction)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    LLVMInsertIntoBuilder(ir->builder, copy);
    return copy;
}

struct jet_loop jet_begin_loop(struct jet_ir *ir, LLVMValueRef limit, int64_t step, const char *name)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(ir->builder);
    LLVMBasicBlockRef header = jet_new_block(ir, name);
    LLVMBuildBr(ir->builder, header);
    LLVMPositionBuilderAtEnd(ir->builder, header);
    LLVMValueRef index = LLVMBuildPhi(ir->builder, LLVMTypeOf(limit), name);
    LLVMAddIncoming(index, (LLVMValueRef[]){jet_constant(LLVMTypeOf(limit), 0)}, &before, 1);
    return (struct jet_loop){index, limit, step};
}

void jet_end_loop(struct jet_ir *ir, const struct jet_loop *loop)
{
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(ir->builder);
    LLVMBasicBlockRef after = jet_new_block(ir, "");
    LLVMValueRef next =
        LLVMBuildNSWAdd(ir->builder, loop->index, jet_constant(LLVMTypeOf(loop->limit), loop->step), "");
    LLVMAddIncoming(loop->index, &next, &latch, 1);
    LLVMBuildCondBr(ir->builder, LLVMBuildICmp(ir->builder, LLVMIntSLT, next, loop->limit, ""),
                    LLVMGetInstructionParent(loop->index), after);
    LLVMPositionBuilderAtEnd(ir->builder, after);
}

LLVMValueRef jet_declare_pure(struct jet_ir *ir, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
    if (function)
        return function;
    function = LLVMAddFunction(ir->module, name, type);
    /* Without a value, `memory` says that none is touched. */
    jet_add_attribute(ir, function, LLVMAttributeFunctionIndex, "memory");
    jet_add_attribute(ir, function, LLVMAttributeFunctionIndex, "nounwind");
    jet_add_attribute(ir, function, LLVMAttributeFunctionIndex, "willreturn");
    return function;
}

LLVMValueRef jet_begin_function_like(struct jet_ir *ir, LLVMValueRef model, LLVMTypeRef result,
                                     const char *suffix)
{
    unsigned count = LLVMCountParams(model);
    LLVMTypeRef *types = JET_NEW(ir, LLVMTypeRef, count + 1);
    LLVMGetParamTypes(LLVMGlobalGetValueType(model), types);
    types[count] = ir->i32;

    struct jet_bytes name = {0};
    jet_bytes_printf(&name, "%s.%s", jet_symbol_name(model), suffix);
    LLVMValueRef function =
        LLVMAddFunction(ir->module, name.data, LLVMFunctionType(result, types, count + 1, false));
    jet_bytes_free(&name);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    for (unsigned i = 0; i < count; i++) {
        size_t length;
        const char *parameter = LLVMGetValueName2(LLVMGetParam(model, i), &length);
        LLVMSetValueName2(LLVMGetParam(function, i), parameter, length);
    }
    LLVMPositionBuilderAtEnd(ir->builder, LLVMAppendBasicBlockInContext(ir->context, function, "entry"));
    return function;
}
