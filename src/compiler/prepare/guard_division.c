/*
 * Make integer division total.
 *
 * In OpenCL C, x / 0 and INT_MIN / -1 give an unspecified value. LLVM may assume they never happen and x86
 * traps on them, so such a divisor is replaced by 1:
 *
 *     q = sdiv a, b    =>    q = sdiv a, (would_trap(a, b) ? 1 : b)
 *
 * Needs:  to run before any optimisation, which could otherwise infer b != 0.
 * Leaves: the CFG unchanged, and divisions by a harmless constant as they were.
 */
#include "compiler/ir/build.h"
#include "compiler/prepare/prepare.h"

static void guard(struct jet_ir *ir, LLVMValueRef division, bool is_signed)
{
    LLVMBuilderRef builder = ir->builder;
    LLVMTypeRef type = LLVMTypeOf(division);
    LLVMValueRef one = jet_constant(type, 1);
    LLVMPositionBuilderBefore(builder, division);
    /* The unused fourth element of a 3-vector, or an unset variable, could otherwise be 0 after the test. */
    LLVMValueRef divisor = LLVMBuildFreeze(builder, LLVMGetOperand(division, 1), "");
    LLVMSetOperand(division, 1,
                   LLVMBuildSelect(builder, LLVMBuildIsNull(builder, divisor, ""), one, divisor, ""));
    if (!is_signed)
        return;

    /* x / -1 is written as -(x / 1), so that the operands keep the way in which they differ between
     * work-items. */
    LLVMValueRef negates = LLVMBuildICmp(builder, LLVMIntEQ, divisor, jet_constant(type, -1), "");
    LLVMSetOperand(division, 1, LLVMBuildSelect(builder, negates, one, LLVMGetOperand(division, 1), ""));
    if (jet_opcode(division) != LLVMSDiv)
        return;
    LLVMValueRef quotient = jet_build_copy(ir, division);
    jet_replace(division,
                LLVMBuildSelect(builder, negates, LLVMBuildNeg(builder, quotient, ""), quotient, ""));
}

void jet_guard_division(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions) {
        LLVMOpcode opcode = jet_opcode(instruction);
        bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
        if ((is_signed || opcode == LLVMUDiv || opcode == LLVMURem) && !jet_llvm_is_speculatable(instruction))
            guard(ir, instruction, is_signed);
    }
}
