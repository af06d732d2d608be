/*
 * Where a rule cannot be exact, it takes a byte for set: a false report is worse than a missed one.
 *
 * Shadows are merged by their unsigned maximum, which keeps whole bytes and so names one object. What SROA
 * uses to take a struct apart and put it together counts as copying, not as computing.
 */
#include "compiler/check/unset_rules.h"

#include "compiler/ir/sleef_calls.h"
#include "support/arith.h"

enum {
    MAX_SHADOW_BITS = 1024,
};

LLVMTypeRef jet_shadow_type(const struct jet_ir *ir, LLVMTypeRef type)
{
    LLVMTypeRef element = jet_element_type(type);
    LLVMTypeKind kind = LLVMGetTypeKind(element);
    if (kind != LLVMIntegerTypeKind && kind != LLVMHalfTypeKind && kind != LLVMFloatTypeKind &&
        kind != LLVMDoubleTypeKind)
        return NULL;
    unsigned bits = element == ir->i1 ? 32 : jet_bits_of(ir, element);
    return bits % 8 == 0 && bits <= MAX_SHADOW_BITS
               ? jet_type_like(type, LLVMIntTypeInContext(ir->context, bits))
               : NULL;
}

LLVMValueRef jet_every_byte(LLVMTypeRef type, uint8_t byte)
{
    uint64_t words[MAX_SHADOW_BITS / 64];
    for (size_t i = 0; i < JET_COUNT(words); i++)
        words[i] = byte * UINT64_C(0x0101010101010101);
    LLVMValueRef element = LLVMConstIntOfArbitraryPrecision(jet_element_type(type), JET_COUNT(words), words);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return element;
    LLVMValueRef elements[jet_element_count(type)];
    for (unsigned k = 0; k < jet_element_count(type); k++)
        elements[k] = element;
    return LLVMConstVector(elements, jet_element_count(type));
}

LLVMValueRef jet_shadow_of(const struct jet_shadows *shadows, LLVMValueRef value)
{
    return jet_map_get(&shadows->by_value, value)
               ?: LLVMConstNull(jet_shadow_type(shadows->ir, LLVMTypeOf(value)));
}

static bool is_clear(LLVMValueRef shadow)
{
    return LLVMIsAConstant(shadow) && LLVMIsNull(shadow);
}

static LLVMValueRef merge(struct jet_ir *ir, LLVMValueRef a, LLVMValueRef b)
{
    if (a == b || is_clear(a))
        return b;
    return is_clear(b) ? a : jet_build_binary_intrinsic(ir, "llvm.umax", a, b);
}

static unsigned element_bits(const struct jet_ir *ir, LLVMTypeRef type)
{
    return jet_bits_of(ir, jet_element_type(type));
}

static LLVMValueRef with_bits(struct jet_ir *ir, LLVMValueRef shadow, unsigned bits)
{
    LLVMTypeRef type = jet_type_like(LLVMTypeOf(shadow), LLVMIntTypeInContext(ir->context, bits));
    return LLVMBuildIntCast2(ir->builder, shadow, type, false, "");
}

/* To any other shadow type, so that an element stays unset if any of its bytes is. */
static LLVMValueRef resize(struct jet_ir *ir, LLVMValueRef shadow, LLVMTypeRef type)
{
    if (is_clear(shadow))
        return LLVMConstNull(type);
    bool keeps_shape = jet_type_like(LLVMTypeOf(shadow), jet_element_type(type)) == type;
    if (!keeps_shape && jet_is_kind(shadow, LLVMVectorTypeKind)) {
        LLVMValueRef vector = shadow;
        shadow = LLVMConstNull(jet_element_type(LLVMTypeOf(vector)));
        for (unsigned k = 0; k < jet_element_count(LLVMTypeOf(vector)); k++)
            shadow = merge(ir, shadow, LLVMBuildExtractElement(ir->builder, vector, jet_i32(ir, k), ""));
    }
    unsigned wanted = element_bits(ir, type);
    for (unsigned bits; (bits = element_bits(ir, LLVMTypeOf(shadow))) > wanted;) {
        unsigned half = (unsigned)jet_divide_up(bits, 16) * 8;
        LLVMValueRef high = LLVMBuildLShr(ir->builder, shadow, jet_constant(LLVMTypeOf(shadow), half), "");
        shadow = merge(ir, with_bits(ir, shadow, half), with_bits(ir, high, half));
    }
    shadow = with_bits(ir, shadow, wanted);
    return LLVMTypeOf(shadow) == type ? shadow : jet_build_splat(ir, shadow, jet_element_count(type));
}

LLVMValueRef jet_build_summary(struct jet_ir *ir, LLVMValueRef shadow)
{
    return resize(ir, shadow, ir->i32);
}

LLVMValueRef jet_build_computed(struct jet_ir *ir, LLVMValueRef shadow)
{
    return LLVMBuildAnd(ir->builder, shadow, jet_every_byte(LLVMTypeOf(shadow), JET_IS_ONLY_COPIED - 1), "");
}

struct rule {
    struct jet_shadows *shadows;
    struct jet_ir *ir;
    LLVMValueRef instruction;
    LLVMTypeRef type; /* of its shadow */
};

static LLVMValueRef operand_shadow(const struct rule *r, unsigned operand)
{
    return jet_shadow_of(r->shadows, LLVMGetOperand(r->instruction, operand));
}

/* So that no poison gets into a shadow. */
static LLVMValueRef operand_value(const struct rule *r, unsigned operand)
{
    LLVMValueRef value = LLVMGetOperand(r->instruction, operand);
    return LLVMIsAConstantInt(value) ? value : LLVMBuildFreeze(r->ir->builder, value, "");
}

static LLVMValueRef from_all_operands(const struct rule *r)
{
    LLVMValueRef shadow = LLVMConstNull(r->type);
    for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(r->instruction); k++)
        if (jet_map_get(&r->shadows->by_value, LLVMGetOperand(r->instruction, k)))
            shadow = merge(r->ir, shadow, resize(r->ir, operand_shadow(r, k), r->type));
    return jet_build_computed(r->ir, shadow);
}

/* An operand does not matter where the other one is set, and has the value that settles the result. */
static LLVMValueRef unless_absorbed(const struct rule *r, int64_t absorbing)
{
    LLVMBuilderRef builder = r->ir->builder;
    LLVMValueRef clear = LLVMConstNull(r->type);
    LLVMValueRef shadow = clear;
    for (unsigned k = 0; k < 2; k++) {
        if (is_clear(operand_shadow(r, k)))
            continue;
        LLVMValueRef other = operand_value(r, 1 - k);
        LLVMValueRef absorbs =
            LLVMBuildICmp(builder, LLVMIntEQ, other, jet_constant(LLVMTypeOf(other), absorbing), "");
        absorbs = LLVMBuildAnd(builder, absorbs, LLVMBuildIsNull(builder, operand_shadow(r, 1 - k), ""), "");
        shadow = merge(r->ir, shadow, LLVMBuildSelect(builder, absorbs, clear, operand_shadow(r, k), ""));
    }
    return jet_build_computed(r->ir, shadow);
}

static bool is_boolean(const struct rule *r, LLVMValueRef value)
{
    return jet_element_type(LLVMTypeOf(value)) == r->ir->i1;
}

/* As in `(word & ~field) | value`, after which the bits that are left of a byte may never be looked at. */
static bool makes_room(LLVMValueRef value)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (jet_opcode(LLVMGetUser(use)) == LLVMOr || LLVMIsAStoreInst(LLVMGetUser(use)))
            return true;
    return false;
}

static LLVMValueRef through_and(const struct rule *r)
{
    bool is_insertion = makes_room(r->instruction) && !is_boolean(r, r->instruction);
    for (unsigned k = 0; k < 2 && !is_boolean(r, r->instruction); k++) {
        int64_t mask;
        if (!jet_is_kind(r->instruction, LLVMIntegerTypeKind) ||
            !jet_constant_value(LLVMGetOperand(r->instruction, 1 - k), &mask))
            continue;
        uint64_t kept = 0;
        for (unsigned shift = 0; shift < jet_min(element_bits(r->ir, r->type), 64); shift += 8) {
            uint8_t byte = (uint8_t)((uint64_t)mask >> shift);
            kept |= (is_insertion ? byte == UINT8_MAX : byte != 0) ? (uint64_t)UINT8_MAX << shift : 0;
        }
        LLVMValueRef shadow =
            LLVMBuildAnd(r->ir->builder, operand_shadow(r, k), LLVMConstInt(r->type, kept, false), "");
        return is_insertion ? shadow : jet_build_computed(r->ir, shadow);
    }
    return is_insertion ? LLVMConstNull(r->type) : unless_absorbed(r, 0);
}

static bool is_piece(LLVMValueRef value)
{
    return jet_opcode(value) == LLVMOr || jet_opcode(value) == LLVMShl || LLVMIsAZExtInst(value);
}

static LLVMValueRef through_or(const struct rule *r)
{
    if (is_boolean(r, r->instruction))
        return unless_absorbed(r, -1);
    LLVMValueRef a = LLVMGetOperand(r->instruction, 0), b = LLVMGetOperand(r->instruction, 1);
    bool joins_pieces = jet_opcode(a) == LLVMAnd || jet_opcode(b) == LLVMAnd ||
                        (is_piece(a) && (is_piece(b) || LLVMIsAConstant(b)));
    return joins_pieces ? merge(r->ir, operand_shadow(r, 0), operand_shadow(r, 1)) : from_all_operands(r);
}

static LLVMValueRef through_shift(const struct rule *r)
{
    struct jet_ir *ir = r->ir;
    LLVMValueRef count = operand_value(r, 1);
    int64_t known = 1;
    if (!jet_constant_value(count, &known))
        count = LLVMBuildURem(ir->builder, count, jet_constant(r->type, element_bits(ir, r->type)), "");
    LLVMValueRef shadow = LLVMBuildBinOp(
        ir->builder, jet_opcode(r->instruction) == LLVMShl ? LLVMShl : LLVMLShr, operand_shadow(r, 0),
        LLVMBuildAnd(ir->builder, count, jet_constant(r->type, ~7), ""), "");
    return known % 8 == 0 ? shadow : jet_build_computed(ir, merge(ir, shadow, operand_shadow(r, 1)));
}

/* SROA makes a word of a memset's byte by multiplying it. */
static LLVMValueRef through_multiplication(const struct rule *r)
{
    LLVMValueRef first = LLVMGetOperand(r->instruction, 0);
    LLVMValueRef ones = jet_every_byte(r->type, 1);
    if (LLVMGetOperand(r->instruction, 1) == ones && LLVMIsAZExtInst(first) &&
        LLVMTypeOf(LLVMGetOperand(first, 0)) == r->ir->i8)
        return LLVMBuildMul(r->ir->builder, operand_shadow(r, 0), ones, "");
    return unless_absorbed(r, 0);
}

static LLVMValueRef through_cast(const struct rule *r)
{
    LLVMValueRef source = LLVMGetOperand(r->instruction, 0);
    bool has_booleans = is_boolean(r, source) || is_boolean(r, r->instruction);
    if (LLVMIsABitCastInst(r->instruction))
        return has_booleans ? LLVMConstNull(r->type)
                            : LLVMBuildBitCast(r->ir->builder, operand_shadow(r, 0), r->type, "");
    if (!has_booleans)
        return with_bits(r->ir, operand_shadow(r, 0), element_bits(r->ir, r->type));
    return resize(r->ir,
                  is_boolean(r, source) ? operand_shadow(r, 0) : with_bits(r->ir, operand_shadow(r, 0), 8),
                  r->type);
}

static LLVMValueRef through_select(const struct rule *r)
{
    struct jet_ir *ir = r->ir;
    LLVMValueRef a = operand_shadow(r, 1), b = operand_shadow(r, 2);
    LLVMValueRef chosen = a == b ? a : LLVMBuildSelect(ir->builder, operand_value(r, 0), a, b, "");
    return merge(ir, chosen, jet_build_computed(ir, resize(ir, operand_shadow(r, 0), r->type)));
}

static LLVMValueRef through_shuffle(const struct rule *r)
{
    unsigned count = LLVMGetNumMaskElements(r->instruction);
    int indices[count];
    LLVMValueRef keeps[count];
    for (unsigned k = 0; k < count; k++) {
        int index = LLVMGetMaskValue(r->instruction, k);
        indices[k] = index < 0 ? 0 : index;
        keeps[k] = jet_constant(jet_element_type(r->type), index < 0 ? 0 : -1);
    }
    LLVMValueRef shadow =
        jet_build_shuffle(r->ir, operand_shadow(r, 0), operand_shadow(r, 1), indices, count);
    return LLVMBuildAnd(r->ir->builder, shadow, LLVMConstVector(keeps, count), "");
}

static LLVMValueRef apply(const struct rule *r)
{
    LLVMBuilderRef builder = r->ir->builder;
    switch (jet_opcode(r->instruction)) {
    case LLVMFreeze:
        return operand_shadow(r, 0);
    case LLVMAnd:
        return through_and(r);
    case LLVMOr:
        return through_or(r);
    case LLVMMul:
        return through_multiplication(r);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        return is_boolean(r, r->instruction) ? from_all_operands(r) : through_shift(r);
    case LLVMBitCast:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
        return through_cast(r);
    case LLVMSelect:
        return through_select(r);
    case LLVMShuffleVector:
        return through_shuffle(r);
    case LLVMExtractElement:
        return LLVMBuildExtractElement(builder, operand_shadow(r, 0), operand_value(r, 1), "");
    case LLVMInsertElement:
        return LLVMBuildInsertElement(builder, operand_shadow(r, 0), operand_shadow(r, 1),
                                      operand_value(r, 2), "");
    default:
        return from_all_operands(r);
    }
}

static bool passes_on(const struct jet_ir *ir, LLVMValueRef user)
{
    if (!jet_shadow_type(ir, LLVMTypeOf(user)) || jet_accessed_pointer(user))
        return false;
    LLVMValueRef callee = jet_callee(user);
    return !callee || jet_is_math_primitive(callee) ||
           (LLVMGetIntrinsicID(callee) && jet_llvm_is_elementwise(LLVMGetIntrinsicID(callee)));
}

static struct jet_map find_dependents(struct jet_ir *ir, struct jet_values pending)
{
    struct jet_map dependents = {0};
    while (pending.count > 0) {
        for (LLVMUseRef use = LLVMGetFirstUse(pending.items[--pending.count]); use;
             use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            if (passes_on(ir, user) && !jet_map_get(&dependents, user)) {
                jet_map_put(ir, &dependents, user, user);
                jet_values_add(ir, &pending, user);
            }
        }
    }
    return dependents;
}

void jet_derive_shadows(struct jet_shadows *shadows, LLVMValueRef function, struct jet_values sources)
{
    struct jet_ir *ir = shadows->ir;
    struct jet_map dependents = find_dependents(ir, sources);
    struct jet_llvm_block *blocks = JET_NEW(ir, struct jet_llvm_block, LLVMCountBasicBlocks(function));
    size_t block_count = jet_llvm_describe_blocks(function, blocks);
    struct jet_values phis = {0};
    for (size_t i = 0; i < block_count; i++) {
        JET_EACH_INSTRUCTION (instruction, blocks[i].block) {
            if (!jet_map_get(&dependents, instruction))
                continue;
            struct rule rule = {shadows, ir, instruction, jet_shadow_type(ir, LLVMTypeOf(instruction))};
            LLVMPositionBuilderBefore(ir->builder, instruction);
            if (LLVMIsAPHINode(instruction))
                jet_values_add(ir, &phis, instruction);
            LLVMValueRef shadow =
                LLVMIsAPHINode(instruction) ? LLVMBuildPhi(ir->builder, rule.type, "") : apply(&rule);
            if (!is_clear(shadow))
                jet_map_put(ir, &shadows->by_value, instruction, shadow);
        }
    }
    for (size_t i = 0; i < phis.count; i++) {
        for (unsigned k = 0; k < LLVMCountIncoming(phis.items[i]); k++) {
            LLVMValueRef incoming = jet_shadow_of(shadows, LLVMGetIncomingValue(phis.items[i], k));
            LLVMAddIncoming(jet_shadow_of(shadows, phis.items[i]), &incoming,
                            (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(phis.items[i], k)}, 1);
        }
    }
}
