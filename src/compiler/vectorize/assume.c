#include "compiler/vectorize/assume.h"

#include "compiler/analysis/objects.h"

#include "compiler/analysis/bundle_values.h"
#include "compiler/vectorize/row_checks.h"
#include "support/arith.h"

enum {
    /* Each round sees the strides that the one before has uncovered. */
    MAX_ROUNDS = 4,
    MAX_ASSUMPTIONS = 48,
    SHORT_ROW = 32,
    /* Dividing by a smaller constant, too few bundles would have one quotient. */
    SMALLEST_DIVISOR = 128,
    /* A constant up to this is taken for the near edge of the range, which most work-items are beyond. */
    EDGE_SIZE = 16,
};

struct assumer {
    struct jet_ir *ir;
    struct jet_shapes shapes;
    struct jet_check check;
    LLVMValueRef all_hold;
    unsigned count;
    /* This round's instructions, and what each is assumed to be. */
    struct jet_values assumed;
    struct jet_map results;
};

static bool is_in_other_block(LLVMValueRef value, LLVMValueRef user)
{
    return LLVMGetInstructionParent(value) != LLVMGetInstructionParent(user);
}

/* In the check: true if a branch that is decided at entry keeps the whole bundle from the instruction. */
static LLVMValueRef check_bypassed(struct assumer *a, LLVMValueRef instruction)
{
    const struct jet_flow *flow = &a->shapes.flow;
    LLVMValueRef bypassed = jet_constant(a->ir->i1, 0);
    for (const struct jet_block *block = jet_flow_block_of(flow, instruction);
         block->parent != JET_NO_BLOCK;) {
        const struct jet_block *parent = &flow->blocks[block->parent];
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(parent->ir);
        LLVMUseRef entrance = LLVMGetFirstUse(LLVMBasicBlockAsValue(block->ir));
        if (parent->successor_count == 2 && LLVMGetUser(entrance) == branch && !LLVMGetNextUse(entrance) &&
            jet_is_fixed_in_row(&a->shapes, LLVMGetCondition(branch)) && !parent->divergent) {
            LLVMValueRef taken =
                LLVMBuildFreeze(a->ir->builder, jet_check_value(&a->check, LLVMGetCondition(branch)), "");
            if (LLVMGetSuccessor(branch, 0) == block->ir)
                taken = LLVMBuildNot(a->ir->builder, taken, "");
            bypassed = LLVMBuildOr(a->ir->builder, bypassed, taken, "");
        }
        block = parent;
    }
    return bypassed;
}

/* `holds` is in the check, and the builder with it. */
static void assume(struct assumer *a, LLVMValueRef value, LLVMValueRef holds, LLVMValueRef result)
{
    /* A comparison that has been hoisted matters only where it is used. */
    LLVMUseRef use = LLVMGetFirstUse(value);
    LLVMValueRef user = use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : value;
    LLVMValueRef place = !LLVMIsAPHINode(user) && is_in_other_block(value, user) ? user : value;
    LLVMPositionBuilderAtEnd(a->ir->builder, LLVMGetEntryBasicBlock(a->check.function));
    holds = LLVMBuildOr(a->ir->builder, holds, check_bypassed(a, place), "");
    a->all_hold = LLVMBuildAnd(a->ir->builder, a->all_hold, holds, "");
    a->count++;
    jet_values_add(a->ir, &a->assumed, value);
    jet_map_put(a->ir, &a->results, value, result);
}

/* Whether the condition holds only at the near edge of the range, or for a few of the first work-items. */
static bool is_edge(const struct assumer *a, const struct jet_row_condition *condition)
{
    int64_t bound;
    /* In a short row, most bundles hold the one work-item that `==` picks out. */
    unsigned row_size = a->shapes.bundle.row_size;
    if (condition->predicate == LLVMIntNE)
        return row_size > 0 && row_size <= SHORT_ROW && LLVMIsConstant(condition->bound);
    return jet_constant_value(condition->bound, &bound) && bound >= -EDGE_SIZE && bound <= EDGE_SIZE &&
           jet_is_below(condition->predicate) == (jet_shape_of(&a->shapes, condition->moving).stride >= 0);
}

/* Assumes those comparisons that must all hold for the outcome. False if there are none. */
static bool assume_outcome(struct assumer *a, LLVMValueRef value, bool outcome)
{
    LLVMValueRef operands[2];
    struct jet_row_condition condition;
    if (jet_map_get(&a->results, value))
        return true;
    if (jet_is_negation(value))
        return assume_outcome(a, LLVMGetOperand(value, 0), !outcome);
    if (jet_split_logic(value, outcome, operands)) {
        bool first = assume_outcome(a, operands[0], outcome);
        return assume_outcome(a, operands[1], outcome) || first;
    }
    if (a->count >= MAX_ASSUMPTIONS || !jet_describe_comparison(&a->shapes, value, outcome, &condition) ||
        is_edge(a, &condition))
        return false;
    assume(a, value, jet_check_condition(&a->check, &condition), jet_constant(a->ir->i1, outcome));
    return true;
}

struct path {
    unsigned size;
    bool has_effects;
};

/* What can run from a block on. The edge from `from` to its successor number `closed` is never taken. */
static struct path explore(const struct jet_shapes *shapes, int start, int from, unsigned closed)
{
    const struct jet_flow *flow = &shapes->flow;
    bool *reached = JET_NEW(shapes->ir, bool, (size_t)flow->count);
    struct path path = {0};
    reached[start] = true;
    for (int i = start; i < flow->count; i++) {
        const struct jet_block *block = &flow->blocks[i];
        if (!reached[i])
            continue;
        JET_EACH_INSTRUCTION (instruction, block->ir)
            path.size++;
        path.has_effects |= jet_has_own_effects(block->ir);
        for (unsigned s = 0; s < block->successor_count; s++)
            reached[block->successors[s]] |= i != from || s != closed;
    }
    return path;
}

static bool mentions_row_condition(const struct jet_shapes *shapes, LLVMValueRef value)
{
    LLVMValueRef operands[2];
    struct jet_row_condition condition;
    if (jet_is_negation(value))
        return mentions_row_condition(shapes, LLVMGetOperand(value, 0));
    if (jet_split_logic(value, true, operands) || jet_split_logic(value, false, operands))
        return mentions_row_condition(shapes, operands[0]) || mentions_row_condition(shapes, operands[1]);
    return jet_describe_comparison(shapes, value, true, &condition) ||
           jet_describe_comparison(shapes, value, false, &condition);
}

/* Most work-items are taken to go the way where the work is. */
static void assume_branch(struct assumer *a, int index)
{
    const struct jet_block *block = &a->shapes.flow.blocks[index];
    LLVMValueRef condition =
        block->divergent ? LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ir)) : NULL;
    if (!condition || a->count >= MAX_ASSUMPTIONS || !mentions_row_condition(&a->shapes, condition))
        return;
    for (unsigned s = 0; s < 2; s++) {
        if (!block->is_rare && a->shapes.flow.blocks[block->successors[s]].is_rare) {
            assume_outcome(a, condition, s == 1);
            return;
        }
    }
    bool outcome = explore(&a->shapes, block->successors[0], JET_NO_BLOCK, 0).size >=
                   explore(&a->shapes, block->successors[1], JET_NO_BLOCK, 0).size;
    /* Where the other way does nothing at all, the idle check serves better. */
    if (!assume_outcome(a, condition, outcome) && explore(&a->shapes, 0, index, !outcome).has_effects)
        assume_outcome(a, condition, !outcome);
}

static void assume_moving_choice(struct assumer *a, LLVMValueRef select)
{
    for (unsigned arm = 1; arm <= 2; arm++)
        if (jet_shape_of(&a->shapes, LLVMGetOperand(select, arm)).stride ==
                jet_shape_of(&a->shapes, select).stride &&
            assume_outcome(a, LLVMGetOperand(select, 0), arm == 1))
            return;
}

/* As in `x + (x < width - 1)`. Most work-items are taken to be past a near edge, and short of any other
 * bound. */
static void assume_usual_outcome(struct assumer *a, LLVMValueRef comparison)
{
    struct jet_row_condition condition;
    if (!jet_describe_comparison(&a->shapes, comparison, true, &condition)) {
        assume_outcome(a, comparison, false);
        return;
    }
    bool grows = jet_shape_of(&a->shapes, condition.moving).stride >= 0;
    bool outcome = condition.predicate == LLVMIntNE || jet_is_below(condition.predicate) == grows;
    if (!assume_outcome(a, comparison, outcome))
        assume_outcome(a, comparison, !outcome);
}

static void assume_no_clamp(struct assumer *a, LLVMValueRef call)
{
    static const struct {
        const char *name;
        LLVMIntPredicate keeps_first;
    } clamps[] = {{"llvm.smin", LLVMIntSLE},
                  {"llvm.smax", LLVMIntSGE},
                  {"llvm.umin", LLVMIntULE},
                  {"llvm.umax", LLVMIntUGE}};

    for (size_t i = 0; i < JET_COUNT(clamps); i++) {
        if (!jet_calls_intrinsic(call, clamps[i].name))
            continue;
        unsigned moving = jet_shape_of(&a->shapes, LLVMGetOperand(call, 0)).stride == 0;
        struct jet_row_condition condition;
        if (jet_describe_condition(&a->shapes, clamps[i].keeps_first, LLVMGetOperand(call, moving),
                                   LLVMGetOperand(call, !moving), &condition) &&
            !is_edge(a, &condition))
            assume(a, call, jet_check_condition(&a->check, &condition), condition.moving);
    }
}

/* For `abs(x)`, and a subtraction that stops at 0. */
static void assume_not_negative(struct assumer *a, LLVMValueRef call)
{
    bool subtracts = jet_calls_intrinsic(call, "llvm.usub.sat");
    LLVMValueRef value = LLVMGetOperand(call, 0);
    LLVMValueRef least = subtracts ? LLVMGetOperand(call, 1) : LLVMConstNull(LLVMTypeOf(value));
    struct jet_row_condition condition;
    if (!jet_describe_condition(&a->shapes, subtracts ? LLVMIntUGE : LLVMIntSGE, value, least, &condition) ||
        !jet_feeds_address(call))
        return;
    LLVMValueRef holds = jet_check_condition(&a->check, &condition);
    LLVMPositionBuilderBefore(a->ir->builder, call);
    assume(a, call, holds, LLVMBuildSub(a->ir->builder, value, least, ""));
}

/* `i / n` is taken to be the same along the bundle, so that `i % n` is consecutive. */
static void assume_one_quotient(struct assumer *a, LLVMValueRef division)
{
    struct jet_ir *ir = a->ir;
    LLVMBuilderRef builder = ir->builder;
    LLVMValueRef dividend = LLVMGetOperand(division, 0);
    LLVMValueRef divisor = LLVMGetOperand(division, 1);

    int64_t constant;
    if (jet_shape_of(&a->shapes, dividend).stride != 1 || !jet_moves_evenly(&a->shapes, dividend) ||
        !jet_is_fixed_in_row(&a->shapes, divisor) ||
        (jet_constant_value(divisor, &constant) && constant < SMALLEST_DIVISOR))
        return;

    /* With all values positive, signed and unsigned division agree. */
    LLVMValueRef first = jet_check_value(&a->check, dividend);
    LLVMValueRef size = jet_check_value(&a->check, divisor);
    LLVMValueRef span = jet_check_span(&a->check, dividend);
    LLVMValueRef signs = LLVMBuildOr(builder, LLVMBuildOr(builder, first, size, ""),
                                     LLVMBuildAdd(builder, first, span, ""), "");
    LLVMValueRef last = LLVMBuildAdd(builder, LLVMBuildURem(builder, first, size, ""), span, "");
    LLVMValueRef holds =
        LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntULT, last, size, ""),
                     LLVMBuildICmp(builder, LLVMIntSGE, signs, LLVMConstNull(LLVMTypeOf(signs)), ""), "");
    holds = LLVMBuildFreeze(builder, holds, "");

    LLVMPositionBuilderBefore(builder, division);
    LLVMValueRef result = LLVMBuildUDiv(builder, jet_build_first_in_row(ir, dividend), divisor, "");
    if (jet_opcode(division) == LLVMURem || jet_opcode(division) == LLVMSRem)
        result = LLVMBuildSub(builder, dividend, LLVMBuildMul(builder, result, divisor, ""), "");
    assume(a, division, holds, result);
}

/* In `i & mask` and `i ^ distance`, the operand is taken to leave the bits that number the lanes alone. */
static void assume_whole_vectors(struct assumer *a, LLVMValueRef operation)
{
    LLVMBuilderRef builder = a->ir->builder;
    unsigned fixed = jet_is_lane_uniform(jet_shape_of(&a->shapes, LLVMGetOperand(operation, 1)));
    LLVMValueRef mask = LLVMGetOperand(operation, fixed);
    struct jet_shape moving = jet_shape_of(&a->shapes, LLVMGetOperand(operation, !fixed));
    int64_t lanes = a->shapes.bundle.lanes;
    if (moving.trust != JET_EXACT || moving.stride != 1 ||
        moving.trailing_zeros < __builtin_ctzll((uint64_t)lanes) || LLVMIsConstant(mask) ||
        !jet_is_fixed_in_row(&a->shapes, mask) || !jet_feeds_address(operation))
        return;

    bool keeps = jet_opcode(operation) == LLVMAnd;
    LLVMValueRef bits = jet_constant(LLVMTypeOf(mask), keeps ? lanes - 1 : -lanes);
    LLVMOpcode force = keeps ? LLVMOr : LLVMAnd;
    LLVMValueRef known = jet_check_value(&a->check, mask);
    LLVMValueRef holds =
        LLVMBuildICmp(builder, LLVMIntEQ, LLVMBuildBinOp(builder, force, known, bits, ""), known, "");
    holds = LLVMBuildFreeze(builder, holds, "");

    LLVMPositionBuilderBefore(builder, operation);
    LLVMValueRef forced = LLVMBuildBinOp(builder, force, mask, bits, "");
    assume(a, operation, holds,
           LLVMBuildBinOp(builder, jet_opcode(operation), LLVMGetOperand(operation, !fixed), forced, ""));
}

/* For a value whose stride is only likely. */
static void assume_stride(struct assumer *a, LLVMValueRef value)
{
    LLVMOpcode opcode = jet_opcode(value);
    bool moves = jet_shape_of(&a->shapes, value).stride != 0;
    if (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem)
        assume_one_quotient(a, value);
    else if (moves && (opcode == LLVMAnd || opcode == LLVMXor))
        assume_whole_vectors(a, value);
    else if ((opcode == LLVMZExt || opcode == LLVMSExt) && LLVMIsAICmpInst(LLVMGetOperand(value, 0)) &&
             jet_feeds_address(value))
        assume_usual_outcome(a, LLVMGetOperand(value, 0));
    else if (moves && opcode == LLVMSelect)
        assume_moving_choice(a, value);
    else if (moves && (jet_calls_intrinsic(value, "llvm.abs") || jet_calls_intrinsic(value, "llvm.usub.sat")))
        assume_not_negative(a, value);
    else if (moves && opcode == LLVMCall)
        assume_no_clamp(a, value);
}

static bool assume_more(struct assumer *a)
{
    a->check.copies = a->results = (struct jet_map){0};
    a->assumed = (struct jet_values){0};
    for (int i = 0; i < a->shapes.flow.count; i++) {
        JET_EACH_INSTRUCTION (instruction, a->shapes.flow.blocks[i].ir)
            if (jet_shape_of(&a->shapes, instruction).trust == JET_LIKELY && a->count < MAX_ASSUMPTIONS)
                assume_stride(a, instruction);
        assume_branch(a, i);
    }
    for (size_t i = 0; i < a->assumed.count; i++)
        jet_replace(a->assumed.items[i], jet_map_get(&a->results, a->assumed.items[i]));
    return a->assumed.count > 0;
}

LLVMValueRef jet_assume_guards(struct jet_ir *ir, LLVMValueRef function, const struct jet_bundle *bundle)
{
    struct assumer a = {.ir = ir, .all_hold = jet_constant(ir->i1, 1)};
    jet_analyze_shapes(ir, &a.shapes, function, bundle);
    jet_begin_check(&a.check, &a.shapes, "fast_check");
    for (unsigned round = 1; assume_more(&a); round++) {
        jet_run_passes(ir, function, "early-cse,simplifycfg");
        jet_canonicalize_flow(ir, function);
        if (round == MAX_ROUNDS)
            break;
        jet_analyze_shapes(ir, &a.shapes, function, bundle);
    }
    return jet_end_check(&a.check, a.all_hold);
}
