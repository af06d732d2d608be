/*
 * Find the accesses to local memory that could race at all.
 *
 * An interval is all that can run from the start, or from one barrier that orders local memory, up to the
 * next such barrier. An array that an interval only reads, or only updates atomically, needs no watching
 * there, which spares the inner loops of most kernels.
 */
#include "compiler/check/checker.h"

enum {
    COMPARISON_DEPTH = 4,
};

static const unsigned conflicts[JET_ACTION_COUNT] = {
    [JET_READ] = 1 << JET_WRITE | 1 << JET_ATOMIC_WRITE,
    [JET_WRITE] = (1 << JET_ACTION_COUNT) - 1,
    [JET_ATOMIC_READ] = 1 << JET_WRITE,
    [JET_ATOMIC_WRITE] = 1 << JET_READ | 1 << JET_WRITE,
};

static bool starts_interval(LLVMValueRef instruction)
{
    int64_t flags;
    return jet_is_named(jet_callee(instruction), JET_MARK_BARRIER) &&
           jet_constant_value(LLVMGetOperand(instruction, 1), &flags) && (flags & JET_LOCAL_FENCE);
}

struct interval {
    struct jet_map members; /* its accesses, and the blocks that it enters */
    bool has_fence;
    bool has_deciding_atomic;
    bool has_acquiring_atomic;
};

static bool decides_something(LLVMValueRef value, unsigned depth)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && depth > 0; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool passes_on = LLVMIsAPHINode(user) || LLVMIsACastInst(user) || LLVMIsAExtractValueInst(user) ||
                         jet_opcode(user) == LLVMAnd || jet_opcode(user) == LLVMXor;
        if (LLVMIsACmpInst(user) || LLVMIsATerminatorInst(user) ||
            (passes_on && decides_something(user, depth - 1)))
            return true;
    }
    return false;
}

static void note_synchronization(struct interval *interval, LLVMValueRef instruction)
{
    interval->has_fence |= LLVMIsAFenceInst(instruction) != NULL;
    LLVMValueRef pointer = jet_accessed_pointer(instruction);
    if (!pointer || jet_space_of(pointer) == JET_PORTABLE_GLOBAL)
        return;
    LLVMAtomicOrdering ordering = LLVMIsAAtomicCmpXchgInst(instruction)
                                      ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                      : LLVMGetOrdering(instruction);
    if (ordering == LLVMAtomicOrderingNotAtomic || !decides_something(instruction, COMPARISON_DEPTH))
        return;
    interval->has_deciding_atomic = true;
    interval->has_acquiring_atomic |= ordering > LLVMAtomicOrderingMonotonic;
}

static struct interval explore(struct jet_ir *ir, LLVMValueRef start)
{
    struct interval interval = {0};
    struct jet_values pending = {0};
    jet_values_add(ir, &pending, start);
    while (pending.count > 0) {
        LLVMValueRef at = pending.items[--pending.count];
        for (; !starts_interval(at) && !LLVMIsATerminatorInst(at); at = LLVMGetNextInstruction(at)) {
            if (jet_accessed_pointer(at) || LLVMIsAMemIntrinsic(at))
                jet_map_put(ir, &interval.members, at, at);
            note_synchronization(&interval, at);
        }
        for (unsigned s = 0; LLVMIsATerminatorInst(at) && s < LLVMGetNumSuccessors(at); s++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(at, s);
            if (jet_map_get(&interval.members, next))
                continue;
            jet_map_put(ir, &interval.members, next, next);
            jet_values_add(ir, &pending, LLVMGetFirstInstruction(next));
        }
    }
    return interval;
}

static void add_rivals(const struct jet_checker *c, LLVMValueRef start, unsigned *rivals)
{
    struct interval interval = explore(c->ir, start);
    /* Work-items may be passing data on under a lock or a flag, which tags cannot follow. */
    if (interval.has_acquiring_atomic || (interval.has_deciding_atomic && interval.has_fence))
        return;

    /* By the parameter that they touch, or under 0 if that could be any. */
    unsigned *actions = JET_NEW(c->ir, unsigned, LLVMCountParams(c->kernel->body));
    unsigned all_actions = 0;
    for (unsigned pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < c->access_count; i++) {
            const struct jet_checked_access *access = &c->accesses[i];
            if (!access->may_be_local || !jet_map_get(&interval.members, access->instruction))
                continue;
            unsigned object = access->only_object ? jet_parameter_index(access->only_object) : 0;
            actions[object] |= 1U << access->action;
            all_actions |= 1U << access->action;
            rivals[i] |= conflicts[access->action] & (object ? actions[object] | actions[0] : all_actions);
        }
    }
}

unsigned *jet_find_rivals(const struct jet_checker *c)
{
    unsigned *rivals = JET_NEW(c->ir, unsigned, c->access_count);
    add_rivals(c, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(c->kernel->body)), rivals);
    struct jet_values marks = jet_find_calls(c, JET_MARK_BARRIER);
    JET_EACH_VALUE (mark, marks)
        if (starts_interval(mark))
            add_rivals(c, LLVMGetNextInstruction(mark), rivals);
    return rivals;
}
