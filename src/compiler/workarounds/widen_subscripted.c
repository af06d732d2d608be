/*
 * Where one vector holds the subscripts of another, make the other's elements at least as wide.
 *
 *     shorts[ints[3]]    =>    (short)convert_uint8(shorts)[ints[3]]
 *
 * With AVX-512, LLVM 22 crashes when it turns a series of the first form into a permutation.
 *
 * Needs: to run after the last instcombine.
 */
#include "compiler/ir/build.h"
#include "compiler/workarounds/workarounds.h"

static LLVMValueRef without_casts(LLVMValueRef value)
{
    while (LLVMIsACastInst(value) || LLVMIsAFreezeInst(value))
        value = LLVMGetOperand(value, 0);
    return value;
}

/* The bits of the elements from which code generation may find that this subscript comes, or 0. */
static unsigned source_bits(struct jet_ir *ir, LLVMValueRef subscript)
{
    subscript = without_casts(subscript);
    if (!LLVMIsAExtractElementInst(subscript))
        return 0;
    LLVMValueRef all = LLVMGetOperand(subscript, 0);
    return jet_bits_of(ir,
                       jet_element_type(LLVMTypeOf(LLVMIsATruncInst(all) ? LLVMGetOperand(all, 0) : all)));
}

static void widen_subscripted(struct jet_ir *ir, LLVMValueRef extraction)
{
    LLVMValueRef vector = LLVMGetOperand(extraction, 0);
    LLVMValueRef subscript = LLVMGetOperand(extraction, 1);
    unsigned bits = jet_bits_of(ir, LLVMTypeOf(extraction));
    unsigned wide_bits = source_bits(ir, subscript);
    if (wide_bits <= bits)
        return;

    unsigned count = jet_element_count(LLVMTypeOf(vector));
    LLVMTypeRef narrow = LLVMIntTypeInContext(ir->context, bits);
    LLVMTypeRef wide = LLVMIntTypeInContext(ir->context, wide_bits);
    LLVMPositionBuilderBefore(ir->builder, extraction);
    vector = LLVMBuildBitCast(ir->builder, vector, LLVMVectorType(narrow, count), "");
    vector = LLVMBuildZExt(ir->builder, vector, LLVMVectorType(wide, count), "");
    LLVMValueRef element = LLVMBuildExtractElement(ir->builder, vector, subscript, "");
    element = LLVMBuildTrunc(ir->builder, element, narrow, "");
    LLVMReplaceAllUsesWith(extraction, LLVMBuildBitCast(ir->builder, element, LLVMTypeOf(extraction), ""));
}

void jet_widen_subscripted(struct jet_ir *ir, LLVMValueRef function)
{
    if (ir->target->unit.bits <= 256 || !jet_works_around(JET_WORKAROUND_WIDEN_SUBSCRIPTED))
        return;
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            if (LLVMIsAExtractElementInst(instruction))
                widen_subscripted(ir, instruction);
}
