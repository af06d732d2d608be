/*
 * Spell out saturating conversions to integers, which code generation would do one lane at a time.
 *
 *     fptosi.sat x    =>    x is NaN ? 0 : x >= 2^31 ? INT_MAX : fptosi max(x, -2^31)
 *
 * A bound that the number is seen to keep costs nothing.
 *
 * Needs: to run after the last instcombine, and before jet_promote_half.
 */
#include "compiler/ir/build.h"

#include "compiler/lower/lower.h"
#include <math.h>

enum {
    MAX_DEPTH = 6,
};

/* Of the values that are numbers. */
struct interval {
    double least;
    double most;
    bool may_be_nan;
};

static struct interval interval_of(LLVMValueRef value, unsigned depth);

static struct interval interval_of_constant(LLVMValueRef value)
{
    struct interval all = {INFINITY, -INFINITY, false};
    for (unsigned i = 0; i < jet_element_count(LLVMTypeOf(value)); i++) {
        LLVMValueRef element =
            jet_is_kind(value, LLVMVectorTypeKind) ? LLVMGetAggregateElement(value, i) : value;
        double number = LLVMIsAConstantFP(element) ? LLVMConstRealGetDouble(element, &(LLVMBool){0}) : NAN;
        if (isnan(number))
            return (struct interval){-INFINITY, INFINITY, true};
        all = (struct interval){fmin(all.least, number), fmax(all.most, number), false};
    }
    return all;
}

/* Where one operand is NaN, these give the other. */
static struct interval interval_of_extreme(LLVMValueRef call, bool is_maximum, unsigned depth)
{
    struct interval a = interval_of(LLVMGetOperand(call, 0), depth + 1);
    struct interval b = interval_of(LLVMGetOperand(call, 1), depth + 1);
    struct interval either = {fmin(a.least, b.least), fmax(a.most, b.most), a.may_be_nan && b.may_be_nan};
    const struct interval operands[] = {a, b};
    for (unsigned i = 0; i < 2; i++) {
        if (!operands[i].may_be_nan && is_maximum)
            either.least = fmax(either.least, operands[i].least);
        else if (!operands[i].may_be_nan)
            either.most = fmin(either.most, operands[i].most);
    }
    return either;
}

static struct interval interval_of(LLVMValueRef value, unsigned depth)
{
    if (LLVMIsConstant(value))
        return interval_of_constant(value);
    bool is_maximum = jet_calls_intrinsic(value, "llvm.maxnum");
    if (depth < MAX_DEPTH && (is_maximum || jet_calls_intrinsic(value, "llvm.minnum")))
        return interval_of_extreme(value, is_maximum, depth);
    if (depth < MAX_DEPTH &&
        (jet_calls_intrinsic(value, "llvm.floor") || jet_calls_intrinsic(value, "llvm.ceil") ||
         jet_calls_intrinsic(value, "llvm.rint"))) {
        struct interval unrounded = interval_of(LLVMGetOperand(value, 0), depth + 1);
        return (struct interval){floor(unrounded.least), ceil(unrounded.most), unrounded.may_be_nan};
    }
    return (struct interval){-INFINITY, INFINITY, true};
}

static LLVMValueRef real_like(struct jet_ir *ir, LLVMValueRef model, double number)
{
    LLVMValueRef scalar = LLVMConstReal(jet_element_type(LLVMTypeOf(model)), number);
    return jet_is_kind(model, LLVMVectorTypeKind)
               ? jet_build_splat(ir, scalar, jet_element_count(LLVMTypeOf(model)))
               : scalar;
}

/* This has the form of a vector min or max instruction, which yields the bound for a NaN. */
static LLVMValueRef bound(struct jet_ir *ir, LLVMValueRef number, LLVMRealPredicate keeps, double limit)
{
    LLVMValueRef edge = real_like(ir, number, limit);
    return LLVMBuildSelect(ir->builder, LLVMBuildFCmp(ir->builder, keeps, number, edge, ""), number, edge,
                           "");
}

static LLVMValueRef build_saturated(struct jet_ir *ir, LLVMValueRef number, LLVMTypeRef type, bool is_signed)
{
    LLVMBuilderRef builder = ir->builder;
    struct interval known = interval_of(number, 0);
    /* The bounds are whole, so rounding may follow them. It is then part of the conversion. */
    bool rounds = jet_calls_intrinsic(number, "llvm.rint");
    if (rounds)
        number = LLVMGetOperand(number, 0);
    if (LLVMGetTypeKind(jet_element_type(LLVMTypeOf(number))) == LLVMHalfTypeKind)
        number =
            LLVMBuildFPExt(builder, number, jet_type_like(type, LLVMFloatTypeInContext(ir->context)), "");
    int value_bits = (int)jet_bits_of(ir, jet_element_type(type)) - is_signed;
    int precision = jet_bits_of(ir, jet_element_type(LLVMTypeOf(number))) == 32 ? 24 : 53;
    double limit = ldexp(1, value_bits);
    double least = is_signed ? -limit : 0;
    bool may_exceed = known.most >= limit;

    LLVMValueRef within = number;
    if (known.may_be_nan && is_signed)
        within = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, number, number, ""), number,
                                 LLVMConstNull(LLVMTypeOf(number)), "");
    if (known.least < least || (known.may_be_nan && !is_signed))
        within = bound(ir, within, LLVMRealOGT, least);
    if (may_exceed && value_bits <= precision)
        within = bound(ir, within, LLVMRealOLT, limit - 1);
    if (rounds)
        within = jet_build_intrinsic(ir, "llvm.rint", LLVMTypeOf(within), &within, 1);
    if (value_bits < 31)
        return LLVMBuildTrunc(builder, LLVMBuildFPToSI(builder, within, jet_type_like(type, ir->i32), ""),
                              type, "");
    LLVMValueRef whole = LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, within, type, "");
    if (!may_exceed || value_bits <= precision)
        return whole;

    LLVMValueRef most = LLVMBuildLShr(builder, LLVMConstAllOnes(type), jet_constant(type, is_signed), "");
    LLVMValueRef exceeds = LLVMBuildFCmp(builder, LLVMRealOGE, number, real_like(ir, number, limit), "");
    return LLVMBuildSelect(builder, exceeds, most, whole, "");
}

void jet_lower_casts(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (cast, instructions) {
        bool is_signed = jet_calls_intrinsic(cast, "llvm.fptosi.sat");
        if (!is_signed && !jet_calls_intrinsic(cast, "llvm.fptoui.sat"))
            continue;
        LLVMPositionBuilderBefore(ir->builder, cast);
        jet_replace(cast, build_saturated(ir, LLVMGetOperand(cast, 0), LLVMTypeOf(cast), is_signed));
    }
}
