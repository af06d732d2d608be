#include "compiler/analysis/waiting.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/objects.h"
#include "compiler/analysis/retries.h"

/* Follows what an access finds, through values and through the branches that they decide. */
struct trail {
    struct jet_ir *ir;
    const struct jet_flow *flow;
    LLVMValueRef access;
    struct jet_map seen;
    struct jet_values pending;
};

bool jet_watches_memory(LLVMValueRef instruction)
{
    return jet_accessed_pointer(instruction) && !jet_is_plain_access(instruction) &&
           LLVMGetFirstUse(instruction);
}

static bool is_addition(LLVMValueRef instruction)
{
    return LLVMIsAAtomicRMWInst(instruction) && LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpAdd;
}

static void follow(struct trail *trail, LLVMValueRef value)
{
    if (jet_map_get(&trail->seen, value))
        return;
    jet_map_put(trail->ir, &trail->seen, value, value);
    jet_values_add(trail->ir, &trail->pending, value);
}

static int place_of(const struct jet_flow *flow, LLVMValueRef instruction)
{
    return jet_flow_index(flow, LLVMGetInstructionParent(instruction));
}

/* The header of the innermost loop that holds both the access and the block, if there is one. */
static int common_loop(const struct trail *trail, int block)
{
    const struct jet_block *blocks = trail->flow->blocks;
    int loop = blocks[place_of(trail->flow, trail->access)].loop;
    while (loop != JET_NO_BLOCK && (block < loop || block > blocks[loop].latch))
        loop = blocks[loop].outer_loop;
    return loop;
}

static bool is_only_update(const struct trail *trail, int loop)
{
    LLVMValueRef counter = jet_find_object(jet_accessed_pointer(trail->access));
    for (int i = loop; i <= trail->flow->blocks[loop].latch; i++) {
        JET_EACH_INSTRUCTION (other, trail->flow->blocks[i].ir) {
            if (other == trail->access || !jet_accessed_pointer(other) || jet_is_plain_access(other))
                continue;
            LLVMValueRef object = jet_find_object(jet_accessed_pointer(other));
            if (!counter || !object || object == counter)
                return false;
        }
    }
    return true;
}

/* `while (atomic_inc(next) < count)` hands out work, and ends whatever the others do. */
static bool counts_up_to_bound(const struct trail *trail, LLVMValueRef branch, int loop)
{
    int64_t step;
    LLVMValueRef test = LLVMIsABranchInst(branch) ? LLVMGetCondition(branch) : NULL;
    if (!is_addition(trail->access) || !jet_constant_value(LLVMGetOperand(trail->access, 1), &step) ||
        step <= 0 || !LLVMIsAICmpInst(test) || LLVMGetICmpPredicate(test) <= LLVMIntNE)
        return false;
    bool is_left = LLVMGetOperand(test, 0) == trail->access;
    LLVMValueRef bound = LLVMGetOperand(test, is_left);
    if (LLVMGetOperand(test, !is_left) != trail->access ||
        (LLVMIsAInstruction(bound) && place_of(trail->flow, bound) >= loop))
        return false;
    bool holds_while_low = jet_is_below(LLVMGetICmpPredicate(test)) == is_left;
    int when_high = jet_flow_index(trail->flow, LLVMGetSuccessor(branch, holds_while_low));
    return when_high > trail->flow->blocks[loop].latch && is_only_update(trail, loop);
}

/* Whether a way from the branch leaves the loop before they all meet again. Follows the phis up to there. */
static bool leads_out(struct trail *trail, int branch_block, int loop)
{
    const struct jet_flow *flow = trail->flow;
    int farthest = branch_block;
    for (int i = branch_block; i == branch_block || i < farthest; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(flow->blocks[i].ir);
        for (unsigned s = 0; s < LLVMGetNumSuccessors(terminator); s++) {
            int next = jet_flow_index(flow, LLVMGetSuccessor(terminator, s));
            if (next > flow->blocks[loop].latch)
                return true;
            farthest = next > farthest ? next : farthest;
            JET_EACH_PHI (phi, flow->blocks[next].ir)
                follow(trail, phi);
        }
    }
    return false;
}

static bool decides(struct trail *trail, LLVMValueRef user)
{
    int block = place_of(trail->flow, user);
    int loop = block == JET_NO_BLOCK ? JET_NO_BLOCK : common_loop(trail, block);
    if (loop == JET_NO_BLOCK)
        return false;
    if (LLVMIsATerminatorInst(user))
        return !counts_up_to_bound(trail, user, loop) && leads_out(trail, block, loop);
    follow(trail, user);
    /* From private memory, it could come back anywhere. */
    return LLVMIsAStoreInst(user) && jet_space_of(jet_accessed_pointer(user)) == JET_PORTABLE_PRIVATE;
}

bool jet_decides_loop(struct jet_ir *ir, const struct jet_flow *flow, LLVMValueRef access)
{
    struct trail trail = {.ir = ir, .flow = flow, .access = access};
    follow(&trail, access);
    while (trail.pending.count > 0) {
        LLVMValueRef value = trail.pending.items[--trail.pending.count];
        for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
            if (decides(&trail, LLVMGetUser(use)))
                return true;
    }
    return false;
}

bool jet_may_wait(struct jet_ir *ir, const struct jet_flow *flow, LLVMValueRef instruction)
{
    if (!jet_watches_memory(instruction) || jet_flow_block_of(flow, instruction)->depth == 0 ||
        jet_only_retries(ir, flow, jet_flow_block_of(flow, instruction)->loop))
        return false;
    /* Loops that append to a list or draw work are too common to go without lanes. */
    return !(is_addition(instruction) || jet_is_claim(instruction)) ||
           jet_decides_loop(ir, flow, instruction);
}

struct jet_values jet_find_waits(struct jet_ir *ir, LLVMValueRef function, bool with_retries)
{
    struct jet_flow flow = {0};
    struct jet_values waits = {0};
    JET_EACH_BLOCK (own, function) {
        JET_EACH_INSTRUCTION (access, own) {
            if (!jet_watches_memory(access))
                continue;
            if (!flow.blocks)
                jet_flow_init(ir, &flow, function);
            const struct jet_block *block = jet_flow_block_of(&flow, access);
            if (block && block->depth > 0 && jet_decides_loop(ir, &flow, access) &&
                !jet_flow_has_barrier(&flow, block->loop, flow.blocks[block->loop].latch) &&
                (with_retries || !jet_only_retries(ir, &flow, block->loop)))
                jet_values_add(ir, &waits, access);
        }
    }
    return waits;
}
