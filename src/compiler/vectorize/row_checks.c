#include "compiler/vectorize/row_checks.h"

#include "compiler/analysis/bundle_values.h"
#include "compiler/analysis/objects.h"
#include "compiler/widen/widen.h"

#include "compiler/prepare/prepare.h"
#include <stdlib.h>

enum {
    MAX_SLICE_SIZE = 48,
    /* With this and JET_MAX_TILE_SIZE, a row cannot wrap around a 32-bit value more than once. */
    MAX_STRIDE = 1 << 12,
};

static LLVMIntPredicate inverse(LLVMIntPredicate predicate)
{
    static const LLVMIntPredicate inverses[] = {LLVMIntNE,  LLVMIntEQ,  LLVMIntULE, LLVMIntULT, LLVMIntUGE,
                                                LLVMIntUGT, LLVMIntSLE, LLVMIntSLT, LLVMIntSGE, LLVMIntSGT};
    return inverses[predicate - LLVMIntEQ];
}

static LLVMIntPredicate swapped(LLVMIntPredicate predicate)
{
    static const LLVMIntPredicate swaps[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntULT, LLVMIntULE, LLVMIntUGT,
                                             LLVMIntUGE, LLVMIntSLT, LLVMIntSLE, LLVMIntSGT, LLVMIntSGE};
    return swaps[predicate - LLVMIntEQ];
}

#define NOTE_READ_FIRST "jet.read.first"

/* NULL unless the address is a parameter and a constant. */
static LLVMValueRef parameter_read_by(LLVMValueRef load)
{
    LLVMValueRef address = LLVMGetOperand(load, 0);
    if (LLVMIsAGetElementPtrInst(address) && LLVMGetNumOperands(address) == 2 &&
        LLVMIsConstant(LLVMGetOperand(address, 1)))
        address = LLVMGetOperand(address, 0);
    return LLVMIsAArgument(address);
}

void jet_note_first_reads(struct jet_ir *ir, LLVMValueRef region)
{
    JET_EACH_INSTRUCTION (each, LLVMGetEntryBasicBlock(region)) {
        if (jet_llvm_has_side_effects(each) && !jet_llvm_is_hint(each))
            return;
        LLVMValueRef parameter = LLVMIsALoadInst(each) ? parameter_read_by(each) : NULL;
        if (parameter && jet_space_of(parameter) != JET_PORTABLE_PRIVATE)
            jet_set_note(ir, each, NOTE_READ_FIRST, 1);
    }
}

static bool is_fixed_load(const struct jet_ir *ir, LLVMValueRef load)
{
    LLVMValueRef parameter = parameter_read_by(load);
    return parameter && (jet_parameter_has(parameter, JET_ATTRIBUTE_FIXED) ||
                         jet_get_note(ir, load, NOTE_READ_FIRST, &(int64_t){0}));
}

static bool fits_slice(const struct jet_ir *ir, LLVMValueRef value, int *budget)
{
    if (!LLVMIsAInstruction(value))
        return true;
    if (--*budget < 0 || LLVMIsAPHINode(value))
        return false;
    if (LLVMIsALoadInst(value))
        return is_fixed_load(ir, value);
    /* Divisions get a guard of their own in the check. */
    bool is_safe = LLVMIsABinaryOperator(value) || jet_is_first_in_row(value) ||
                   (jet_llvm_is_speculatable(value) && !jet_llvm_may_read_memory(value));
    for (unsigned k = 0; is_safe && k < (unsigned)LLVMGetNumOperands(value); k++)
        is_safe = fits_slice(ir, LLVMGetOperand(value, k), budget);
    return is_safe;
}

/* Whether the value can be computed before the region starts. */
static bool is_known_at_entry(const struct jet_ir *ir, LLVMValueRef value)
{
    int budget = MAX_SLICE_SIZE;
    return fits_slice(ir, value, &budget);
}

bool jet_moves_evenly(const struct jet_shapes *shapes, LLVMValueRef value)
{
    struct jet_shape shape = jet_shape_of(shapes, value);
    bool is_wide = LLVMTypeOf(value) == shapes->ir->i32 || LLVMTypeOf(value) == shapes->ir->i64;
    return is_wide && shape.trust == JET_EXACT && !shape.by_column && shape.stride >= -MAX_STRIDE &&
           shape.stride <= MAX_STRIDE && is_known_at_entry(shapes->ir, value);
}

bool jet_is_fixed_in_row(const struct jet_shapes *shapes, LLVMValueRef value)
{
    struct jet_shape shape = jet_shape_of(shapes, value);
    return jet_is_lane_uniform(shape) && !shape.by_column && is_known_at_entry(shapes->ir, value);
}

/* Where an `int` meets a `size_t`, the check is made on the `int`, and also sees that it does not wrap. */
static LLVMValueRef unextended(LLVMValueRef moving)
{
    return LLVMIsASExtInst(moving) || LLVMIsAZExtInst(moving) ? LLVMGetOperand(moving, 0) : moving;
}

static bool can_check(const struct jet_shapes *shapes, LLVMValueRef moving)
{
    return jet_moves_evenly(shapes, moving) ||
           (LLVMTypeOf(moving) == shapes->ir->i64 && jet_moves_evenly(shapes, unextended(moving)));
}

bool jet_describe_condition(const struct jet_shapes *shapes, LLVMIntPredicate predicate, LLVMValueRef left,
                            LLVMValueRef right, struct jet_row_condition *condition)
{
    struct jet_shape first = jet_shape_of(shapes, left);
    struct jet_shape second = jet_shape_of(shapes, right);
    if (second.stride != 0 || jet_is_uniform(first))
        *condition = (struct jet_row_condition){swapped(predicate), right, left};
    else
        *condition = (struct jet_row_condition){predicate, left, right};
    return !jet_is_uniform(jet_shape_of(shapes, condition->moving)) && can_check(shapes, condition->moving) &&
           jet_is_fixed_in_row(shapes, condition->bound);
}

bool jet_describe_comparison(const struct jet_shapes *shapes, LLVMValueRef value, bool outcome,
                             struct jet_row_condition *condition)
{
    if (!LLVMIsAICmpInst(value))
        return false;
    LLVMIntPredicate predicate = outcome ? LLVMGetICmpPredicate(value) : inverse(LLVMGetICmpPredicate(value));
    return predicate != LLVMIntEQ && jet_describe_condition(shapes, predicate, LLVMGetOperand(value, 0),
                                                            LLVMGetOperand(value, 1), condition);
}

bool jet_split_logic(LLVMValueRef value, bool is_and, LLVMValueRef operands[2])
{
    int64_t constant;
    if (jet_opcode(value) == (is_and ? LLVMAnd : LLVMOr))
        operands[1] = LLVMGetOperand(value, 1);
    else if (LLVMIsASelectInst(value) &&
             jet_constant_value(LLVMGetOperand(value, is_and ? 2 : 1), &constant) &&
             (constant == 0) == is_and)
        operands[1] = LLVMGetOperand(value, is_and ? 1 : 2);
    else
        return false;
    operands[0] = LLVMGetOperand(value, 0);
    return true;
}

bool jet_is_negation(LLVMValueRef value)
{
    int64_t constant;
    return jet_opcode(value) == LLVMXor && jet_constant_value(LLVMGetOperand(value, 1), &constant) &&
           constant != 0;
}

void jet_begin_check(struct jet_check *check, const struct jet_shapes *shapes, const char *name)
{
    *check = (struct jet_check){
        shapes, jet_begin_function_like(shapes->ir, shapes->function, shapes->ir->i1, name), {0}};
}

LLVMValueRef jet_check_value(struct jet_check *check, LLVMValueRef known_at_entry)
{
    struct jet_ir *ir = check->shapes->ir;
    LLVMValueRef value = known_at_entry;
    LLVMPositionBuilderAtEnd(ir->builder, LLVMGetEntryBasicBlock(check->function));
    if (LLVMIsAArgument(value))
        return LLVMGetParam(check->function, jet_parameter_index(value));
    if (jet_is_first_in_row(value))
        return jet_check_value(check, LLVMGetOperand(value, 0));
    LLVMValueRef copy = LLVMIsAInstruction(value) ? jet_map_get(&check->copies, value) : value;
    if (copy)
        return copy;

    unsigned count = (unsigned)LLVMGetNumOperands(value);
    LLVMValueRef operands[count + 1];
    for (unsigned k = 0; k < count; k++)
        operands[k] = jet_check_value(check, LLVMGetOperand(value, k));
    copy = jet_build_lane_zero(ir, value);
    for (unsigned k = 0; k < count; k++)
        LLVMSetOperand(copy, k, operands[k]);
    jet_map_put(ir, &check->copies, value, copy);
    return copy;
}

LLVMValueRef jet_check_span(struct jet_check *check, LLVMValueRef moving)
{
    LLVMBuilderRef builder = check->shapes->ir->builder;
    LLVMTypeRef type = LLVMTypeOf(moving);
    LLVMValueRef count = LLVMBuildZExtOrBitCast(builder, LLVMGetLastParam(check->function), type, "");
    return LLVMBuildMul(builder, count, jet_constant(type, llabs(jet_shape_of(check->shapes, moving).stride)),
                        "");
}

LLVMValueRef jet_check_condition(struct jet_check *check, const struct jet_row_condition *condition)
{
    LLVMBuilderRef builder = check->shapes->ir->builder;
    LLVMIntPredicate predicate = condition->predicate;
    LLVMValueRef moving = jet_moves_evenly(check->shapes, condition->moving) ? condition->moving
                                                                             : unextended(condition->moving);
    LLVMValueRef lowest = jet_check_value(check, moving);
    LLVMValueRef bound = jet_check_value(check, condition->bound);
    LLVMValueRef span = jet_check_span(check, moving);
    struct jet_shape shape = jet_shape_of(check->shapes, moving);
    if (shape.stride < 0)
        lowest = LLVMBuildSub(builder, lowest, span, "");
    LLVMValueRef highest = LLVMBuildAdd(builder, lowest, span, "");

    LLVMValueRef keeps_order = NULL;
    if (moving != condition->moving) {
        bool is_signed = LLVMIsASExtInst(condition->moving);
        keeps_order = LLVMBuildICmp(builder, is_signed ? LLVMIntSLE : LLVMIntULE, lowest, highest, "");
        lowest = LLVMBuildIntCast2(builder, lowest, LLVMTypeOf(bound), is_signed, "");
        highest = LLVMBuildIntCast2(builder, highest, LLVMTypeOf(bound), is_signed, "");
        span = LLVMBuildSub(builder, highest, lowest, "");
    }

    LLVMValueRef holds;
    if (predicate == LLVMIntNE) {
        holds = LLVMBuildICmp(builder, LLVMIntUGT, LLVMBuildSub(builder, bound, lowest, ""), span, "");
    } else {
        holds = LLVMBuildICmp(builder, predicate, jet_is_below(predicate) ? highest : lowest, bound, "");
        LLVMIntPredicate in_order = predicate >= LLVMIntSGT ? LLVMIntSLE : LLVMIntULE;
        if (!shape.never_wraps)
            holds = LLVMBuildAnd(builder, holds, LLVMBuildICmp(builder, in_order, lowest, highest, ""), "");
    }
    return LLVMBuildFreeze(builder, keeps_order ? LLVMBuildAnd(builder, holds, keeps_order, "") : holds, "");
}

LLVMValueRef jet_end_check(struct jet_check *check, LLVMValueRef result)
{
    struct jet_ir *ir = check->shapes->ir;
    if (LLVMIsConstant(result)) {
        LLVMDeleteFunction(check->function);
        return NULL;
    }
    LLVMPositionBuilderAtEnd(ir->builder, LLVMGetEntryBasicBlock(check->function));
    LLVMBuildRet(ir->builder, result);
    jet_guard_division(ir, check->function);
    return check->function;
}
