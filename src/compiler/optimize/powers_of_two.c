/*
 * Take remainders by masking where the divisor doubles or halves from a power of two, as in a reduction's
 * `if (id % (2 * step) == 0)`. LLVM cannot tell that of a value that may wrap.
 *
 * Needs: what jet_guard_division leaves, so that no divisor is 0, and variables in registers.
 */
#include "compiler/optimize/optimize.h"
#include "support/arith.h"

enum {
    MAX_SOURCES = 16,
};

struct search {
    LLVMValueRef seen[MAX_SOURCES];
    unsigned count;
    bool may_reach_sign;
    bool needs_no_sign;
};

static bool is_power_constant(LLVMValueRef value)
{
    int64_t constant;
    return jet_constant_value(value, &constant) && constant >= 0 && (constant & (constant - 1)) == 0;
}

/* Whether at most one bit is set. */
static bool is_power(struct search *search, LLVMValueRef value)
{
    for (unsigned i = 0; i < search->count; i++)
        if (search->seen[i] == value)
            return true;
    if (!LLVMIsAInstruction(value) || search->count == MAX_SOURCES)
        return is_power_constant(value);
    search->seen[search->count++] = value;

    LLVMOpcode opcode = jet_opcode(value);
    search->may_reach_sign |= opcode == LLVMShl || opcode == LLVMTrunc;
    search->needs_no_sign |= opcode == LLVMAShr || opcode == LLVMSDiv || opcode == LLVMSExt;
    switch (opcode) {
    case LLVMSDiv:
        return is_power_constant(LLVMGetOperand(value, 1)) && is_power(search, LLVMGetOperand(value, 0));
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMTrunc:
    case LLVMFreeze:
        return is_power(search, LLVMGetOperand(value, 0));
    case LLVMCall:
        return jet_calls_intrinsic(value, "llvm.umax") && is_power(search, LLVMGetOperand(value, 0)) &&
               is_power(search, LLVMGetOperand(value, 1));
    case LLVMPHI:
    case LLVMSelect:
        for (unsigned k = opcode == LLVMSelect; k < (unsigned)LLVMGetNumOperands(value); k++)
            if (!is_power(search, LLVMGetOperand(value, k)))
                return false;
        return true;
    default:
        return false;
    }
}

static bool is_only_compared_with_zero(LLVMValueRef value)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMIntPredicate predicate = LLVMIsAICmpInst(user) ? LLVMGetICmpPredicate(user) : LLVMIntSLT;
        if ((predicate != LLVMIntEQ && predicate != LLVMIntNE) || !LLVMIsNull(LLVMGetOperand(user, 1)))
            return false;
    }
    return true;
}

static void mask_instead(struct jet_ir *ir, LLVMValueRef remainder)
{
    LLVMBuilderRef builder = ir->builder;
    LLVMValueRef dividend = LLVMGetOperand(remainder, 0);
    LLVMPositionBuilderBefore(builder, remainder);
    LLVMValueRef mask = jet_build_step(ir, LLVMGetOperand(remainder, 1), -1);
    LLVMValueRef result = LLVMBuildAnd(builder, dividend, mask, "");
    if (jet_opcode(remainder) == LLVMSRem && !is_only_compared_with_zero(remainder)) {
        LLVMValueRef size = LLVMBuildAnd(builder, LLVMBuildNeg(builder, dividend, ""), mask, "");
        LLVMValueRef is_negative =
            LLVMBuildICmp(builder, LLVMIntSLT, dividend, LLVMConstNull(LLVMTypeOf(mask)), "");
        result = LLVMBuildSelect(builder, is_negative, LLVMBuildNeg(builder, size, ""), result, "");
    }
    jet_replace(remainder, result);
}

void jet_mask_remainders(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (each, instructions) {
        struct search search = {0};
        if ((jet_opcode(each) == LLVMURem || jet_opcode(each) == LLVMSRem) &&
            jet_is_kind(each, LLVMIntegerTypeKind) && LLVMIsAInstruction(LLVMGetOperand(each, 1)) &&
            is_power(&search, LLVMGetOperand(each, 1)) && !(search.may_reach_sign && search.needs_no_sign))
            mask_instead(ir, each);
    }
}
