/*
 * Drop the barriers that order nothing: those where no memory that the group shares is written on one side
 * and used on the other, as far as the barriers that stay.
 *
 * Needs: a flat body.
 */
#include "compiler/analysis/lane_calls.h"
#include "compiler/analysis/waiting.h"
#include "compiler/optimize/optimize.h"
#include "support/arith.h"

/* An image may lie in a buffer. Lines that are printed come out in the order that barriers give them. */
static const struct {
    jet_events reads;
    jet_events writes;
} memories[] = {
    {JET_HARDWARE_EVENT(LOCAL_READ), JET_HARDWARE_EVENT(LOCAL_WRITE)},
    {JET_HARDWARE_EVENT(GLOBAL_READ) | JET_HARDWARE_EVENT(IMAGE_READ),
     JET_HARDWARE_EVENT(GLOBAL_WRITE) | JET_HARDWARE_EVENT(IMAGE_WRITE)},
    {0, JET_HARDWARE_EVENT(PRINTF)},
};

/* A run of instructions that ends at a barrier, or at the end of its block. */
struct stretch {
    LLVMValueRef barrier; /* NULL at the end of a block */
    jet_events own;
    jet_events before; /* may have happened on the way here, since the last barrier that stays */
    jet_events ahead;  /* may happen from here to the next barrier */
    bool parts; /* work-items that go one way from here may meet the others at no barrier, or at another */
    size_t next_count;
    struct stretch **next;
};

static bool conflict(jet_events before, jet_events after)
{
    for (size_t i = 0; i < JET_COUNT(memories); i++) {
        jet_events uses = memories[i].reads | memories[i].writes;
        if ((before & memories[i].writes && after & uses) || (before & uses && after & memories[i].writes))
            return true;
    }
    return false;
}

/* What follows a poll or a fence in one work-item may follow it in all, by way of a barrier. */
static bool may_acquire(LLVMValueRef instruction)
{
    if (LLVMIsAFenceInst(instruction))
        return !LLVMIsAtomicSingleThread(instruction);
    return jet_watches_memory(instruction) &&
           jet_space_of(jet_accessed_pointer(instruction)) != JET_PORTABLE_LOCAL;
}

/* Whatever else has an effect, such as reading the clock, stays in order too. */
static jet_events events_to_order(LLVMValueRef instruction)
{
    jet_events events = jet_instruction_events(instruction, NULL);
    bool has_other_effect = !events && LLVMIsACallInst(instruction) &&
                            jet_llvm_has_side_effects(instruction) && !jet_llvm_is_hint(instruction) &&
                            !jet_lane_call_kind(jet_callee(instruction));
    return has_other_effect || may_acquire(instruction) ? events | JET_HARDWARE_EVENT(GLOBAL_WRITE) : events;
}

/* `parting` is the flow of a group that may part, or NULL. */
static struct stretch *find_stretches(struct jet_kernel *kernel, size_t barrier_count,
                                      const struct jet_flow *parting, size_t *count)
{
    struct jet_ir *ir = kernel->ir;
    struct stretch *stretches =
        JET_NEW(ir, struct stretch, LLVMCountBasicBlocks(kernel->body) + barrier_count);
    struct stretch *at = stretches;
    struct jet_map first = {0}, last = {0};
    JET_EACH_BLOCK (block, kernel->body) {
        jet_map_put(ir, &first, block, at);
        JET_EACH_INSTRUCTION (instruction, block) {
            jet_events events = events_to_order(instruction);
            at->own |= events;
            if (events & JET_HARDWARE_EVENT(BARRIER))
                at++->barrier = instruction;
        }
        jet_map_put(ir, &last, block, at++);
    }
    JET_EACH_BLOCK (block, kernel->body) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        struct stretch *end = jet_map_get(&last, block);
        end->parts = parting && jet_flow_block_of(parting, terminator)->divergent;
        end->next_count = LLVMGetNumSuccessors(terminator);
        end->next = JET_NEW(ir, struct stretch *, end->next_count + 1);
        for (unsigned s = 0; s < end->next_count; s++)
            end->next[s] = jet_map_get(&first, LLVMGetSuccessor(terminator, s));
    }
    *count = (size_t)(at - stretches);
    return stretches;
}

static bool grow(jet_events *set, jet_events more)
{
    bool grows = (more & ~*set) != 0;
    *set |= more;
    return grows;
}

static bool orders_something(const struct stretch *stretch)
{
    return conflict(stretch->before | stretch->own, stretch[1].ahead);
}

/* What passes a dropped barrier is weighed at the next, so `ahead` need not look past any. */
static void propagate(struct stretch *stretches, size_t count)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (struct stretch *at = stretches + count; at-- != stretches;) {
            changed |= grow(&at->ahead, at->own);
            for (size_t s = 0; s < at->next_count; s++)
                changed |= grow(&at->ahead, at->next[s]->ahead);
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (struct stretch *at = stretches; at != stretches + count; at++) {
            if (at->barrier && !orders_something(at))
                changed |= grow(&at[1].before, at->before | at->own);
            for (size_t s = 0; s < at->next_count; s++)
                changed |= grow(&at->next[s]->before, at->before | (at->parts ? at->ahead : at->own));
        }
    }
}

static struct jet_values find_idle_barriers(struct jet_kernel *kernel, size_t barrier_count,
                                            const struct jet_flow *parting)
{
    size_t count;
    struct stretch *stretches = find_stretches(kernel, barrier_count, parting, &count);
    propagate(stretches, count);
    struct jet_values idle = {0};
    for (size_t i = 0; i < count; i++)
        if (stretches[i].barrier && !orders_something(&stretches[i]))
            jet_values_add(kernel->ir, &idle, stretches[i].barrier);
    return idle;
}

void jet_drop_idle_barriers(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef barrier = LLVMGetNamedFunction(ir->module, "__jet_barrier");
    size_t barrier_count = barrier ? jet_users(ir, barrier).count : 0;
    if (barrier_count == 0 || find_idle_barriers(kernel, barrier_count, NULL).count == 0)
        return;

    /* A barrier also orders what is done by those who return instead, or wait at another. */
    struct jet_shapes group;
    jet_canonicalize_flow(ir, kernel->body);
    jet_analyze_group(ir, &group, kernel->body);
    struct jet_values idle =
        find_idle_barriers(kernel, barrier_count, jet_has_masked_barrier(&group) ? &group.flow : NULL);
    JET_EACH_VALUE (call, idle)
        LLVMInstructionEraseFromParent(call);
}
