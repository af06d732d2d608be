/* The operations of SPIR-V that reach us as stand-ins from rewrite.c, or as instructions that would be slow.
 */
#include "compiler/ir/build.h"
#include "compiler/spirv/steps.h"
#include "formats/spirv_words.h"
#include "support/arith.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PACKED_COMPONENTS = 4,
};

static LLVMTypeRef integer_like(LLVMTypeRef shape, unsigned bits)
{
    return jet_type_like(shape, LLVMIntTypeInContext(LLVMGetTypeContext(shape), bits));
}

static LLVMValueRef make_pair(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef low, LLVMValueRef high)
{
    LLVMValueRef pair = LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(call)), low, 0, "");
    return LLVMBuildInsertValue(builder, pair, high, 1, "");
}

/* As the Itanium ABI mangles a scalar or vector type. */
static void append_mangled_type(struct jet_bytes *name, LLVMTypeRef type, bool is_signed)
{
    LLVMTypeRef element = jet_element_type(type);
    if (element != type)
        jet_bytes_printf(name, "Dv%u_", LLVMGetVectorSize(type));
    LLVMTypeKind kind = LLVMGetTypeKind(element);
    if (kind == LLVMIntegerTypeKind)
        jet_bytes_append(name,
                         &(is_signed ? "csil" : "htjm")[__builtin_ctz(LLVMGetIntTypeWidth(element) / 8)], 1);
    else
        jet_bytes_printf(name, kind == LLVMHalfTypeKind ? "Dh" : kind == LLVMFloatTypeKind ? "f" : "d");
}

/* Calls a builtin that takes up to two arguments of its result's type. */
static LLVMValueRef call_with(LLVMBuilderRef builder, const char *builtin, LLVMTypeRef result,
                              LLVMValueRef *arguments, unsigned count, bool is_signed)
{
    struct jet_bytes name = {0};
    jet_bytes_printf(&name, "_Z%zu%s%s", strlen(builtin), builtin, count ? "" : "v");
    for (unsigned i = 0; i < count; i++) {
        if (i > 0 && LLVMGetTypeKind(result) == LLVMVectorTypeKind)
            jet_bytes_printf(&name, "S_");
        else
            append_mangled_type(&name, result, is_signed);
    }
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMTypeRef type = LLVMFunctionType(result, (LLVMTypeRef[]){result, result}, count, false);
    LLVMValueRef function = LLVMGetOrInsertFunction(module, jet_bytes_text(&name), name.size, type);
    jet_bytes_free(&name);
    return LLVMBuildCall2(builder, type, function, arguments, count, "");
}

static LLVMValueRef call_on_operands(LLVMBuilderRef builder, const char *builtin, LLVMValueRef instruction,
                                     bool is_signed)
{
    LLVMValueRef operands[] = {LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1)};
    return call_with(builder, builtin, LLVMTypeOf(operands[0]), operands, 2, is_signed);
}

static LLVMValueRef lower_extended(LLVMBuilderRef builder, LLVMValueRef call, SpvOp opcode)
{
    LLVMValueRef a = LLVMGetOperand(call, 0);
    LLVMValueRef b = LLVMGetOperand(call, 1);
    LLVMTypeRef type = LLVMTypeOf(a);
    if (opcode == SpvOpUMulExtended || opcode == SpvOpSMulExtended)
        return make_pair(builder, call, LLVMBuildMul(builder, a, b, ""),
                         call_on_operands(builder, "mul_hi", call, opcode == SpvOpSMulExtended));
    bool adds = opcode == SpvOpIAddCarry;
    LLVMValueRef low = LLVMBuildBinOp(builder, adds ? LLVMAdd : LLVMSub, a, b, "");
    LLVMValueRef wrapped = LLVMBuildICmp(builder, LLVMIntULT, adds ? low : a, b, "");
    return make_pair(builder, call, low, LLVMBuildZExt(builder, wrapped, type, ""));
}

/* A scalar is four packed bytes. */
static LLVMValueRef component(LLVMBuilderRef builder, LLVMValueRef vector, unsigned index, LLVMTypeRef result,
                              bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(vector);
    LLVMValueRef value;
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        value = LLVMBuildExtractElement(builder, vector, jet_constant(result, index), "");
    } else {
        value = LLVMBuildLShr(builder, vector, jet_constant(type, (int64_t)index * 8), "");
        value = LLVMBuildTrunc(builder, value, integer_like(type, 8), "");
    }
    return LLVMBuildIntCast2(builder, value, result, is_signed, "");
}

static LLVMValueRef lower_dot(LLVMBuilderRef builder, LLVMValueRef call, bool first_signed,
                              bool second_signed)
{
    LLVMTypeRef result = LLVMTypeOf(call);
    LLVMValueRef a = LLVMGetOperand(call, 0);
    LLVMValueRef b = LLVMGetOperand(call, 1);
    unsigned count =
        jet_is_kind(a, LLVMVectorTypeKind) ? LLVMGetVectorSize(LLVMTypeOf(a)) : PACKED_COMPONENTS;
    LLVMValueRef sum = LLVMConstNull(result);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef left = component(builder, a, i, result, first_signed);
        LLVMValueRef right = component(builder, b, i, result, second_signed);
        sum = LLVMBuildAdd(builder, sum, LLVMBuildMul(builder, left, right, ""), "");
    }
    if (LLVMGetNumArgOperands(call) == 2)
        return sum;
    const char *add = first_signed ? "llvm.sadd.sat" : "llvm.uadd.sat";
    return jet_llvm_build_intrinsic(builder, LLVMLookupIntrinsicID(add, strlen(add)), result,
                                    (LLVMValueRef[]){sum, LLVMGetOperand(call, 2)}, 2);
}

static LLVMValueRef lower_clock(LLVMBuilderRef builder, LLVMValueRef call)
{
    int64_t scope = SpvScopeDevice;
    jet_constant_value(LLVMGetOperand(call, 0), &scope);
    const char *builtin = scope == SpvScopeSubgroup    ? "clock_read_sub_group"
                          : scope == SpvScopeWorkgroup ? "clock_read_work_group"
                                                       : "clock_read_device";
    LLVMTypeRef result = LLVMTypeOf(call);
    LLVMTypeRef ticks = LLVMInt64TypeInContext(LLVMGetTypeContext(result));
    return LLVMBuildBitCast(builder, call_with(builder, builtin, ticks, NULL, 0, false), result, "");
}

static const char *group_operation(SpvOp opcode)
{
    static const char *const of_core[] = {"add", "add", "min", "min", "min", "max", "max", "max"};
    /* A bool is an integer of one bit. */
    static const char *const of_extension[] = {"mul", "mul", "and", "or", "xor", "and", "or", "xor"};
    return opcode <= SpvOpGroupSMax ? of_core[opcode - SpvOpGroupIAdd]
                                    : of_extension[opcode - SpvOpGroupIMulKHR];
}

/* Work-groups have builtins for integers of 32 bits and more. In the high bits, a narrower one keeps the
 * identity of min and max. */
static LLVMValueRef combine_scalars(LLVMBuilderRef builder, const char *builtin, LLVMValueRef value,
                                    SpvOp opcode)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    bool is_signed = opcode != SpvOpGroupUMin && opcode != SpvOpGroupUMax;
    unsigned bits = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 32;
    if (bits >= 32)
        return call_with(builder, builtin, type, &value, 1, is_signed);

    LLVMTypeRef wide = integer_like(type, 32);
    bool orders = opcode >= SpvOpGroupFMin && opcode <= SpvOpGroupSMax;
    LLVMValueRef shift = jet_constant(wide, orders ? 32 - bits : 0);
    LLVMValueRef widened = LLVMBuildShl(builder, LLVMBuildZExt(builder, value, wide, ""), shift, "");
    LLVMValueRef result = call_with(builder, builtin, wide, &widened, 1, is_signed);
    return LLVMBuildTrunc(builder, LLVMBuildLShr(builder, result, shift, ""), type, "");
}

static LLVMValueRef lower_group_arithmetic(LLVMBuilderRef builder, LLVMValueRef call, SpvOp opcode)
{
    static const char *const kinds[] = {[SpvGroupOperationReduce] = "reduce",
                                        [SpvGroupOperationInclusiveScan] = "scan_inclusive",
                                        [SpvGroupOperationExclusiveScan] = "scan_exclusive"};
    int64_t scope, kind;
    if (!jet_constant_value(LLVMGetOperand(call, 0), &scope) ||
        !jet_constant_value(LLVMGetOperand(call, 1), &kind) || (uint64_t)kind >= JET_COUNT(kinds) ||
        (scope != SpvScopeWorkgroup && scope != SpvScopeSubgroup))
        return NULL;
    char builtin[64];
    snprintf(builtin, sizeof builtin, "%s_%s_%s",
             scope == SpvScopeWorkgroup ? "work_group" : "sub_group_non_uniform", kinds[kind],
             group_operation(opcode));

    LLVMValueRef value = LLVMGetOperand(call, 2);
    if (!jet_is_kind(value, LLVMVectorTypeKind))
        return combine_scalars(builder, builtin, value, opcode);
    for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(value)); i++) {
        LLVMValueRef index = jet_constant(LLVMTypeOf(LLVMGetOperand(call, 0)), i);
        LLVMValueRef part = LLVMBuildExtractElement(builder, value, index, "");
        value = LLVMBuildInsertElement(builder, value, combine_scalars(builder, builtin, part, opcode), index,
                                       "");
    }
    return value;
}

static LLVMValueRef lower_stand_in(LLVMBuilderRef builder, LLVMValueRef call, SpvOp opcode)
{
    switch (opcode) {
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
        return lower_extended(builder, call, opcode);
    case SpvOpSDot:
    case SpvOpSDotAccSat:
        return lower_dot(builder, call, true, true);
    case SpvOpUDot:
    case SpvOpUDotAccSat:
        return lower_dot(builder, call, false, false);
    case SpvOpSUDot:
    case SpvOpSUDotAccSat:
        return lower_dot(builder, call, true, false);
    case SpvOpGroupIAdd ... SpvOpGroupSMax:
    case SpvOpGroupIMulKHR ... SpvOpGroupLogicalXorKHR:
        return lower_group_arithmetic(builder, call, opcode);
    case SpvOpReadClockKHR:
        return lower_clock(builder, call);
    case SpvOpSizeOf: {
        LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(jet_callee(call)));
        return jet_constant(LLVMTypeOf(call),
                            (int64_t)LLVMABISizeOfType(layout, LLVMTypeOf(LLVMGetOperand(call, 0))));
    }
    default:
        return NULL;
    }
}

/* chipStar makes each pointer argument generic by way of an integer, which would hide what it points into. */
static LLVMValueRef lower_round_trip(LLVMBuilderRef builder, LLVMValueRef cast)
{
    LLVMValueRef address = LLVMGetOperand(cast, 0);
    if (jet_opcode(address) != LLVMPtrToInt || !jet_is_kind(cast, LLVMPointerTypeKind) ||
        LLVMGetIntTypeWidth(LLVMTypeOf(address)) != 64 || jet_space_of(cast) != JET_PORTABLE_GENERIC ||
        jet_space_of(LLVMGetOperand(address, 0)) != JET_PORTABLE_GLOBAL)
        return NULL;
    return LLVMBuildAddrSpaceCast(builder, LLVMGetOperand(address, 0), LLVMTypeOf(cast), "");
}

/* NULL if the instruction stays. */
static LLVMValueRef lower(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    /* It would become a call of the C library, once for each lane. */
    if (jet_opcode(instruction) == LLVMFRem)
        return call_on_operands(builder, "fmod", instruction, true);
    if (jet_opcode(instruction) == LLVMIntToPtr)
        return lower_round_trip(builder, instruction);
    LLVMValueRef callee = jet_callee(instruction);
    const char *name = callee && LLVMIsDeclaration(callee) ? jet_symbol_name(callee) : "";
    if (strncmp(name, JET_STAND_IN_PREFIX, strlen(JET_STAND_IN_PREFIX)) != 0)
        return NULL;
    return lower_stand_in(builder, instruction, (SpvOp)strtoul(name + strlen(JET_STAND_IN_PREFIX), NULL, 10));
}

void jet_spirv_lower_operations(LLVMModuleRef module)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    JET_EACH_FUNCTION (function, module) {
        JET_EACH_BLOCK (block, function) {
            for (LLVMValueRef each = LLVMGetFirstInstruction(block), next; each; each = next) {
                next = LLVMGetNextInstruction(each);
                LLVMPositionBuilderBefore(builder, each);
                LLVMValueRef result = lower(builder, each);
                if (result)
                    jet_replace(each, result);
            }
        }
    }
    LLVMDisposeBuilder(builder);
}
