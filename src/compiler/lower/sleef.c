/*
 * Call SLEEF, or the instruction for an estimate, one register at a time.
 *
 *     <16 x float> __jet_sleef_tan_u10(x)    =>    Sleef_tanf8_u10avx2(x.lo), Sleef_tanf8_u10avx2(x.hi)
 *
 * Scalars and short vectors fill a register too, so that a result does not depend on the width.
 *
 * Needs: widening to be done.
 */
#include "compiler/ir/sleef_calls.h"

#include "compiler/ir/build.h"
#include "support/arith.h"

#include "compiler/lower/lower.h"
#include <stdio.h>
#include <string.h>

static LLVMValueRef declare_import(struct jet_ir *ir, LLVMValueRef function, LLVMTypeRef type)
{
    size_t length;
    const char *stem = jet_plain_name(function, &length) + strlen(JET_SLEEF_PREFIX);
    length -= strlen(JET_SLEEF_PREFIX);
    const char *accuracy = memrchr(stem, '_', length);
    int stem_length = accuracy ? (int)(accuracy - stem) : (int)length;
    char name[96];
    snprintf(name, sizeof name, "Sleef_%.*s%c%u%.*s%s", stem_length, stem,
             jet_bits_of(ir, jet_element_type(type)) == 32 ? 'f' : 'd', jet_element_count(type),
             (int)length - stem_length, stem + stem_length, ir->target->unit.sleef_suffix);
    return jet_declare_elementwise(ir, name, type, LLVMCountParams(function));
}

/* Spare lanes repeat real ones, so that they take no slow path of their own. */
static LLVMValueRef fill_register(struct jet_ir *ir, LLVMValueRef value, unsigned first, unsigned lanes)
{
    if (!jet_is_kind(value, LLVMVectorTypeKind))
        return jet_build_splat(ir, value, lanes);
    int indices[lanes];
    for (unsigned lane = 0; lane < lanes; lane++)
        indices[lane] = (int)jet_min(first + lane, jet_element_count(LLVMTypeOf(value)) - 1);
    /* One poison lane must not make the whole call poison. */
    return LLVMBuildFreeze(ir->builder, jet_build_shuffle(ir, value, NULL, indices, lanes), "");
}

static LLVMValueRef call_import(struct jet_ir *ir, LLVMValueRef call, unsigned first, unsigned lanes)
{
    LLVMTypeRef type = LLVMVectorType(jet_element_type(LLVMTypeOf(call)), lanes);
    LLVMValueRef import = declare_import(ir, jet_callee(call), type);
    LLVMValueRef arguments[JET_SLEEF_MAX_ARGUMENTS];
    for (unsigned k = 0; k < LLVMCountParams(import); k++)
        arguments[k] = fill_register(ir, LLVMGetOperand(call, k), first, lanes);
    return jet_build_call(ir, import, arguments);
}

/* AVX-512's gives the same bits in registers of every size. */
static LLVMValueRef estimate(struct jet_ir *ir, LLVMValueRef call, unsigned first, unsigned lanes)
{
    LLVMValueRef x = fill_register(ir, LLVMGetOperand(call, 0), first, lanes);
    unsigned bits = jet_bits_of(ir, jet_element_type(LLVMTypeOf(x)));
    char name[48];
    snprintf(name, sizeof name, "llvm.x86.avx512.rsqrt14.p%c.%u", bits == 32 ? 's' : 'd', bits * lanes);
    LLVMValueRef all_lanes = LLVMConstAllOnes(LLVMIntTypeInContext(ir->context, (unsigned)jet_max(lanes, 8)));
    return jet_build_intrinsic(ir, name, LLVMTypeOf(x), (LLVMValueRef[]){x, x, all_lanes}, 3);
}

static void lower_call(struct jet_ir *ir, LLVMValueRef call)
{
    enum {
        SMALLEST_REGISTER = 128
    };
    bool is_estimate = jet_is_estimate(jet_callee(call));
    unsigned bits = jet_bits_of(ir, jet_element_type(LLVMTypeOf(call)));
    unsigned count = jet_element_count(LLVMTypeOf(call));
    unsigned lanes = ir->target->unit.bits / bits;
    while (is_estimate && lanes / 2 >= count && lanes * bits > SMALLEST_REGISTER)
        lanes /= 2;
    unsigned register_count = (unsigned)jet_divide_up(count, lanes);

    LLVMPositionBuilderBefore(ir->builder, call);
    LLVMValueRef results[register_count];
    for (unsigned i = 0; i < register_count; i++)
        results[i] = (is_estimate ? estimate : call_import)(ir, call, i * lanes, lanes);
    LLVMValueRef all = jet_build_concatenation(ir, results, register_count);
    jet_replace(call, jet_is_kind(call, LLVMVectorTypeKind)
                          ? jet_build_slice(ir, all, 0, 1, count)
                          : LLVMBuildExtractElement(ir->builder, all, jet_i64(ir, 0), ""));
}

void jet_lower_sleef(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions)
        if (jet_callee(instruction) && jet_is_math_primitive(jet_callee(instruction)))
            lower_call(ir, instruction);
}
