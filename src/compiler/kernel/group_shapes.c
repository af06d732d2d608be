/* How the values of a body or region differ across a whole work-group. */
#include "compiler/analysis/objects.h"
#include "compiler/analysis/waiting.h"
#include "compiler/kernel/kernel.h"

static bool may_change(LLVMValueRef load)
{
    LLVMValueRef pointer = jet_accessed_pointer(load);
    return jet_space_of(pointer) != JET_PORTABLE_CONSTANT &&
           !jet_parameter_has(jet_find_object(pointer), JET_ATTRIBUTE_FIXED);
}

/* Adds the loads from `first` on, up to a barrier. False if there is none before the end of the block. */
static bool add_reads_up_to_barrier(struct jet_ir *ir, LLVMValueRef first, struct jet_values *reads)
{
    for (LLVMValueRef at = first; at; at = LLVMGetNextInstruction(at)) {
        if (jet_is_barrier(at))
            return true;
        if (LLVMIsALoadInst(at) && may_change(at))
            jet_values_add(ir, reads, at);
    }
    return false;
}

/* After taking a lock, work-items may find different values at one address, with no race. */
static struct jet_values find_guarded_reads(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values pending = {0};
    JET_EACH_BLOCK (block, function) {
        bool is_guarded = false;
        JET_EACH_INSTRUCTION (instruction, block) {
            if (!is_guarded && jet_watches_memory(instruction))
                jet_values_add(ir, &pending, instruction);
            is_guarded = (is_guarded || jet_watches_memory(instruction)) && !jet_is_barrier(instruction);
        }
    }

    struct jet_values reads = {0};
    struct jet_map entered = {0};
    while (pending.count > 0) {
        LLVMValueRef first = pending.items[--pending.count];
        if (add_reads_up_to_barrier(ir, first, &reads))
            continue;
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(first));
        for (unsigned s = 0; s < LLVMGetNumSuccessors(terminator); s++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, s);
            if (!jet_map_get(&entered, next))
                jet_values_add(ir, &pending, LLVMGetFirstInstruction(next));
            jet_map_put(ir, &entered, next, next);
        }
    }
    return reads;
}

static bool asks_for_own_id(LLVMValueRef instruction)
{
    LLVMValueRef callee = jet_callee(instruction);
    return jet_is_named(callee, "__jet_local_id") || jet_is_named(callee, "__jet_global_id") ||
           jet_is_named(callee, "__jet_sub_group_lane");
}

void jet_analyze_group(struct jet_ir *ir, struct jet_shapes *shapes, LLVMValueRef function)
{
    struct jet_seed *seeds = JET_NEW(ir, struct jet_seed, LLVMCountParams(function));
    for (unsigned i = JET_LOCAL_ID; i < JET_GROUP_ID; i++)
        seeds[i].varying = true;
    seeds[JET_LANE].varying = seeds[JET_PRIVATE].varying = true;
    struct jet_bundle bundle = {.lanes = JET_MAX_GROUP_SIZE,
                                .columns = 1,
                                .rows = 1,
                                .is_whole_group = true,
                                .seeds = seeds,
                                .varying = find_guarded_reads(ir, function)};
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            if (asks_for_own_id(instruction))
                jet_values_add(ir, &bundle.varying, instruction);
    jet_analyze_shapes(ir, shapes, function, &bundle);
}

bool jet_has_masked_barrier(const struct jet_shapes *group)
{
    for (int i = 0; i < group->flow.count; i++)
        if (group->flow.blocks[i].masked && jet_flow_has_barrier(&group->flow, i, i))
            return true;
    return false;
}
