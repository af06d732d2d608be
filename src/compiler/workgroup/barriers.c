/*
 * Cut the body into regions: all that can be reached from the start, or from one barrier, without crossing
 * another. Regions may share blocks. Each runs for the whole group, and leaves the number of the next.
 *
 * Needs: jet_place_private_memory.
 */
#include "compiler/workgroup/barriers.h"

#include "compiler/workgroup/workgroup.h"
#include "support/arith.h"

enum {
    /* Code that regions share is copied into each, unless this many instructions follow it. */
    MAX_SHARED_INSTRUCTIONS = 200,
    /* Taking a region out of a function costs as much as all of it, so one with more is halved first. */
    MAX_REGIONS_AT_ONCE = 32,
};

static void add_barrier_at_start(struct jet_ir *ir, LLVMBasicBlockRef block, LLVMValueRef barrier)
{
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBefore(ir->builder, first);
    jet_build_call(ir, barrier, NULL);
}

/*
 * Where paths from different barriers meet with the whole group, one more barrier changes no result. Without
 * it, a row of optional barriers would copy the rest of the kernel once for each.
 */
static void add_barriers_at_meetings(struct jet_split *s, LLVMValueRef barrier)
{
    const struct jet_flow *flow = &s->group.flow;
    unsigned *following = JET_NEW(s->ir, unsigned, (size_t)flow->count);
    bool *has_barrier = JET_NEW(s->ir, bool, (size_t)flow->count);
    for (int i = flow->count - 1; i >= 0; i--) {
        const struct jet_block *block = &flow->blocks[i];
        for (LLVMValueRef at = LLVMGetFirstInstruction(block->ir); at && !has_barrier[i];
             at = LLVMGetNextInstruction(at)) {
            has_barrier[i] = jet_is_barrier(at);
            following[i]++;
        }
        unsigned longest = 0;
        for (unsigned k = 0; k < block->successor_count && !has_barrier[i]; k++)
            longest =
                (unsigned)jet_max(longest, block->successors[k] > i ? following[block->successors[k]] : 0);
        following[i] += longest;
    }

    /* The block after whose barrier each block runs: 0 at first, and -1 if there are several. */
    int *owner = JET_NEW(s->ir, int, (size_t)flow->count);
    bool *reached = JET_NEW(s->ir, bool, (size_t)flow->count);
    for (int i = 0; i < flow->count; i++) {
        const struct jet_block *block = &flow->blocks[i];
        if (owner[i] < 0 && !block->masked && following[i] > MAX_SHARED_INSTRUCTIONS) {
            add_barrier_at_start(s->ir, block->ir, barrier);
            has_barrier[i] = true;
        }
        int leaving = has_barrier[i] ? i + 1 : owner[i];
        for (unsigned k = 0; k < block->successor_count; k++) {
            int next = block->successors[k];
            owner[next] = reached[next] && owner[next] != leaving ? -1 : leaving;
            reached[next] = true;
        }
    }
}

/* Whether some work-items may go past a barrier of the loop, and on to its next turn. */
static bool may_overtake(const struct jet_flow *flow, int header)
{
    int latch = flow->blocks[header].latch;
    for (int i = header; i < latch; i++) {
        bool has_barrier = jet_flow_has_barrier(flow, i, i);
        for (int later = i + 1; has_barrier && later <= latch; later++)
            if (jet_flow_may_wait(flow, i, later))
                return true;
    }
    return false;
}

/* So all that wait at one barrier are in the same turn of each loop, and agree on what is uniform. */
static void add_barriers_at_latches(struct jet_split *s, LLVMValueRef barrier)
{
    const struct jet_flow *flow = &s->group.flow;
    for (int i = 0; i < flow->count; i++)
        if (flow->blocks[i].loop == i && may_overtake(flow, i))
            add_barrier_at_start(s->ir, flow->blocks[flow->blocks[i].latch].ir, barrier);
}

static void move_blocks_into_flow_order(const struct jet_flow *flow)
{
    for (int i = 1; i < flow->count; i++)
        LLVMMoveBasicBlockAfter(flow->blocks[i].ir, flow->blocks[i - 1].ir);
}

/* Leaves each barrier as the first instruction of its region. */
static void cut_blocks(struct jet_split *s)
{
    struct jet_values instructions = jet_instructions(s->ir, s->kernel->body);
    s->starts = JET_NEW(s->ir, LLVMBasicBlockRef, instructions.count);
    s->count = 1;
    JET_EACH_VALUE (instruction, instructions)
        if (jet_is_barrier(instruction))
            s->starts[s->count++] = jet_llvm_split_block(instruction);
}

static void index_blocks(struct jet_split *s)
{
    const struct jet_flow *flow = &s->group.flow;
    size_t count = (size_t)flow->count;
    s->region_at = JET_NEW(s->ir, unsigned, count);
    s->predecessors = JET_NEW(s->ir, struct jet_values, count);
    s->visited = JET_NEW(s->ir, unsigned, count);
    s->pending = JET_NEW(s->ir, int, count);
    for (unsigned region = 1; region < s->count; region++)
        s->region_at[jet_flow_index(flow, s->starts[region])] = region;
    for (int i = 0; i < flow->count; i++)
        for (unsigned k = 0; k < flow->blocks[i].successor_count; k++)
            jet_values_add(s->ir, &s->predecessors[flow->blocks[i].successors[k]],
                           LLVMBasicBlockAsValue(flow->blocks[i].ir));
}

static void find_successors(struct jet_split *s, struct jet_region *region, int start)
{
    const struct jet_flow *flow = &s->group.flow;
    region->successors = JET_NEW(s->ir, unsigned, s->count + 1);
    int pending_count = 0;
    s->visit++;
    s->pending[pending_count++] = start;
    while (pending_count > 0) {
        const struct jet_block *block = &flow->blocks[s->pending[--pending_count]];
        if (block->successor_count == 0)
            region->successors[region->successor_count++] = 0;
        for (unsigned k = 0; k < block->successor_count; k++) {
            int next = block->successors[k];
            if (s->visited[next] == s->visit)
                continue;
            s->visited[next] = s->visit;
            if (s->region_at[next])
                region->successors[region->successor_count++] = s->region_at[next];
            else
                s->pending[pending_count++] = next;
        }
    }
}

/* Makes each barrier a return, and the body start at the region that its parameter names. */
static void rewire(struct jet_split *s)
{
    struct jet_ir *ir = s->ir;
    LLVMValueRef body = s->kernel->body;
    for (unsigned region = 1; region < s->count; region++) {
        LLVMValueRef branch = LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(s->starts[region])));
        LLVMPositionBuilderBefore(ir->builder, branch);
        LLVMValueRef next = jet_build_store(ir, jet_i32(ir, region), LLVMGetParam(body, JET_STATE_OUT), 1);
        if (s->has_masked_barrier)
            jet_set_note(ir, next, JET_NOTE_NEXT_REGION, region);
        LLVMBuildRetVoid(ir->builder);
        LLVMInstructionEraseFromParent(branch);
    }

    LLVMBasicBlockRef start = jet_open_entry(ir, body);
    LLVMValueRef choice = LLVMBuildSwitch(ir->builder, LLVMGetParam(body, JET_REGION), start, s->count - 1);
    for (unsigned region = 1; region < s->count; region++)
        LLVMAddCase(choice, jet_i32(ir, region), s->starts[region]);
}

static void analyze(struct jet_split *s)
{
    struct jet_kernel *kernel = s->kernel;
    jet_canonicalize_flow(s->ir, kernel->body);
    jet_normalize_addresses(s->ir, kernel->body);
    LLVMValueRef barrier = LLVMGetNamedFunction(s->ir->module, "__jet_barrier");
    jet_analyze_group(s->ir, &s->group, kernel->body);
    s->has_masked_barrier = jet_has_masked_barrier(&s->group);
    if (s->has_masked_barrier) {
        add_barriers_at_latches(s, barrier);
        move_blocks_into_flow_order(&s->group.flow);
    }
    add_barriers_at_meetings(s, barrier);
    cut_blocks(s);
    jet_analyze_group(s->ir, &s->group, kernel->body);
    for (unsigned region = 1; region < s->count; region++)
        LLVMInstructionEraseFromParent(LLVMGetFirstInstruction(s->starts[region]));
    if (kernel->traits.lanes > 1) {
        struct jet_bundle bundle = jet_describe_bundle(kernel, 1, 1);
        jet_analyze_shapes(s->ir, &s->lanes, kernel->body, &bundle);
    }
    index_blocks(s);
}

/* A copy of the rewired function that has only the regions from `first` up to `end`. */
static LLVMValueRef copy_regions(struct jet_ir *ir, LLVMValueRef function, unsigned first, unsigned end)
{
    LLVMValueRef copy = jet_llvm_specialize(function, NULL, NULL);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(copy);
    LLVMValueRef old = LLVMGetBasicBlockTerminator(entry);
    LLVMPositionBuilderBefore(ir->builder, old);
    LLVMValueRef choice =
        LLVMBuildSwitch(ir->builder, LLVMGetOperand(old, 0), LLVMGetSwitchDefaultDest(old), end - first);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(old); i++) {
        LLVMValueRef number = LLVMGetSwitchCaseValue(old, i);
        uint64_t region = LLVMConstIntGetZExtValue(number);
        if (region == first)
            LLVMSetSuccessor(choice, 0, LLVMGetSuccessor(old, i));
        else if (region > first && region < end)
            LLVMAddCase(choice, number, LLVMGetSuccessor(old, i));
    }
    LLVMInstructionEraseFromParent(old);
    jet_llvm_remove_unreachable_blocks(copy);
    jet_run_passes(ir, copy, "dce");
    return copy;
}

static void take_out_regions(struct jet_kernel *kernel, LLVMValueRef function, unsigned first, unsigned end)
{
    struct jet_ir *ir = kernel->ir;
    if (end - first > MAX_REGIONS_AT_ONCE) {
        unsigned bounds[] = {first, (first + end) / 2, end};
        for (unsigned i = 0; i < 2; i++) {
            LLVMValueRef half = copy_regions(ir, function, bounds[i], bounds[i + 1]);
            take_out_regions(kernel, half, bounds[i], bounds[i + 1]);
            LLVMDeleteFunction(half);
        }
        return;
    }
    for (unsigned i = first; i < end; i++) {
        LLVMValueRef region =
            jet_llvm_specialize(function, LLVMGetParam(function, JET_REGION), jet_i32(ir, i));
        LLVMSetValueName2(region, "region", sizeof "region" - 1);
        jet_run_passes(ir, region, "mem2reg");
        kernel->regions[i].scalar = region;
    }
}

void jet_split_at_barriers(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    if (!kernel->found.has_barriers) {
        kernel->region_count = 1;
        kernel->regions = JET_NEW(ir, struct jet_region, 1);
        kernel->regions[0].scalar = kernel->body;
        return;
    }

    struct jet_split s = {.kernel = kernel, .ir = ir};
    kernel->traits.keeps_group_slots = true;
    kernel->layout.state_size = sizeof(uint32_t);
    analyze(&s);
    jet_carry_values(&s);
    kernel->region_count = s.count;
    kernel->regions = JET_NEW(ir, struct jet_region, 2 * (size_t)s.count);
    for (unsigned i = 0; i < s.count; i++)
        find_successors(&s, &kernel->regions[i], i ? jet_flow_index(&s.group.flow, s.starts[i]) : 0);
    rewire(&s);
    take_out_regions(kernel, kernel->body, 0, s.count);
    /* Checked mode reports a group that parts, and ends it. */
    if (s.has_masked_barrier && (!kernel->asked.checked || kernel->found.may_part))
        jet_allow_parting(kernel);
    JET_EACH_REGION (region, kernel)
        jet_drop_idle_saves(ir, region);
}
