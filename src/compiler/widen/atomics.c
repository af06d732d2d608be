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

/* An addition to one address: the lanes are summed, and each learns what it would have found in its turn. */
static void widen_counter(struct jet_widener *w, LLVMValueRef update)
{
    struct jet_wide *wide = jet_wide_create(w, update);
    LLVMOpcode opcode = LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpAdd ? LLVMAdd : LLVMSub;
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
        wide->vectors[part] = LLVMBuildSub(w->builder, sums, amounts, "");
    }
    LLVMValueRef found = update_once(w, update, total);
    for (unsigned part = 0; part < w->parts; part++)
        wide->vectors[part] = LLVMBuildBinOp(w->builder, opcode, jet_build_splat(w->ir, found, w->lanes),
                                             wide->vectors[part], "");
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
