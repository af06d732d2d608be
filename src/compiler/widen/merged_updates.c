/*
 * Atomic additions of one amount to counters that lanes may share. The first lane that is left adds for all
 * that have its address. Finding those takes about as long as a locked instruction, so it ends when it finds
 * too few.
 */
#include "compiler/widen/wide_access.h"
#include "support/arith.h"

enum {
    MAX_LANES_AT_ONCE = 64,
    /* Each search costs this many lanes of credit, and earns those that it finds. */
    SEARCH_COST = 2,
    FIRST_CREDIT = 2,
};

static void add_at(const struct jet_access *a, LLVMValueRef offset, LLVMValueRef times)
{
    struct jet_widener *w = a->w;
    LLVMValueRef amount = jet_scalar(w, a->stored, 0);
    if (times)
        amount = LLVMBuildMul(w->builder, amount,
                              LLVMBuildIntCast2(w->builder, times, LLVMTypeOf(amount), false, ""), "");
    LLVMValueRef address = jet_address_at(a, 0, offset, true);
    LLVMValueRef update = jet_build_copy(w->ir, a->instruction);
    LLVMSetOperand(update, 0, address);
    LLVMSetOperand(update, 1, amount);
}

static LLVMValueRef as_bits(struct jet_ir *ir, LLVMValueRef mask)
{
    LLVMTypeRef type = LLVMIntTypeInContext(ir->context, jet_element_count(LLVMTypeOf(mask)));
    return LLVMBuildZExtOrBitCast(ir->builder, LLVMBuildBitCast(ir->builder, mask, type, ""), ir->i64, "");
}

static void merge(const struct jet_access *a, LLVMValueRef offsets, LLVMValueRef mask)
{
    struct jet_ir *ir = a->w->ir;
    LLVMBuilderRef b = ir->builder;
    LLVMValueRef listed = jet_build_variable(ir, LLVMTypeOf(offsets), "offsets");
    LLVMValueRef left = jet_build_variable(ir, ir->i64, "left");
    LLVMValueRef credit = jet_build_variable(ir, ir->i64, "credit");
    LLVMBuildStore(b, offsets, listed);
    LLVMBuildStore(b, as_bits(ir, mask), left);
    LLVMBuildStore(b, jet_i64(ir, FIRST_CREDIT), credit);
    LLVMBasicBlockRef next = jet_new_block(ir, "lanes");
    LLVMBasicBlockRef first = jet_new_block(ir, "lane");
    LLVMBasicBlockRef search = jet_new_block(ir, "merged");
    LLVMBasicBlockRef alone = jet_new_block(ir, "alone");
    LLVMBasicBlockRef done = jet_new_block(ir, "");
    LLVMBuildBr(b, next);

    LLVMPositionBuilderAtEnd(b, next);
    LLVMValueRef bits = jet_build_read(ir, left);
    LLVMBuildCondBr(b, LLVMBuildIsNotNull(b, bits, ""), first, done);

    LLVMPositionBuilderAtEnd(b, first);
    LLVMValueRef lane = jet_build_binary_intrinsic(ir, "llvm.cttz", bits, jet_constant(ir->i1, 1));
    LLVMValueRef offset = jet_build_load(ir, ir->i32, LLVMBuildGEP2(b, ir->i32, listed, &lane, 1, ""), 4);
    LLVMValueRef credit_now = jet_build_read(ir, credit);
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntSGT, credit_now, jet_i64(ir, 0), ""), search, alone);

    LLVMPositionBuilderAtEnd(b, search);
    LLVMValueRef all = jet_build_splat(ir, offset, jet_element_count(LLVMTypeOf(offsets)));
    LLVMValueRef same = LLVMBuildAnd(b, as_bits(ir, LLVMBuildICmp(b, LLVMIntEQ, offsets, all, "")), bits, "");
    LLVMValueRef count = jet_build_intrinsic(ir, "llvm.ctpop", ir->i64, &same, 1);
    add_at(a, offset, count);
    LLVMBuildStore(b, LLVMBuildXor(b, bits, same, ""), left);
    LLVMBuildStore(b, LLVMBuildAdd(b, jet_build_step(ir, credit_now, -SEARCH_COST), count, ""), credit);
    LLVMBuildBr(b, next);

    LLVMPositionBuilderAtEnd(b, alone);
    add_at(a, offset, NULL);
    LLVMBuildStore(b, LLVMBuildAnd(b, bits, jet_build_step(ir, bits, -1), ""), left);
    LLVMBuildBr(b, next);
    LLVMPositionBuilderAtEnd(b, done);
}

void jet_emit_merged_updates(const struct jet_access *a)
{
    struct jet_widener *w = a->w;
    unsigned count = (unsigned)jet_min(w->parts, MAX_LANES_AT_ONCE / w->lanes);
    for (unsigned first = 0; first < w->parts; first += count) {
        LLVMValueRef offsets[count];
        LLVMValueRef masks[count];
        for (unsigned i = 0; i < count; i++) {
            offsets[i] = LLVMBuildFreeze(w->builder, jet_narrow_offsets(a, a->pointer, first + i), "");
            masks[i] = a->mask ? a->mask[first + i] : LLVMConstAllOnes(w->mask_type);
        }
        LLVMValueRef all_offsets = jet_build_concatenation(w->ir, offsets, count);
        merge(a, all_offsets, jet_build_concatenation(w->ir, masks, count));
    }
}
