/*
 * Hide where the integers of a masked store come from. With AVX-512, LLVM 22 folds a truncation into the
 * store. If it then finds that the mask has one lane on, it stores that lane at its old width, over its
 * neighbours.
 *
 * Needs: to run after the last instcombine.
 */
#include "compiler/ir/build.h"
#include "compiler/workarounds/workarounds.h"

static void fence(struct jet_ir *ir, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = jet_bits_of(ir, jet_element_type(type));
    if (LLVMGetTypeKind(jet_element_type(type)) != LLVMIntegerTypeKind || bits > 32 || LLVMIsConstant(value))
        return;

    /* The fence takes floating point only. */
    unsigned words = bits * jet_element_count(type) / 32;
    LLVMTypeRef floats = words > 1    ? LLVMVectorType(LLVMFloatTypeInContext(ir->context), words)
                         : words == 1 ? LLVMFloatTypeInContext(ir->context)
                                      : LLVMHalfTypeInContext(ir->context);
    LLVMPositionBuilderBefore(ir->builder, store);
    value = LLVMBuildBitCast(ir->builder, value, floats, "");
    value = jet_build_intrinsic(ir, "llvm.arithmetic.fence", floats, &value, 1);
    LLVMSetOperand(store, 0, LLVMBuildBitCast(ir->builder, value, type, ""));
}

void jet_fence_masked_stores(struct jet_ir *ir, LLVMValueRef function)
{
    if (ir->target->unit.bits <= 256 || !jet_works_around(JET_WORKAROUND_FENCE_MASKED_STORES))
        return;
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            if (jet_calls_intrinsic(instruction, "llvm.masked.store"))
                fence(ir, instruction);
}
