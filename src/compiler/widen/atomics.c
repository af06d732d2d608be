/* Atomic updates that all lanes make to one address become one update. */
#include "compiler/analysis/access.h"
#include "compiler/widen/widener.h"

#include <math.h>

static LLVMValueRef update_once(struct jet_widener *w, LLVMValueRef update, LLVMValueRef operand)
{
    LLVMValueRef pointer = jet_scalar(w, LLVMGetOperand(update, 0), 0);
    LLVMValueRef copy = jet_build_copy(w->ir, update);
    LLVMSetOperand(copy, 0, pointer);
    LLVMSetOperand(copy, 1, operand);
    return copy;
}

/* Returns the sum of the operands of the lanes that are on, and gives each lane that of those before it. */
static LLVMValueRef sum_lanes(struct jet_widener *w, LLVMValueRef update, LLVMValueRef *before)
{
    LLVMValueRef zeros = LLVMConstNull(LLVMVectorType(LLVMTypeOf(update), w->lanes));
    LLVMValueRef total = LLVMConstNull(LLVMTypeOf(update));
    for (unsigned part = 0; part < w->parts; part++) {
        LLVMValueRef amounts = jet_vector(w, LLVMGetOperand(update, 1), part, 0);
        if (w->mask)
            amounts = LLVMBuildSelect(w->builder, w->mask[part], amounts, zeros, "");
        LLVMValueRef sums = amounts;
        for (unsigned distance = 1; distance < w->lanes; distance *= 2) {
            int indices[w->lanes];
            for (unsigned lane = 0; lane < w->lanes; lane++)
                indices[lane] = (int)(lane < distance ? w->lanes : lane - distance);
            sums =
                LLVMBuildAdd(w->builder, sums, jet_build_shuffle(w->ir, sums, zeros, indices, w->lanes), "");
        }
        sums = LLVMBuildAdd(w->builder, sums, jet_build_splat(w->ir, total, w->lanes), "");
        total = LLVMBuildExtractElement(w->builder, sums, jet_i64(w->ir, w->lanes - 1), "");
        before[part] = LLVMBuildSub(w->builder, sums, amounts, "");
    }
    return total;
}

/* An addition to one address: the lanes are summed, and each learns what it would have found in its turn. */
static void widen_counter(struct jet_widener *w, LLVMValueRef update)
{
    struct jet_wide *wide = jet_wide_create(w, update);
    LLVMOpcode opcode = LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpAdd ? LLVMAdd : LLVMSub;
    LLVMValueRef found = update_once(w, update, sum_lanes(w, update, wide->vectors));
    for (unsigned part = 0; part < w->parts; part++)
        wide->vectors[part] = LLVMBuildBinOp(w->builder, opcode, jet_build_splat(w->ir, found, w->lanes),
                                             wide->vectors[part], "");
}

/* Whether a lane that is on has an operand that compares so with the bound. */
static LLVMValueRef any_operand(struct jet_widener *w, LLVMValueRef update, LLVMIntPredicate predicate,
                                LLVMValueRef bound)
{
    LLVMValueRef holds[w->parts];
    for (unsigned part = 0; part < w->parts; part++) {
        LLVMValueRef operands = jet_vector(w, LLVMGetOperand(update, 1), part, 0);
        holds[part] =
            LLVMBuildICmp(w->builder, predicate, operands, jet_build_splat(w->ir, bound, w->lanes), "");
        if (w->mask)
            holds[part] =
                LLVMBuildSelect(w->builder, w->mask[part], holds[part], LLVMConstNull(w->mask_type), "");
    }
    return jet_any_lane(w, holds, w->parts);
}

/* The lanes claim their sum. Only if there is enough for some and not for all do they go one by one. */
static void widen_claim(struct jet_widener *w, LLVMValueRef claim)
{
    LLVMBuilderRef b = w->builder;
    LLVMValueRef together[w->parts];
    LLVMValueRef total = sum_lanes(w, claim, together);
    LLVMValueRef may_wrap =
        any_operand(w, claim, LLVMIntUGT, jet_i64(w->ir, INT64_MAX / w->parts / w->lanes));
    total = LLVMBuildSelect(b, may_wrap, LLVMConstAllOnes(w->ir->i64), total, "");
    LLVMValueRef found = update_once(w, claim, total);
    LLVMValueRef all_found = jet_build_splat(w->ir, found, w->lanes);
    for (unsigned part = 0; part < w->parts; part++)
        together[part] = LLVMBuildSub(b, all_found, together[part], "");
    LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(b), jet_new_block(w->ir, "short"),
                                jet_new_block(w->ir, "alone")};
    LLVMBasicBlockRef done = jet_new_block(w->ir, "");
    LLVMValueRef is_enough = LLVMBuildICmp(b, LLVMIntUGE, found, total, "");
    LLVMBuildCondBr(b, jet_build_expectation(w->ir, is_enough, true), done, from[1]);

    LLVMPositionBuilderAtEnd(b, from[1]);
    LLVMBuildCondBr(b, any_operand(w, claim, LLVMIntULE, found), from[2], done);

    LLVMPositionBuilderAtEnd(b, from[2]);
    jet_widen_by_lanes(w, claim);
    struct jet_wide *wide = jet_map_get(&w->values, claim);
    from[2] = LLVMGetInsertBlock(b);
    LLVMBuildBr(b, done);

    LLVMPositionBuilderAtEnd(b, done);
    for (unsigned part = 0; part < w->parts; part++) {
        LLVMValueRef results[] = {together[part], all_found, wide->vectors[part]};
        wide->vectors[part] = LLVMBuildPhi(b, LLVMTypeOf(all_found), "");
        LLVMAddIncoming(wide->vectors[part], results, from, 3);
    }
}

/* The operand that changes nothing. */
static int64_t neutral_operand(const struct jet_widener *w, LLVMValueRef update)
{
    int64_t largest = INT64_MAX >> (64 - jet_bits_of(w->ir, LLVMTypeOf(update)));
    switch (LLVMGetAtomicRMWBinOp(update)) {
    case LLVMAtomicRMWBinOpMin:
        return largest;
    case LLVMAtomicRMWBinOpMax:
        return -largest - 1;
    case LLVMAtomicRMWBinOpAnd:
    case LLVMAtomicRMWBinOpUMin:
        return -1;
    default:
        return 0;
    }
}

static LLVMValueRef apply_floating(struct jet_ir *ir, LLVMAtomicRMWBinOp operation, LLVMValueRef a,
                                   LLVMValueRef b)
{
    if (operation == LLVMAtomicRMWBinOpFMin || operation == LLVMAtomicRMWBinOpFMax)
        return jet_build_binary_intrinsic(
            ir, operation == LLVMAtomicRMWBinOpFMin ? "llvm.minnum" : "llvm.maxnum", a, b);
    return LLVMBuildBinOp(ir->builder, operation == LLVMAtomicRMWBinOpFAdd ? LLVMFAdd : LLVMFSub, a, b, "");
}

/* The operands of the lanes that are on, and for the others one that changes nothing, not even -0. */
static LLVMValueRef floating_operands(struct jet_widener *w, LLVMValueRef update, unsigned part)
{
    LLVMValueRef operands = jet_vector(w, LLVMGetOperand(update, 1), part, 0);
    if (!w->mask)
        return operands;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(update);
    double neutral = operation == LLVMAtomicRMWBinOpFAdd   ? -0.0
                     : operation == LLVMAtomicRMWBinOpFSub ? 0
                                                           : NAN;
    return LLVMBuildSelect(w->builder, w->mask[part], operands,
                           jet_build_splat(w->ir, LLVMConstReal(LLVMTypeOf(update), neutral), w->lanes), "");
}

/* Rounding depends on the order, so the lanes take their turns in a register, and one exchange publishes them
 * all. */
static void widen_floating(struct jet_widener *w, LLVMValueRef update)
{
    struct jet_wide *wide = jet_wide_create(w, update);
    LLVMValueRef operands[w->parts];
    for (unsigned part = 0; part < w->parts; part++)
        operands[part] = floating_operands(w, update, part);

    LLVMTypeRef type = LLVMTypeOf(update);
    LLVMTypeRef bits = LLVMIntTypeInContext(w->ir->context, jet_bits_of(w->ir, type));
    LLVMValueRef pointer = jet_scalar(w, LLVMGetOperand(update, 0), 0);
    LLVMValueRef guess = jet_build_load(w->ir, bits, pointer, (unsigned)jet_size_of(w->ir, type));
    LLVMSetOrdering(guess, LLVMAtomicOrderingMonotonic);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(w->builder);
    LLVMBasicBlockRef attempt = jet_new_block(w->ir, "attempt");
    LLVMBuildBr(w->builder, attempt);

    LLVMPositionBuilderAtEnd(w->builder, attempt);
    LLVMValueRef expected = LLVMBuildPhi(w->builder, bits, "");
    LLVMValueRef value = LLVMBuildBitCast(w->builder, expected, type, "");
    for (unsigned part = 0; part < w->parts; part++) {
        wide->vectors[part] = LLVMGetPoison(LLVMVectorType(type, w->lanes));
        for (unsigned lane = 0; lane < w->lanes; lane++) {
            LLVMValueRef index = jet_i64(w->ir, lane);
            wide->vectors[part] = LLVMBuildInsertElement(w->builder, wide->vectors[part], value, index, "");
            value = apply_floating(w->ir, LLVMGetAtomicRMWBinOp(update), value,
                                   LLVMBuildExtractElement(w->builder, operands[part], index, ""));
        }
    }
    LLVMValueRef outcome =
        LLVMBuildAtomicCmpXchg(w->builder, pointer, expected, LLVMBuildBitCast(w->builder, value, bits, ""),
                               LLVMGetOrdering(update), LLVMAtomicOrderingMonotonic, false);
    LLVMValueRef found = LLVMBuildExtractValue(w->builder, outcome, 0, "");
    LLVMAddIncoming(expected, (LLVMValueRef[]){guess, found}, (LLVMBasicBlockRef[]){before, attempt}, 2);
    LLVMBasicBlockRef done = jet_new_block(w->ir, "");
    LLVMBuildCondBr(w->builder, LLVMBuildExtractValue(w->builder, outcome, 1, ""), done, attempt);
    LLVMPositionBuilderAtEnd(w->builder, done);
}

void jet_widen_combined_update(struct jet_widener *w, LLVMValueRef update)
{
    if (jet_is_floating_update(update)) {
        widen_floating(w, update);
        return;
    }
    if (jet_is_claim(update)) {
        widen_claim(w, update);
        return;
    }
    const char *reduction = jet_reduction_for(update);
    if (!reduction) {
        widen_counter(w, update);
        return;
    }
    LLVMValueRef operands[w->parts];
    for (unsigned part = 0; part < w->parts; part++) {
        operands[part] = jet_vector(w, LLVMGetOperand(update, 1), part, 0);
        LLVMValueRef neutral = jet_constant(LLVMTypeOf(operands[part]), neutral_operand(w, update));
        if (w->mask)
            operands[part] = LLVMBuildSelect(w->builder, w->mask[part], operands[part], neutral, "");
    }
    LLVMValueRef all = jet_build_concatenation(w->ir, operands, w->parts);
    update_once(w, update, jet_build_intrinsic(w->ir, reduction, LLVMTypeOf(update), &all, 1));
}
