/*
 * Raise to small constant powers by multiplying, and to halves by a square root. That is within the 16 ulp
 * that `pow` and `pown` have, but may change the last bits, so it is decided here, the same for every tier.
 *
 * Needs: variables in registers, and no builtins yet.
 */
#include "compiler/prepare/prepare.h"

#include <math.h>
#include <string.h>

enum {
    /* Each factor adds up to an ulp, and as much again if it is a reciprocal. */
    LARGEST_POWER = 8,
    LOWEST_POWER = -6,
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* NaN unless the call is a power of `float` or `double` with one constant exponent. */
static double constant_exponent(LLVMValueRef call)
{
    LLVMValueRef callee = jet_callee(call);
    LLVMTypeKind kind = LLVMGetTypeKind(jet_element_type(LLVMTypeOf(call)));
    if (!callee || !LLVMIsDeclaration(callee) || (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind) ||
        !(starts_with(jet_symbol_name(callee), "_Z3pow") ||
          starts_with(jet_symbol_name(callee), "_Z4pown")) ||
        LLVMGetNumArgOperands(call) != 2 || LLVMTypeOf(LLVMGetOperand(call, 0)) != LLVMTypeOf(call))
        return NAN;
    LLVMValueRef exponent = LLVMGetOperand(call, 1);
    LLVMValueRef first =
        LLVMIsAConstantDataVector(exponent) ? LLVMGetAggregateElement(exponent, 0) : exponent;
    for (unsigned k = 1; first != exponent && k < jet_element_count(LLVMTypeOf(exponent)); k++)
        if (LLVMGetAggregateElement(exponent, k) != first)
            return NAN;
    return LLVMIsAConstantFP(first)    ? LLVMConstRealGetDouble(first, &(LLVMBool){false})
           : LLVMIsAConstantInt(first) ? (double)LLVMConstIntGetSExtValue(first)
                                       : NAN;
}

static LLVMValueRef real_like(struct jet_ir *ir, LLVMValueRef value, double number)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef scalar = LLVMConstReal(jet_element_type(type), number);
    return type == jet_element_type(type) ? scalar : jet_build_splat(ir, scalar, jet_element_count(type));
}

static LLVMValueRef build_unary(struct jet_ir *ir, const char *name, LLVMValueRef value)
{
    return jet_build_intrinsic(ir, name, LLVMTypeOf(value), &value, 1);
}

/* Unlike a square root, this power is positive for -0 and for minus infinity. */
static LLVMValueRef build_half_power(struct jet_ir *ir, LLVMValueRef x)
{
    LLVMValueRef is_lowest = LLVMBuildFCmp(ir->builder, LLVMRealOEQ, x, real_like(ir, x, -INFINITY), "");
    return build_unary(ir, "llvm.fabs",
                       LLVMBuildSelect(ir->builder, is_lowest, x, build_unary(ir, "llvm.sqrt", x), ""));
}

static LLVMValueRef build_whole_power(struct jet_ir *ir, LLVMValueRef x, unsigned exponent)
{
    if (exponent == 1)
        return x;
    LLVMValueRef root = build_whole_power(ir, x, exponent / 2);
    LLVMValueRef square = LLVMBuildFMul(ir->builder, root, root, "");
    return exponent % 2 ? LLVMBuildFMul(ir->builder, square, x, "") : square;
}

/* The reciprocal comes first, since a power may overflow although its reciprocal is not 0. */
static LLVMValueRef build_power(struct jet_ir *ir, LLVMValueRef x, double exponent)
{
    unsigned whole = (unsigned)fabs(exponent);
    LLVMValueRef one = real_like(ir, x, 1);
    LLVMValueRef root = NULL;
    if (whole != fabs(exponent)) {
        root = build_half_power(ir, x);
        root = exponent < 0 ? LLVMBuildFDiv(ir->builder, one, root, "") : root;
        x = build_unary(ir, "llvm.fabs", x);
    }
    if (whole == 0)
        return root;
    LLVMValueRef power =
        build_whole_power(ir, exponent < 0 ? LLVMBuildFDiv(ir->builder, one, x, "") : x, whole);
    return root ? LLVMBuildFMul(ir->builder, power, root, "") : power;
}

void jet_expand_constant_powers(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (call, instructions) {
        double exponent = constant_exponent(call);
        if (!(exponent >= LOWEST_POWER && exponent <= LARGEST_POWER) || exponent == 0 ||
            fmod(exponent, 0.5) != 0)
            continue;
        LLVMPositionBuilderBefore(ir->builder, call);
        jet_replace(call, build_power(ir, LLVMGetOperand(call, 0), exponent));
    }
}
