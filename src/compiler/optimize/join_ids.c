/*
 * Put the global id in place of `group id * local size + local id`, which is how code from CUDA spells it. If
 * nothing else tells the groups apart, the kernel then runs in tiles of any shape.
 *
 * Needs:  a simplified body.
 * Leaves: traits.ignores_groups set where that has become true.
 */
#include "compiler/optimize/optimize.h"

enum {
    MAX_TERMS = 8,
    MAX_DEPTH = 4,
};

struct sum {
    struct term {
        LLVMValueRef value;
        uint64_t factor;
    } terms[MAX_TERMS];
    unsigned count;
};

static bool is_sum(LLVMValueRef value)
{
    LLVMOpcode opcode = jet_opcode(value);
    return LLVMIsAInstruction(value) &&
           (opcode == LLVMAdd || opcode == LLVMSub || (opcode == LLVMOr && LLVMGetIsDisjoint(value)));
}

/* What the instruction multiplies its first operand by, or 0. */
static uint64_t constant_factor(LLVMValueRef value)
{
    int64_t constant;
    LLVMOpcode opcode = jet_opcode(value);
    if (!LLVMIsAInstruction(value) || (opcode != LLVMMul && opcode != LLVMShl) ||
        !jet_constant_value(LLVMGetOperand(value, 1), &constant))
        return 0;
    return opcode == LLVMMul ? (uint64_t)constant : (uint64_t)constant < 31 ? UINT64_C(1) << constant : 0;
}

/* A multiple of a parameter is named by the parameter, whatever its width. */
static struct term name_term(struct term term)
{
    LLVMValueRef inner = LLVMIsAZExtInst(term.value) ? LLVMGetOperand(term.value, 0) : term.value;
    if (inner != term.value && (int64_t)constant_factor(inner) > 0 && LLVMGetNUW(inner) &&
        LLVMIsAArgument(LLVMGetOperand(inner, 0)))
        return (struct term){LLVMGetOperand(inner, 0), term.factor * constant_factor(inner)};
    return LLVMIsAArgument(inner) ? (struct term){inner, term.factor} : term;
}

/* False if there are too many. */
static bool add_terms(struct sum *sum, LLVMValueRef value, uint64_t factor, unsigned depth)
{
    if (depth < MAX_DEPTH && is_sum(value))
        return add_terms(sum, LLVMGetOperand(value, 0), factor, depth + 1) &&
               add_terms(sum, LLVMGetOperand(value, 1), jet_opcode(value) == LLVMSub ? -factor : factor,
                         depth + 1);
    if (depth < MAX_DEPTH && constant_factor(value))
        return add_terms(sum, LLVMGetOperand(value, 0), factor * constant_factor(value), depth + 1);
    if (sum->count == MAX_TERMS)
        return false;
    sum->terms[sum->count++] = name_term((struct term){value, factor});
    return true;
}

static struct term *find_term(struct sum *sum, LLVMValueRef value)
{
    for (unsigned i = 0; i < sum->count; i++)
        if (sum->terms[i].value == value)
            return &sum->terms[i];
    return NULL;
}

static bool join_terms(const struct jet_kernel *kernel, struct sum *sum, unsigned dimension)
{
    struct term *local = find_term(sum, LLVMGetParam(kernel->body, JET_LOCAL_ID + dimension));
    struct term *group = find_term(sum, LLVMGetParam(kernel->body, JET_GROUP_ID + dimension));
    if (!local || !group || group->factor != local->factor * kernel->asked.facts.local_size[dimension])
        return false;
    local->value = LLVMGetParam(kernel->body, JET_GLOBAL_ID + dimension);
    *group = sum->terms[--sum->count];
    return true;
}

static LLVMValueRef build_sum(struct jet_ir *ir, const struct sum *sum, LLVMTypeRef type)
{
    LLVMValueRef total = LLVMConstNull(type);
    for (const struct term *term = sum->terms; term < sum->terms + sum->count; term++) {
        LLVMValueRef value = LLVMBuildZExtOrBitCast(ir->builder, term->value, type, "");
        value = LLVMBuildMul(ir->builder, value, jet_constant(type, (int64_t)term->factor), "");
        total = LLVMBuildAdd(ir->builder, total, value, "");
    }
    return total;
}

static bool join_in_sum(const struct jet_kernel *kernel, LLVMValueRef instruction)
{
    struct jet_ir *ir = kernel->ir;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    struct sum sum = {.count = 0};
    if ((type != ir->i32 && type != ir->i64) || !is_sum(instruction) || !add_terms(&sum, instruction, 1, 0))
        return false;
    bool has_joined = false;
    for (unsigned d = 0; d < 3; d++)
        has_joined |= join_terms(kernel, &sum, d);
    if (has_joined) {
        LLVMPositionBuilderBefore(ir->builder, instruction);
        jet_replace(instruction, build_sum(ir, &sum, type));
    }
    return has_joined;
}

static bool tells_groups_apart(const struct jet_kernel *kernel)
{
    for (unsigned d = 0; d < 3; d++)
        if (LLVMGetFirstUse(LLVMGetParam(kernel->body, JET_LOCAL_ID + d)) ||
            LLVMGetFirstUse(LLVMGetParam(kernel->body, JET_GROUP_ID + d)))
            return true;
    return false;
}

void jet_join_ids(struct jet_kernel *kernel)
{
    const struct jet_launch_facts *facts = &kernel->asked.facts;
    if (!kernel->found.shares_nothing || kernel->traits.ignores_groups || !facts->local_size[0] ||
        !facts->no_offset || !facts->small_ids)
        return;

    for (unsigned d = 0; d < 3; d++)
        if (facts->local_size[d] == 1)
            LLVMReplaceAllUsesWith(LLVMGetParam(kernel->body, JET_GROUP_ID + d),
                                   LLVMGetParam(kernel->body, JET_GLOBAL_ID + d));
    bool has_joined = false;
    struct jet_values instructions = jet_instructions(kernel->ir, kernel->body);
    JET_EACH_VALUE (instruction, instructions)
        has_joined |= join_in_sum(kernel, instruction);
    if (has_joined)
        jet_run_passes(kernel->ir, kernel->body, "instcombine<no-verify-fixpoint>,early-cse,adce");
    kernel->traits.ignores_groups = !tells_groups_apart(kernel);
}
