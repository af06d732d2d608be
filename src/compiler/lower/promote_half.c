/*
 * Compute on halves as floats, where the CPU has no arithmetic for them.
 *
 * Code generation would do the same, but for most operations one lane at a time, or through a library call.
 * Float has more than twice the precision of half, so the result is the same although it is rounded twice.
 *
 *     r = sqrt <8 x half> a    =>    r = fptrunc (sqrt (fpext a))
 *
 * Without F16C, the conversions in turn become integer arithmetic.
 *
 * Needs:  to run after the last instcombine, which would undo it.
 * Leaves: halves in memory, in phis and selects, and in what only changes their sign.
 */
#include "compiler/ir/build.h"
#include "compiler/lower/lower.h"
#include "support/arith.h"

enum {
    FLOAT_MANTISSA_BITS = 23,
    FLOAT_MAGNITUDE = 0x7fffffff,
    FLOAT_INFINITY = 0x7f800000,
    FLOAT_ONE_HALF = 0x3f000000,
    HALF_SIGN = 0x8000,
    HALF_MAGNITUDE = 0x7fff,
    HALF_MANTISSA = 0x3ff,
    HALF_LEAST_NORMAL = 0x400,
    HALF_INFINITY = 0x7c00,
    HALF_QUIET_NAN = 0x7e00,
    EXTRA_MANTISSA_BITS = 13,
    EXTRA_BITS = 16,
    EXTRA_BIAS = (127 - 15) << FLOAT_MANTISSA_BITS,
};

/* Each gives a number that a half holds exactly. */
static const char *const exact_intrinsics[] = {"llvm.ceil",  "llvm.floor",  "llvm.rint",  "llvm.roundeven",
                                               "llvm.trunc", "llvm.maxnum", "llvm.minnum"};

static bool holds(LLVMValueRef value, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(jet_element_type(LLVMTypeOf(value))) == kind;
}

static LLVMTypeRef floats_like(const struct jet_ir *ir, LLVMValueRef value)
{
    return jet_type_like(LLVMTypeOf(value), LLVMFloatTypeInContext(ir->context));
}

static LLVMValueRef bits_of(struct jet_ir *ir, LLVMValueRef floats)
{
    return LLVMBuildBitCast(ir->builder, floats, jet_type_like(LLVMTypeOf(floats), ir->i32), "");
}

static LLVMValueRef from_bits(struct jet_ir *ir, LLVMValueRef bits)
{
    return LLVMBuildBitCast(ir->builder, bits, floats_like(ir, bits), "");
}

static LLVMValueRef apply(struct jet_ir *ir, LLVMOpcode opcode, LLVMValueRef bits, int64_t constant)
{
    return LLVMBuildBinOp(ir->builder, opcode, bits, jet_constant(LLVMTypeOf(bits), constant), "");
}

static LLVMValueRef if_below(struct jet_ir *ir, LLVMValueRef bits, int64_t limit, LLVMValueRef below,
                             LLVMValueRef otherwise)
{
    LLVMValueRef is_below =
        LLVMBuildICmp(ir->builder, LLVMIntSLT, bits, jet_constant(LLVMTypeOf(bits), limit), "");
    return LLVMBuildSelect(ir->builder, is_below, below, otherwise, "");
}

/* Truncates, and leaves an inexact result odd: such a float rounds to the same half as the double does. */
static LLVMValueRef round_to_odd(struct jet_ir *ir, LLVMValueRef doubles)
{
    LLVMValueRef nearest = LLVMBuildFPTrunc(ir->builder, doubles, floats_like(ir, doubles), "");
    LLVMTypeRef type = LLVMTypeOf(doubles);
    LLVMValueRef back = LLVMBuildFPExt(ir->builder, nearest, type, "");
    LLVMValueRef too_far =
        LLVMBuildFCmp(ir->builder, LLVMRealOGT, jet_build_intrinsic(ir, "llvm.fabs", type, &back, 1),
                      jet_build_intrinsic(ir, "llvm.fabs", type, &doubles, 1), "");
    LLVMValueRef inexact = LLVMBuildFCmp(ir->builder, LLVMRealONE, back, doubles, "");
    LLVMValueRef bits = bits_of(ir, nearest);
    bits = LLVMBuildAdd(ir->builder, bits, LLVMBuildSExt(ir->builder, too_far, LLVMTypeOf(bits), ""), "");
    return from_bits(
        ir, LLVMBuildOr(ir->builder, bits, LLVMBuildZExt(ir->builder, inexact, LLVMTypeOf(bits), ""), ""));
}

/* `unrounded` has the floats of those halves whose rounding changes nothing. */
static LLVMValueRef operand_as_floats(struct jet_ir *ir, const struct jet_map *unrounded,
                                      LLVMValueRef instruction, unsigned index)
{
    LLVMValueRef halves = LLVMGetOperand(instruction, index);
    LLVMValueRef floats = jet_map_get(unrounded, halves);
    return floats ? floats : LLVMBuildFPExt(ir->builder, halves, floats_like(ir, halves), "");
}

static bool is_exact(LLVMValueRef instruction)
{
    for (size_t i = 0; i < JET_COUNT(exact_intrinsics); i++)
        if (jet_calls_intrinsic(instruction, exact_intrinsics[i]))
            return true;
    return false;
}

/* What an instruction that gives halves would round, or NULL if it stays as it is. */
static LLVMValueRef compute_as_floats(struct jet_ir *ir, const struct jet_map *unrounded,
                                      LLVMValueRef instruction)
{
    LLVMOpcode opcode = jet_opcode(instruction);
    LLVMTypeRef type = floats_like(ir, instruction);
    /* An integer that float must round is far beyond the range of half. */
    if (opcode == LLVMSIToFP || opcode == LLVMUIToFP)
        return LLVMBuildCast(ir->builder, opcode, LLVMGetOperand(instruction, 0), type, "");
    if (opcode == LLVMFPTrunc && !holds(LLVMGetOperand(instruction, 0), LLVMFloatTypeKind))
        return round_to_odd(ir, LLVMGetOperand(instruction, 0));

    bool is_call = is_exact(instruction) || jet_calls_intrinsic(instruction, "llvm.sqrt");
    if (!is_call && !LLVMIsABinaryOperator(instruction))
        return NULL;
    unsigned count = is_call ? LLVMGetNumArgOperands(instruction) : 2;
    LLVMValueRef operands[2];
    for (unsigned i = 0; i < count; i++)
        operands[i] = operand_as_floats(ir, unrounded, instruction, i);
    LLVMValueRef result =
        is_call ? jet_llvm_build_intrinsic(ir->builder, LLVMGetIntrinsicID(jet_callee(instruction)), type,
                                           operands, count)
                : LLVMBuildBinOp(ir->builder, opcode, operands[0], operands[1], "");
    jet_llvm_copy_flags(result, instruction);
    return result;
}

/* The replacement, or NULL if the instruction stays as it is. */
static LLVMValueRef promote(struct jet_ir *ir, struct jet_map *unrounded, LLVMValueRef instruction)
{
    if (holds(instruction, LLVMHalfTypeKind)) {
        LLVMValueRef floats = compute_as_floats(ir, unrounded, instruction);
        if (!floats)
            return NULL;
        LLVMValueRef halves = LLVMBuildFPTrunc(ir->builder, floats, LLVMTypeOf(instruction), "");
        if (is_exact(instruction))
            jet_map_put(ir, unrounded, halves, floats);
        return halves;
    }
    LLVMOpcode opcode = jet_opcode(instruction);
    bool reads_numbers =
        opcode == LLVMFCmp || opcode == LLVMFPExt || opcode == LLVMFPToSI || opcode == LLVMFPToUI;
    if (!reads_numbers || !holds(LLVMGetOperand(instruction, 0), LLVMHalfTypeKind))
        return NULL;
    LLVMValueRef first = operand_as_floats(ir, unrounded, instruction, 0);
    if (opcode != LLVMFCmp)
        return LLVMBuildCast(ir->builder, opcode, first, LLVMTypeOf(instruction), "");
    return LLVMBuildFCmp(ir->builder, LLVMGetFCmpPredicate(instruction), first,
                         operand_as_floats(ir, unrounded, instruction, 1), "");
}

/* Both conversions handle a denormal half as the sum of itself and 1/2, which has it in the lowest bits. */
static LLVMValueRef extend_bits(struct jet_ir *ir, LLVMValueRef halves)
{
    LLVMTypeRef type = jet_type_like(LLVMTypeOf(halves), ir->i32);
    LLVMTypeRef shorts = jet_type_like(type, LLVMInt16TypeInContext(ir->context));
    LLVMValueRef bits =
        LLVMBuildZExt(ir->builder, LLVMBuildBitCast(ir->builder, halves, shorts, ""), type, "");
    LLVMValueRef magnitude = apply(ir, LLVMAnd, bits, HALF_MAGNITUDE);
    LLVMValueRef shifted = apply(ir, LLVMShl, magnitude, EXTRA_MANTISSA_BITS);
    LLVMValueRef denormal =
        LLVMBuildFSub(ir->builder, from_bits(ir, apply(ir, LLVMOr, magnitude, FLOAT_ONE_HALF)),
                      from_bits(ir, jet_constant(type, FLOAT_ONE_HALF)), "");
    LLVMValueRef result = if_below(ir, magnitude, HALF_INFINITY, apply(ir, LLVMAdd, shifted, EXTRA_BIAS),
                                   apply(ir, LLVMOr, shifted, FLOAT_INFINITY));
    result = if_below(ir, magnitude, HALF_LEAST_NORMAL, bits_of(ir, denormal), result);
    LLVMValueRef sign = apply(ir, LLVMShl, apply(ir, LLVMAnd, bits, HALF_SIGN), EXTRA_BITS);
    return from_bits(ir, LLVMBuildOr(ir->builder, result, sign, ""));
}

static LLVMValueRef truncate_bits(struct jet_ir *ir, LLVMValueRef floats)
{
    LLVMValueRef bits = bits_of(ir, floats);
    LLVMTypeRef type = LLVMTypeOf(bits);
    LLVMValueRef magnitude = apply(ir, LLVMAnd, bits, FLOAT_MAGNITUDE);
    LLVMValueRef shifted = apply(ir, LLVMLShr, magnitude, EXTRA_MANTISSA_BITS);
    /* A tie carries only into an odd number. */
    LLVMValueRef normal = apply(ir, LLVMAdd, magnitude, (1 << (EXTRA_MANTISSA_BITS - 1)) - 1 - EXTRA_BIAS);
    normal = LLVMBuildAdd(ir->builder, normal, apply(ir, LLVMAnd, shifted, 1), "");
    normal = apply(ir, LLVMLShr, normal, EXTRA_MANTISSA_BITS);
    LLVMValueRef denormal = LLVMBuildFAdd(ir->builder, from_bits(ir, magnitude),
                                          from_bits(ir, jet_constant(type, FLOAT_ONE_HALF)), "");
    LLVMValueRef nan = apply(ir, LLVMOr, apply(ir, LLVMAnd, shifted, HALF_MANTISSA), HALF_QUIET_NAN);

    LLVMValueRef result = if_below(ir, normal, HALF_INFINITY, normal, jet_constant(type, HALF_INFINITY));
    result = if_below(ir, magnitude, EXTRA_BIAS + (1 << FLOAT_MANTISSA_BITS),
                      apply(ir, LLVMSub, bits_of(ir, denormal), FLOAT_ONE_HALF), result);
    result = if_below(ir, magnitude, FLOAT_INFINITY + 1, result, nan);
    result = LLVMBuildOr(ir->builder, result,
                         apply(ir, LLVMAnd, apply(ir, LLVMLShr, bits, EXTRA_BITS), HALF_SIGN), "");
    result =
        LLVMBuildTrunc(ir->builder, result, jet_type_like(type, LLVMInt16TypeInContext(ir->context)), "");
    return LLVMBuildBitCast(ir->builder, result, jet_type_like(type, LLVMHalfTypeInContext(ir->context)), "");
}

static void expand_conversions(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions) {
        LLVMPositionBuilderBefore(ir->builder, instruction);
        if (LLVMIsAFPExtInst(instruction) && holds(LLVMGetOperand(instruction, 0), LLVMHalfTypeKind))
            jet_replace(instruction, extend_bits(ir, LLVMGetOperand(instruction, 0)));
        else if (LLVMIsAFPTruncInst(instruction) && holds(instruction, LLVMHalfTypeKind))
            jet_replace(instruction, truncate_bits(ir, LLVMGetOperand(instruction, 0)));
    }
}

void jet_promote_half(struct jet_ir *ir, LLVMValueRef function)
{
    if (ir->target->computes_half)
        return;
    struct jet_map unrounded = {0};
    bool has_halves = false;
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions) {
        has_halves |= holds(instruction, LLVMHalfTypeKind);
        LLVMPositionBuilderBefore(ir->builder, instruction);
        LLVMValueRef replacement = promote(ir, &unrounded, instruction);
        if (replacement) {
            has_halves = true;
            jet_replace(instruction, replacement);
        }
    }
    if (!has_halves)
        return;
    jet_run_passes(ir, function, "early-cse,loop-mssa(licm<allowspeculation>)");
    if (!ir->target->converts_half)
        expand_conversions(ir, function);
}
