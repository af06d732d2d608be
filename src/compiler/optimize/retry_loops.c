/*
 * Make one atomic addition of the loop with which OpenCL C 1.2 adds to a float in global memory:
 *
 *     do old = *p; while (!compare_exchange(p, old, old + x));    =>    atomic_fetch_add(p, x)
 *
 * The lanes of a bundle can then share one exchange.
 *
 * Needs: a simplified function.
 */
#include "compiler/analysis/retries.h"
#include "compiler/ir/portable.h"
#include "compiler/optimize/optimize.h"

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
    LLVMValueRef expected = jet_without_bit_casts(LLVMGetOperand(exchange, 1));
    LLVMValueRef sum = jet_without_bit_casts(LLVMGetOperand(exchange, 2));
    if ((jet_opcode(sum) != LLVMFAdd && jet_opcode(sum) != LLVMFSub) || jet_is_kind(sum, LLVMVectorTypeKind))
        return false;
    unsigned own = jet_opcode(sum) == LLVMFAdd && jet_without_bit_casts(LLVMGetOperand(sum, 1)) == expected;
    LLVMValueRef amount = LLVMGetOperand(sum, !own);
    if (jet_without_bit_casts(LLVMGetOperand(sum, own)) != expected ||
        jet_without_bit_casts(amount) == expected ||

        !serves_only(expected, sum, exchange) || !serves_only(sum, NULL, exchange) ||
        !leaves_no_other_trace(expected, exchange))
        return false;
    release_guess(expected, sum, exchange);
    for (unsigned i = 0; LLVMIsAPHINode(expected) && i < LLVMCountIncoming(expected); i++)
        release_guess(jet_without_bit_casts(LLVMGetIncomingValue(expected, i)), expected, exchange);
    add_at_once(ir, exchange, sum, amount);
    return true;
}

static bool is_whole_loop(const struct jet_flow *flow, const struct jet_block *block)
{
    return flow->blocks[block->loop].latch == block->loop;
}

void jet_replace_retry_loops(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_flow flow = {0};
    struct jet_values exchanges = {0}, instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (each, instructions) {
        if (!LLVMIsAAtomicCmpXchgInst(each) ||
            jet_space_of(jet_accessed_pointer(each)) != JET_PORTABLE_GLOBAL)
            continue;
        if (!flow.blocks)
            jet_flow_init(ir, &flow, function);
        if (jet_is_retried(ir, &flow, each) && is_whole_loop(&flow, jet_flow_block_of(&flow, each)))
            jet_values_add(ir, &exchanges, each);
    }
    bool has_changed = false;
    JET_EACH_VALUE (exchange, exchanges)
        has_changed |= replace_loop(ir, exchange);
    if (has_changed)
        jet_run_passes(ir, function, "instsimplify,simplifycfg,adce");
}
