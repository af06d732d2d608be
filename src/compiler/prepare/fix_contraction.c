/*
 * Decide now whether a * b + c is fused.
 *
 * LLVM may round the product of an llvm.fmuladd or not as it pleases, and does round it where both factors
 * are constants. Variants of a kernel know different constants, and must still give the same results.
 *
 *     fmuladd a, b, c    =>    fma a, b, c        on a CPU that has the instruction
 *                        =>    fadd (fmul a, b), c
 *
 * Where halves are computed as floats, the product is exact either way, and only the sum is rounded to half.
 *
 * Leaves: no llvm.fmuladd.
 */
#include "compiler/ir/build.h"
#include "compiler/prepare/prepare.h"

void jet_fix_contraction(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (call, instructions) {
        if (!jet_calls_intrinsic(call, "llvm.fmuladd"))
            continue;
        LLVMValueRef operands[3] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                                    LLVMGetOperand(call, 2)};
        LLVMPositionBuilderBefore(ir->builder, call);
        LLVMTypeRef type = LLVMTypeOf(call);
        if (LLVMGetTypeKind(jet_element_type(type)) == LLVMHalfTypeKind && !ir->target->computes_half)
            type = jet_type_like(type, LLVMFloatTypeInContext(ir->context));
        for (unsigned i = 0; i < 3; i++)
            operands[i] = LLVMBuildFPCast(ir->builder, operands[i], type, "");
        LLVMValueRef result;
        if (ir->target->unit.has_fma) {
            result = jet_build_intrinsic(ir, "llvm.fma", type, operands, 3);
        } else {
            LLVMValueRef product = LLVMBuildFMul(ir->builder, operands[0], operands[1], "");
            result = LLVMBuildFAdd(ir->builder, product, operands[2], "");
        }
        jet_llvm_copy_flags(result, call);
        jet_replace(call, LLVMBuildFPCast(ir->builder, result, LLVMTypeOf(call), ""));
    }
}
