/*
 * Make one atomic addition of the loop with which OpenCL C 1.2 adds to a float in global memory:
 *
 *     do old = *p; while (!compare_exchange(p, old, old + x));    =>    atomic_fetch_add(p, x)
 *
 * As a loop it looks like waiting, and would keep the whole kernel out of lanes.
 *
 * Needs: a simplified function.
 */
#include "compiler/analysis/linear.h"
#include "compiler/ir/portable.h"
#include "compiler/optimize/optimize.h"

static LLVMValueRef without_casts(LLVMValueRef value)
{
    return LLVMIsABitCastInst(value) ? without_casts(LLVMGetOperand(value, 0)) : value;
}

static bool is_member_of(LLVMValueRef value, LLVMValueRef exchange, unsigned index)
{
    return LLVMIsAExtractValueInst(value) && LLVMGetOperand(value, 0) == exchange &&
           LLVMGetIndices(value)[0] == index;
}

/* Whether the block runs again exactly if the exchange fails. */
static bool repeats_until_done(LLVMValueRef exchange)
{
    LLVMBasicBlockRef loop = LLVMGetInstructionParent(exchange);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop);
    return LLVMIsABranchInst(branch) && LLVMIsConditional(branch) &&
           is_member_of(LLVMGetCondition(branch), exchange, 1) && LLVMGetSuccessor(branch, 0) != loop &&
           LLVMGetSuccessor(branch, 1) == loop;
}

/* Whether each new attempt expects what the memory has been seen to hold. */
static bool is_fresh(const struct jet_ir *ir, LLVMValueRef expected, LLVMValueRef exchange)
{
    LLVMBasicBlockRef loop = LLVMGetInstructionParent(exchange);
    if (!LLVMIsAInstruction(expected) || LLVMGetInstructionParent(expected) != loop)
        return false;
    for (unsigned i = 0; LLVMIsAPHINode(expected) && i < LLVMCountIncoming(expected); i++)
        if (LLVMGetIncomingBlock(expected, i) == loop)
            return is_member_of(without_casts(LLVMGetIncomingValue(expected, i)), exchange, 0);
    if (!LLVMIsALoadInst(expected))
        return false;
    struct jet_linear read = jet_linear_address(ir, jet_accessed_pointer(expected));
    struct jet_linear written = jet_linear_address(ir, jet_accessed_pointer(exchange));
    return jet_same_terms(&read, &written) && read.constant == written.constant;
}

static bool serves_only(LLVMValueRef value, LLVMValueRef sum, LLVMValueRef exchange)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (user != sum && user != exchange &&
            !(LLVMIsABitCastInst(user) && serves_only(user, sum, exchange)))
            return false;
    }
    return true;
}

static bool leaves_no_other_trace(LLVMValueRef expected, LLVMValueRef exchange)
{
    JET_EACH_INSTRUCTION (other, LLVMGetInstructionParent(exchange))
        if (other != expected && other != exchange && !jet_llvm_is_hint(other) &&
            (LLVMIsAPHINode(other) || jet_llvm_has_side_effects(other)))
            return false;
    return true;
}

static void add_at_once(struct jet_ir *ir, LLVMValueRef exchange, LLVMValueRef sum, LLVMValueRef amount)
{
    LLVMBuilderRef builder = ir->builder;
    LLVMPositionBuilderBefore(builder, exchange);
    LLVMValueRef found = LLVMBuildAtomicRMW(
        builder, jet_opcode(sum) == LLVMFAdd ? LLVMAtomicRMWBinOpFAdd : LLVMAtomicRMWBinOpFSub,
        jet_accessed_pointer(exchange), amount, LLVMGetCmpXchgSuccessOrdering(exchange), false);
    found = LLVMBuildBitCast(builder, found, LLVMTypeOf(LLVMGetOperand(exchange, 1)), "");
    LLVMValueRef outcome = LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(exchange)), found, 0, "");
    jet_replace(exchange, LLVMBuildInsertValue(builder, outcome, jet_constant(ir->i1, 1), 1, ""));
}

/* A volatile or relaxed read would stay, though its value served only as a guess. */
static void release_guess(LLVMValueRef guess, LLVMValueRef user, LLVMValueRef exchange)
{
    if (LLVMIsALoadInst(guess) && LLVMGetOrdering(guess) <= LLVMAtomicOrderingMonotonic &&
        serves_only(guess, user, exchange)) {
        LLVMSetVolatile(guess, false);
        LLVMSetOrdering(guess, LLVMAtomicOrderingNotAtomic);
    }
}

static bool replace_loop(struct jet_ir *ir, LLVMValueRef exchange)
{
    LLVMValueRef expected = without_casts(LLVMGetOperand(exchange, 1));
    LLVMValueRef sum = without_casts(LLVMGetOperand(exchange, 2));
    if ((jet_opcode(sum) != LLVMFAdd && jet_opcode(sum) != LLVMFSub) || jet_is_kind(sum, LLVMVectorTypeKind))
        return false;
    unsigned own = jet_opcode(sum) == LLVMFAdd && without_casts(LLVMGetOperand(sum, 1)) == expected;
    LLVMValueRef amount = LLVMGetOperand(sum, !own);
    if (without_casts(LLVMGetOperand(sum, own)) != expected || without_casts(amount) == expected ||
        !repeats_until_done(exchange) || !is_fresh(ir, expected, exchange) ||
        !serves_only(expected, sum, exchange) || !serves_only(sum, NULL, exchange) ||
        !leaves_no_other_trace(expected, exchange))
        return false;
    release_guess(expected, sum, exchange);
    for (unsigned i = 0; LLVMIsAPHINode(expected) && i < LLVMCountIncoming(expected); i++)
        release_guess(without_casts(LLVMGetIncomingValue(expected, i)), expected, exchange);
    add_at_once(ir, exchange, sum, amount);
    return true;
}

void jet_replace_retry_loops(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values exchanges = {0};
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (each, block)
            if (LLVMIsAAtomicCmpXchgInst(each) &&
                jet_space_of(jet_accessed_pointer(each)) == JET_PORTABLE_GLOBAL)
                jet_values_add(ir, &exchanges, each);
    bool has_changed = false;
    JET_EACH_VALUE (exchange, exchanges)
        has_changed |= replace_loop(ir, exchange);
    if (has_changed)
        jet_run_passes(ir, function, "instsimplify,simplifycfg,adce");
}
