#include "compiler/analysis/linear.h"

#include "compiler/analysis/objects.h"

enum {
    MAX_STEPS = 64,
};

struct walk {
    const struct jet_ir *ir;
    struct jet_linear sum;
    bool low_bits_only;
    unsigned steps;
    bool failed;
};

static void add_term(struct walk *walk, struct jet_term term)
{
    struct jet_linear *sum = &walk->sum;
    for (unsigned i = 0; i < sum->term_count; i++) {
        if (sum->terms[i].value == term.value && sum->terms[i].extension == term.extension) {
            sum->terms[i].factor += term.factor;
            return;
        }
    }
    if (sum->term_count == JET_MAX_TERMS)
        walk->failed = true;
    else
        sum->terms[sum->term_count++] = term;
}

/* Whether extending the result is the same as extending the operands. */
static bool commutes_with(LLVMValueRef operation, enum jet_extension extension)
{
    if (jet_opcode(operation) == LLVMOr)
        return LLVMGetIsDisjoint(operation);
    return extension == JET_ANY_EXTENSION ||
           (extension == JET_SIGN_EXTENSION ? LLVMGetNSW(operation) : LLVMGetNUW(operation));
}

static uint64_t extended_constant(LLVMValueRef constant, enum jet_extension extension)
{
    return extension == JET_ZERO_EXTENSION ? LLVMConstIntGetZExtValue(constant)
                                           : (uint64_t)LLVMConstIntGetSExtValue(constant);
}

static void expand(struct walk *walk, struct jet_term term);

static void expand_operand(struct walk *walk, struct jet_term term, unsigned index, uint64_t factor)
{
    expand(walk, (struct jet_term){LLVMGetOperand(term.value, index), term.factor * factor, term.extension});
}

static bool expand_cast(struct walk *walk, struct jet_term term)
{
    LLVMTypeRef from = LLVMTypeOf(LLVMGetOperand(term.value, 0));
    LLVMOpcode opcode = jet_opcode(term.value);
    if (opcode == LLVMTrunc ? !walk->low_bits_only || from != walk->ir->i64 : from != walk->ir->i32)
        return false;
    if (!walk->low_bits_only)
        term.extension =
            opcode == LLVMZExt && !LLVMGetNNeg(term.value) ? JET_ZERO_EXTENSION : JET_SIGN_EXTENSION;
    expand_operand(walk, term, 0, 1);
    return true;
}

static bool expand_operation(struct walk *walk, struct jet_term term)
{
    LLVMValueRef value = term.value;
    LLVMOpcode opcode = jet_opcode(value);
    int64_t constant;
    switch (opcode) {
    case LLVMAddrSpaceCast:
        expand_operand(walk, term, 0, 1);
        return true;
    case LLVMGetElementPtr:
        if (LLVMGetNumOperands(value) != 2 || LLVMTypeOf(LLVMGetOperand(value, 1)) != walk->ir->i64)
            return false;
        expand_operand(walk, term, 0, 1);
        expand_operand(walk, term, 1, jet_size_of(walk->ir, LLVMGetGEPSourceElementType(value)));
        return true;
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
        return expand_cast(walk, term);
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
        if (!commutes_with(value, term.extension))
            return false;
        expand_operand(walk, term, 0, 1);
        expand_operand(walk, term, 1, opcode == LLVMSub ? UINT64_MAX : 1);
        return true;
    case LLVMMul:
    case LLVMShl:
        if (!commutes_with(value, term.extension) ||
            !jet_constant_value(LLVMGetOperand(value, 1), &constant) ||
            (opcode == LLVMShl && (constant < 0 || constant > 30)))
            return false;
        expand_operand(walk, term, 0,
                       opcode == LLVMShl ? UINT64_C(1) << constant
                                         : extended_constant(LLVMGetOperand(value, 1), term.extension));
        return true;
    default:
        return false;
    }
}

static void expand(struct walk *walk, struct jet_term term)
{
    int64_t constant;
    if (jet_constant_value(term.value, &constant))
        walk->sum.constant = (int64_t)((uint64_t)walk->sum.constant +
                                       term.factor * extended_constant(term.value, term.extension));
    else if (++walk->steps > MAX_STEPS)
        walk->failed = true;
    else if (!expand_operation(walk, term))
        add_term(walk, term);
}

struct jet_linear jet_linear_address(const struct jet_ir *ir, LLVMValueRef pointer)
{
    struct walk walk = {.ir = ir, .low_bits_only = jet_find_small_object(ir, pointer) != NULL};
    struct jet_term whole = {pointer, 1, JET_ANY_EXTENSION};
    expand(&walk, whole);
    if (walk.failed)
        return (struct jet_linear){.terms = {whole}, .term_count = 1};
    if (walk.low_bits_only)
        walk.sum.constant = (int32_t)walk.sum.constant;
    return walk.sum;
}

bool jet_same_terms(const struct jet_linear *a, const struct jet_linear *b)
{
    unsigned matches = 0;
    for (unsigned i = 0; i < a->term_count; i++)
        for (unsigned k = 0; k < b->term_count; k++)
            matches += a->terms[i].value == b->terms[k].value && a->terms[i].factor == b->terms[k].factor &&
                       a->terms[i].extension == b->terms[k].extension;
    return matches == a->term_count && matches == b->term_count;
}
