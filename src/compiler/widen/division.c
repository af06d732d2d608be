/* No CPU divides vectors of integers, so they go through doubles. */
#include "compiler/widen/widener.h"

/* Below 1 by more than the four roundings of an estimate, which is so never too large. */
static const double JUST_BELOW_ONE = 1 - 0x1p-50;

static LLVMValueRef splat_real(struct jet_widener *w, double number)
{
    return jet_build_splat(w->ir, LLVMConstReal(LLVMDoubleTypeInContext(w->ir->context), number), w->lanes);
}

static LLVMValueRef as_reals(struct jet_widener *w, LLVMValueRef integers, bool is_signed)
{
    LLVMTypeRef reals = jet_type_like(LLVMTypeOf(integers), LLVMDoubleTypeInContext(w->ir->context));
    return LLVMBuildCast(w->builder, is_signed ? LLVMSIToFP : LLVMUIToFP, integers, reals, "");
}

/* Up to 32 bits, doubles give the exact quotient. */
static LLVMValueRef divide_words(struct jet_widener *w, bool is_signed, LLVMValueRef dividend,
                                 LLVMValueRef divisor, LLVMValueRef shared_divisor)
{
    LLVMValueRef x = as_reals(w, dividend, is_signed);
    LLVMValueRef quotient;
    if (shared_divisor) {
        /* Half a step away from zero, the rounding of the reciprocal cannot reach the next integer. */
        LLVMValueRef y = as_reals(w, shared_divisor, is_signed);
        LLVMValueRef reciprocal = LLVMBuildFDiv(w->builder, LLVMConstReal(LLVMTypeOf(y), 1), y, "");
        LLVMValueRef half = splat_real(w, 0.5);
        if (is_signed)
            half = jet_build_binary_intrinsic(w->ir, "llvm.copysign", half, x);
        quotient = LLVMBuildFMul(w->builder, LLVMBuildFAdd(w->builder, x, half, ""),
                                 jet_build_splat(w->ir, reciprocal, w->lanes), "");
    } else {
        quotient = LLVMBuildFDiv(w->builder, x, as_reals(w, divisor, is_signed), "");
    }
    return LLVMBuildCast(w->builder, is_signed ? LLVMFPToSI : LLVMFPToUI, quotient, LLVMTypeOf(dividend), "");
}

/* The first estimate has about 50 bits right, and that of what it leaves falls short by 1 at most. */
static LLVMValueRef divide_unsigned_longs(struct jet_widener *w, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = LLVMTypeOf(dividend);
    LLVMValueRef reciprocal =
        LLVMBuildFDiv(builder, splat_real(w, JUST_BELOW_ONE), as_reals(w, divisor, false), "");
    LLVMValueRef quotient = LLVMConstNull(type), rest = dividend;
    for (int round = 0; round < 2; round++) {
        LLVMValueRef estimate = LLVMBuildFMul(builder, as_reals(w, rest, false), reciprocal, "");
        estimate = LLVMBuildFPToUI(builder, estimate, type, "");
        quotient = LLVMBuildAdd(builder, quotient, estimate, "");
        rest = LLVMBuildSub(builder, rest, LLVMBuildMul(builder, estimate, divisor, ""), "");
    }
    LLVMValueRef is_short = LLVMBuildICmp(builder, LLVMIntUGE, rest, divisor, "");
    return LLVMBuildAdd(builder, quotient, LLVMBuildZExt(builder, is_short, type, ""), "");
}

static LLVMValueRef divide_longs(struct jet_widener *w, bool is_signed, LLVMValueRef dividend,
                                 LLVMValueRef divisor)
{
    if (!is_signed)
        return divide_unsigned_longs(w, dividend, divisor);
    LLVMValueRef may_be_lowest = jet_constant(w->ir->i1, 0);
    LLVMValueRef size =
        divide_unsigned_longs(w, jet_build_binary_intrinsic(w->ir, "llvm.abs", dividend, may_be_lowest),
                              jet_build_binary_intrinsic(w->ir, "llvm.abs", divisor, may_be_lowest));
    LLVMValueRef differ =
        LLVMBuildICmp(w->builder, LLVMIntSLT, LLVMBuildXor(w->builder, dividend, divisor, ""),
                      LLVMConstNull(LLVMTypeOf(dividend)), "");
    return LLVMBuildSelect(w->builder, differ, LLVMBuildNeg(w->builder, size, ""), size, "");
}

/* Whether LLVM does better: by shifts, by multiplying narrow elements, or lane by lane where conversions are
 * too. */
static bool is_left_to_llvm(const struct jet_widener *w, LLVMValueRef division)
{
    int64_t constant;
    unsigned bits = jet_bits_of(w->ir, jet_element_type(LLVMTypeOf(division)));
    if (bits <= 32)
        return jet_llvm_is_speculatable(division);
    return bits != 64 || !w->ir->target->unit.has_mask_registers ||
           (jet_constant_value(LLVMGetOperand(division, 1), &constant) &&
            __builtin_popcountll((uint64_t)constant) == 1);
}

LLVMValueRef jet_widen_division(struct jet_widener *w, LLVMValueRef division, unsigned part,
                                unsigned component)
{
    LLVMOpcode opcode = jet_opcode(division);
    LLVMValueRef original = LLVMGetOperand(division, 1);
    LLVMValueRef dividend = jet_vector(w, LLVMGetOperand(division, 0), part, component);
    LLVMValueRef divisor = jet_vector(w, original, part, component);
    LLVMTypeRef type = LLVMTypeOf(dividend);
    if (is_left_to_llvm(w, division)) {
        if (w->mask && !jet_llvm_is_speculatable(division))
            divisor = LLVMBuildSelect(w->builder, w->mask[part], divisor, jet_constant(type, 1), "");
        return LLVMBuildBinOp(w->builder, opcode, dividend, divisor, "");
    }

    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    bool is_shared =
        jet_is_lane_uniform(jet_shape_of(w->shapes, original)) && !jet_is_kind(original, LLVMVectorTypeKind);
    LLVMValueRef quotient =
        jet_element_type(type) == w->ir->i64
            ? divide_longs(w, is_signed, dividend, divisor)
            : divide_words(w, is_signed, dividend, divisor, is_shared ? jet_scalar(w, original, part) : NULL);
    if (opcode == LLVMSDiv || opcode == LLVMUDiv)
        return quotient;
    return LLVMBuildSub(w->builder, dividend, LLVMBuildMul(w->builder, quotient, divisor, ""), "");
}
