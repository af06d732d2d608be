/*
 * Spell out short copies and fills, such as a struct's assignment, which lanes would otherwise make in a loop
 * of calls. Those of private variables are left to jet_place_private_memory.
 *
 *     memcpy(a, b, 20)    =>    store (load <4 x i32> b), a;  store (load i32 b + 16), a + 16
 *
 * Needs: variables in registers.
 */
#include "compiler/analysis/objects.h"
#include "compiler/optimize/optimize.h"
#include "support/arith.h"

enum {
    MAX_SIZE = 128,
    WORDS_PER_PIECE = 4,
};

static bool is_private(LLVMValueRef pointer)
{
    return jet_is_kind(pointer, LLVMPointerTypeKind) && LLVMIsAAllocaInst(jet_find_object(pointer));
}

static LLVMTypeRef piece_type(const struct jet_ir *ir, int64_t left)
{
    unsigned words = (unsigned)jet_min((size_t)left / 4, WORDS_PER_PIECE);
    return words > 1 ? LLVMVectorType(ir->i32, words)
                     : LLVMIntTypeInContext(ir->context, words      ? 32
                                                         : left > 1 ? 16
                                                                    : 8);
}

static void expand(struct jet_ir *ir, LLVMValueRef call, int64_t size)
{
    LLVMPositionBuilderBefore(ir->builder, call);
    for (int64_t offset = 0; offset < size;) {
        LLVMTypeRef type = piece_type(ir, size - offset);
        LLVMValueRef value = LLVMGetOperand(call, 1);
        int64_t byte;
        if (jet_constant_value(value, &byte))
            value = jet_constant(type, (byte & 0xff) * 0x01010101);
        else
            value = jet_build_load(ir, type, jet_build_step(ir, value, offset), 1);
        jet_build_store(ir, value, jet_build_step(ir, LLVMGetOperand(call, 0), offset), 1);
        offset += jet_bits_of(ir, type) / 8;
    }
    LLVMInstructionEraseFromParent(call);
}

void jet_expand_copies(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (call, instructions) {
        int64_t size;
        if ((LLVMIsAMemCpyInst(call) ||
             (LLVMIsAMemSetInst(call) && LLVMIsAConstantInt(LLVMGetOperand(call, 1)))) &&
            jet_constant_value(LLVMGetOperand(call, 2), &size) && size <= MAX_SIZE &&
            LLVMIsNull(LLVMGetOperand(call, 3)) && !is_private(LLVMGetOperand(call, 0)) &&
            !is_private(LLVMGetOperand(call, 1)))
            expand(ir, call, size);
    }
}
