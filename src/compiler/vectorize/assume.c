#include "compiler/vectorize/assume.h"

#include "compiler/vectorize/objects.h"
#include "compiler/vectorize/widen.h"

#include <stdlib.h>

enum {
    MAX_ROUNDS = 3,
    MAX_CONDITIONS = 48,
    MAX_SLICE_DEPTH = 10,
    /* With this and JET_MAX_TILE_SIZE, a row cannot wrap around a 32-bit value more than once. */
    MAX_STRIDE = 1 << 12,
    /* A constant up to this is taken for the near edge of the range, which most work-items are beyond. */
    EDGE_SIZE = 16,
};

struct checker {
    const struct jet_shapes *shapes;
    struct jet_ir *ir;
    LLVMValueRef function; /* made for the first condition */
    LLVMBasicBlockRef block;
    LLVMValueRef result;
    struct jet_map copies;
    unsigned condition_count;
    /* Pairs of an instruction and what it is assumed to be. */
    struct jet_values assumed;
};

/* `moving` grows or shrinks along the row, or not at all; `bound` is the same along it. */
struct condition {
    LLVMIntPredicate predicate;
    LLVMValueRef moving;
    LLVMValueRef bound;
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

static bool is_below(LLVMIntPredicate predicate)
{
    return predicate == LLVMIntULT || predicate == LLVMIntULE || predicate == LLVMIntSLT ||
           predicate == LLVMIntSLE;
}

/* Whether the value can be computed before the region starts, with no risk. */
static bool is_known_at_entry(const struct jet_shapes *shapes, LLVMValueRef value, unsigned depth)
{
    if (!LLVMIsAInstruction(value))
        return true;
    if (depth == MAX_SLICE_DEPTH || LLVMIsAPHINode(value))
        return false;
    if (LLVMIsALoadInst(value)) {
        LLVMValueRef object = jet_find_object(LLVMGetOperand(value, 0));
        bool is_fixed = jet_parameter_has(object, JET_ATTRIBUTE_FIXED);
        LLVMValueRef address = LLVMGetOperand(value, 0);
        return is_fixed && (address == object ||
                            (LLVMIsAGetElementPtrInst(address) && LLVMGetOperand(address, 0) == object &&
                             LLVMGetNumOperands(address) == 2 && LLVMIsConstant(LLVMGetOperand(address, 1))));
    }
    if (!jet_llvm_is_speculatable(value) || jet_llvm_may_read_memory(value))
        return false;
    for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(value); k++)
        if (!is_known_at_entry(shapes, LLVMGetOperand(value, k), depth + 1))
            return false;
    return true;
}

static bool describe(const struct jet_shapes *shapes, LLVMIntPredicate predicate, LLVMValueRef left,
                     LLVMValueRef right, struct condition *condition)
{
    if (LLVMTypeOf(left) != shapes->ir->i32 && LLVMTypeOf(left) != shapes->ir->i64)
        return false;
    struct jet_shape moving = jet_shape_of(shapes, left);
    struct jet_shape bound = jet_shape_of(shapes, right);
    if (bound.stride != 0 || (moving.stride == 0 && !moving.by_row && bound.by_row))
        return moving.stride == 0 && describe(shapes, swapped(predicate), right, left, condition);

    *condition = (struct condition){predicate, left, right};
    return moving.trust == JET_EXACT && !moving.by_column && llabs(moving.stride) <= MAX_STRIDE &&
           !jet_is_uniform(moving) && jet_is_lane_uniform(bound) && !bound.by_column &&
           is_known_at_entry(shapes, left, 0) && is_known_at_entry(shapes, right, 0);
}

static bool describe_comparison(const struct jet_shapes *shapes, LLVMValueRef value, bool outcome,
                                struct condition *condition)
{
    if (!LLVMIsAICmpInst(value))
        return false;
    LLVMIntPredicate predicate = outcome ? LLVMGetICmpPredicate(value) : inverse(LLVMGetICmpPredicate(value));
    return describe(shapes, predicate, LLVMGetOperand(value, 0), LLVMGetOperand(value, 1), condition) &&
           condition->predicate != LLVMIntEQ;
}

static LLVMValueRef copy_into_check(struct checker *c, LLVMValueRef value)
{
    if (LLVMIsAArgument(value))
        return LLVMGetParam(c->function, jet_parameter_index(value));
    LLVMValueRef copy = LLVMIsAInstruction(value) ? jet_map_get(&c->copies, value) : value;
    if (copy)
        return copy;

    unsigned count = (unsigned)LLVMGetNumOperands(value);
    LLVMValueRef operands[count + 1];
    for (unsigned k = 0; k < count; k++)
        operands[k] = copy_into_check(c, LLVMGetOperand(value, k));
    copy = jet_build_lane_zero(c->ir, value);
    for (unsigned k = 0; k < count; k++)
        LLVMSetOperand(copy, k, operands[k]);
    jet_map_put(c->ir, &c->copies, value, copy);
    return copy;
}

static LLVMValueRef build_condition(struct checker *c, const struct condition *condition)
{
    LLVMBuilderRef builder = c->ir->builder;
    LLVMIntPredicate predicate = condition->predicate;
    LLVMValueRef lowest = copy_into_check(c, condition->moving);
    LLVMValueRef bound = copy_into_check(c, condition->bound);
    int64_t stride = jet_shape_of(c->shapes, condition->moving).stride;
    if (stride == 0)
        return LLVMBuildICmp(builder, predicate, lowest, bound, "");

    LLVMTypeRef type = LLVMTypeOf(lowest);
    LLVMValueRef count = LLVMBuildZExtOrBitCast(builder, LLVMGetLastParam(c->function), type, "");
    LLVMValueRef span = LLVMBuildMul(builder, count, jet_constant(type, llabs(stride)), "");
    if (stride < 0)
        lowest = LLVMBuildSub(builder, lowest, span, "");
    if (predicate == LLVMIntNE)
        return LLVMBuildICmp(builder, LLVMIntUGT, LLVMBuildSub(builder, bound, lowest, ""), span, "");

    LLVMValueRef highest = LLVMBuildAdd(builder, lowest, span, "");
    LLVMValueRef in_order =
        LLVMBuildICmp(builder, predicate >= LLVMIntSGT ? LLVMIntSLE : LLVMIntULE, lowest, highest, "");
    LLVMValueRef holds = LLVMBuildICmp(builder, predicate, is_below(predicate) ? highest : lowest, bound, "");
    return LLVMBuildAnd(builder, in_order, holds, "");
}

/* Joins the condition to the check with `and` or `or`. */
static void add_condition(struct checker *c, const struct condition *condition, LLVMOpcode join,
                          const char *name)
{
    if (!c->function) {
        c->function = jet_begin_function_like(c->ir, c->shapes->function, c->ir->i1, name);
        c->block = LLVMGetInsertBlock(c->ir->builder);
    }
    LLVMPositionBuilderAtEnd(c->ir->builder, c->block);
    LLVMValueRef holds = LLVMBuildFreeze(c->ir->builder, build_condition(c, condition), "");
    c->result = c->result ? LLVMBuildBinOp(c->ir->builder, join, c->result, holds, "") : holds;
    c->condition_count++;
}

static LLVMValueRef finish_check(struct checker *c)
{
    if (c->function) {
        LLVMPositionBuilderAtEnd(c->ir->builder, c->block);
        LLVMBuildRet(c->ir->builder, c->result);
    }
    return c->function;
}

/* If the value is a logical `and` (or `or`), spelled either way, gives its operands. */
static bool split_logic(LLVMValueRef value, bool is_and, LLVMValueRef operands[2])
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

static bool is_negation(LLVMValueRef value)
{
    int64_t constant;
    return jet_opcode(value) == LLVMXor && jet_constant_value(LLVMGetOperand(value, 1), &constant) &&
           constant != 0;
}

/* Whether the condition holds only at the near edge of the range, or for a few of the first work-items. */
static bool is_edge(const struct checker *c, const struct condition *condition)
{
    int64_t bound;
    return jet_constant_value(condition->bound, &bound) && bound >= -EDGE_SIZE && bound <= EDGE_SIZE &&
           is_below(condition->predicate) == (jet_shape_of(c->shapes, condition->moving).stride >= 0) &&
           condition->predicate != LLVMIntNE;
}

static void assume(struct checker *c, LLVMValueRef value, const struct condition *condition,
                   LLVMValueRef result)
{
    add_condition(c, condition, LLVMAnd, "fast_check");
    jet_values_add(c->ir, &c->assumed, value);
    jet_values_add(c->ir, &c->assumed, result);
}

static bool is_assumed(const struct checker *c, LLVMValueRef value)
{
    for (size_t i = 0; i < c->assumed.count; i += 2)
        if (c->assumed.items[i] == value)
            return true;
    return false;
}

/* Assumes those comparisons that must all hold for the outcome. False if there are none. */
static bool assume_outcome(struct checker *c, LLVMValueRef value, bool outcome)
{
    LLVMValueRef operands[2];
    struct condition condition;
    if (is_assumed(c, value))
        return true;
    if (is_negation(value))
        return assume_outcome(c, LLVMGetOperand(value, 0), !outcome);
    if (split_logic(value, outcome, operands)) {
        bool first = assume_outcome(c, operands[0], outcome);
        return assume_outcome(c, operands[1], outcome) || first;
    }
    if (c->condition_count >= MAX_CONDITIONS || !describe_comparison(c->shapes, value, outcome, &condition) ||
        is_edge(c, &condition))
        return false;
    assume(c, value, &condition, jet_constant(c->ir->i1, outcome));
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
        JET_EACH_INSTRUCTION (instruction, block->ir) {
            path.size++;
            path.has_effects |=
                jet_llvm_has_side_effects(instruction) && !jet_llvm_is_hint(instruction) &&
                !(LLVMIsAStoreInst(instruction) &&
                  jet_parameter_has(jet_find_object(LLVMGetOperand(instruction, 1)), JET_ATTRIBUTE_SHARED));
        }
        for (unsigned s = 0; s < block->successor_count; s++)
            reached[block->successors[s]] |= i != from || s != closed;
    }
    return path;
}

static bool mentions_row_condition(const struct jet_shapes *shapes, LLVMValueRef value)
{
    LLVMValueRef operands[2];
    struct condition condition;
    if (is_negation(value))
        return mentions_row_condition(shapes, LLVMGetOperand(value, 0));
    if (split_logic(value, true, operands) || split_logic(value, false, operands))
        return mentions_row_condition(shapes, operands[0]) || mentions_row_condition(shapes, operands[1]);
    return describe_comparison(shapes, value, true, &condition) ||
           describe_comparison(shapes, value, false, &condition);
}

/* The condition of a divergent branch that ids take part in, or NULL. */
static LLVMValueRef guard_at(const struct jet_shapes *shapes, int index)
{
    const struct jet_block *block = &shapes->flow.blocks[index];
    LLVMValueRef condition =
        block->divergent ? LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ir)) : NULL;
    return condition && mentions_row_condition(shapes, condition) ? condition : NULL;
}

/* Most work-items are taken to go the way where the work is. */
static void assume_branch(struct checker *c, int index)
{
    LLVMValueRef condition = c->condition_count < MAX_CONDITIONS ? guard_at(c->shapes, index) : NULL;
    if (!condition)
        return;
    const int *successors = c->shapes->flow.blocks[index].successors;
    bool outcome = explore(c->shapes, successors[0], JET_NO_BLOCK, 0).size >=
                   explore(c->shapes, successors[1], JET_NO_BLOCK, 0).size;
    /* Where the other way does nothing at all, the idle check serves better. */
    if (!assume_outcome(c, condition, outcome) && explore(c->shapes, 0, index, !outcome).has_effects)
        assume_outcome(c, condition, !outcome);
}

/* A clamp or a choice that hides a stride is taken not to bite. */
static void assume_no_clamp(struct checker *c, LLVMValueRef value)
{
    static const struct {
        const char *name;
        LLVMIntPredicate keeps_first;
    } clamps[] = {{"llvm.smin", LLVMIntSLE},
                  {"llvm.smax", LLVMIntSGE},
                  {"llvm.umin", LLVMIntULE},
                  {"llvm.umax", LLVMIntUGE}};

    struct jet_shape shape = jet_shape_of(c->shapes, value);
    if (shape.trust != JET_LIKELY || shape.stride == 0 || c->condition_count >= MAX_CONDITIONS)
        return;
    if (LLVMIsASelectInst(value)) {
        bool first_moves = jet_shape_of(c->shapes, LLVMGetOperand(value, 1)).stride != 0;
        if (!assume_outcome(c, LLVMGetOperand(value, 0), first_moves) && first_moves)
            if (jet_shape_of(c->shapes, LLVMGetOperand(value, 2)).stride != 0)
                assume_outcome(c, LLVMGetOperand(value, 0), false);
        return;
    }
    for (size_t i = 0; i < sizeof clamps / sizeof *clamps; i++) {
        if (!jet_calls_intrinsic(value, clamps[i].name))
            continue;
        unsigned moving = jet_shape_of(c->shapes, LLVMGetOperand(value, 0)).stride == 0;
        struct condition condition;
        if (describe(c->shapes, clamps[i].keeps_first, LLVMGetOperand(value, moving),
                     LLVMGetOperand(value, !moving), &condition) &&
            !is_edge(c, &condition))
            assume(c, value, &condition, condition.moving);
    }
}

LLVMValueRef jet_assume_guards(const struct jet_kernel *kernel, LLVMValueRef function,
                               const struct jet_bundle *bundle)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_shapes shapes;
    struct checker c = {.ir = ir, .shapes = &shapes};
    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        jet_analyze_shapes(ir, &shapes, function, bundle);
        c.copies = (struct jet_map){0};
        c.assumed = (struct jet_values){0};
        for (int i = 0; i < shapes.flow.count; i++) {
            JET_EACH_INSTRUCTION (instruction, shapes.flow.blocks[i].ir)
                assume_no_clamp(&c, instruction);
            assume_branch(&c, i);
        }
        if (c.assumed.count == 0)
            break;
        for (size_t i = 0; i < c.assumed.count; i += 2)
            jet_replace(c.assumed.items[i], c.assumed.items[i + 1]);
        jet_run_passes(ir, function, "instsimplify,simplifycfg");
        jet_canonicalize_flow(ir, function);
    }
    return finish_check(&c);
}

/* Adds the comparisons of which any one is enough for the outcome. */
static void add_sufficient(struct checker *c, LLVMValueRef value, bool outcome)
{
    LLVMValueRef operands[2];
    struct condition condition;
    if (is_negation(value)) {
        add_sufficient(c, LLVMGetOperand(value, 0), !outcome);
    } else if (split_logic(value, !outcome, operands)) {
        add_sufficient(c, operands[0], outcome);
        add_sufficient(c, operands[1], outcome);
    } else if (describe_comparison(c->shapes, value, outcome, &condition)) {
        add_condition(c, &condition, LLVMOr, "idle_check");
    }
}

LLVMValueRef jet_build_idle_check(const struct jet_shapes *shapes)
{
    struct checker c = {.ir = shapes->ir, .shapes = shapes};
    for (int i = 0; i < shapes->flow.count && c.condition_count < MAX_CONDITIONS; i++) {
        if (shapes->flow.blocks[i].masked)
            continue;
        LLVMValueRef condition = guard_at(shapes, i);
        for (unsigned closed = 0; condition && closed < 2; closed++)
            if (!explore(shapes, 0, i, closed).has_effects)
                add_sufficient(&c, condition, closed == 1);
    }
    return finish_check(&c);
}
