/*
 * Take the liberties of relaxed math once, and then forbid any more.
 *
 * LLVM would take different ones in each tier, plan and variant, which must all give the same bits. Here the
 * function is still as the program has it, whatever the launch.
 *
 *     a * b + c    =>    fmuladd a, b, c
 *     a / b        =>    a * (1 / b)        where the reciprocal may serve more than once
 *
 * Needs:  variables in registers, and no launch facts or builtins yet.
 * Leaves: no fast-math flags.
 */
#include "compiler/ir/build.h"
#include "compiler/prepare/prepare.h"

static bool allows(LLVMValueRef value, LLVMOpcode opcode, LLVMFastMathFlags liberty)
{
    return jet_opcode(value) == opcode && LLVMGetFastMathFlags(value) & liberty;
}

static bool is_relaxed(LLVMValueRef function)
{
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            if (LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction))
                return true;
    return false;
}

static bool may_serve_again(LLVMValueRef division)
{
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    if (!LLVMIsAInstruction(divisor) ||
        LLVMGetInstructionParent(divisor) != LLVMGetInstructionParent(division))
        return true;
    for (LLVMUseRef use = LLVMGetFirstUse(divisor); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (user != division && jet_opcode(user) == LLVMFDiv && LLVMGetOperand(user, 1) == divisor)
            return true;
    }
    return false;
}

static void multiply_by_reciprocal(struct jet_ir *ir, LLVMValueRef division)
{
    LLVMValueRef one = LLVMConstReal(jet_element_type(LLVMTypeOf(division)), 1);
    LLVMPositionBuilderBefore(ir->builder, division);
    if (jet_is_kind(division, LLVMVectorTypeKind))
        one = jet_build_splat(ir, one, jet_element_count(LLVMTypeOf(division)));
    if (LLVMGetOperand(division, 0) == one)
        return;
    LLVMValueRef reciprocal = LLVMBuildFDiv(ir->builder, one, LLVMGetOperand(division, 1), "");
    LLVMValueRef product = LLVMBuildFMul(ir->builder, LLVMGetOperand(division, 0), reciprocal, "");
    jet_llvm_copy_flags(product, division);
    jet_replace(division, product);
}

static void contract(struct jet_ir *ir, LLVMValueRef sum)
{
    for (unsigned k = 0; k < 2; k++) {
        LLVMValueRef product = LLVMGetOperand(sum, k);
        if (!allows(product, LLVMFMul, LLVMFastMathAllowContract) ||
            LLVMGetNextUse(LLVMGetFirstUse(product)) ||
            LLVMGetInstructionParent(product) != LLVMGetInstructionParent(sum))
            continue;
        LLVMValueRef terms[] = {LLVMGetOperand(product, 0), LLVMGetOperand(product, 1),
                                LLVMGetOperand(sum, 1 - k)};
        LLVMPositionBuilderBefore(ir->builder, sum);
        if (jet_opcode(sum) == LLVMFSub)
            terms[k ? 0 : 2] = LLVMBuildFNeg(ir->builder, terms[k ? 0 : 2], "");
        jet_replace(sum, jet_build_intrinsic(ir, "llvm.fmuladd", LLVMTypeOf(sum), terms, 3));
        LLVMInstructionEraseFromParent(product);
        return;
    }
}

void jet_settle_relaxed_math(struct jet_ir *ir, LLVMValueRef function)
{
    if (!is_relaxed(function))
        return;
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions)
        if (allows(instruction, LLVMFDiv, LLVMFastMathAllowReciprocal) && may_serve_again(instruction))
            multiply_by_reciprocal(ir, instruction);

    instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions)
        if (allows(instruction, LLVMFAdd, LLVMFastMathAllowContract) ||
            allows(instruction, LLVMFSub, LLVMFastMathAllowContract))
            contract(ir, instruction);

    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            if (LLVMCanValueUseFastMathFlags(instruction))
                jet_llvm_set_math_flags(instruction, 0);
}
