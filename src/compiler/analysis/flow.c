#include "compiler/analysis/flow.h"

#include "support/arith.h"

#include <string.h>

void jet_canonicalize_flow(struct jet_ir *ir, LLVMValueRef function)
{
    jet_llvm_remove_unreachable_blocks(function);
    jet_run_passes(ir, function, "lower-switch");
    JET_EACH_BLOCK (block, function) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAUnreachableInst(terminator)) {
            LLVMInstructionEraseFromParent(terminator);
            LLVMPositionBuilderAtEnd(ir->builder, block);
            LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
            LLVMBuildRet(ir->builder, result == ir->nothing ? NULL : LLVMConstNull(result));
        }
    }
    if (jet_llvm_is_irreducible(function))
        jet_run_passes(ir, function,
                       jet_works_around(JET_WORKAROUND_BREAK_CYCLE_EDGES) ? "break-crit-edges,fix-irreducible"
                                                                          : "fix-irreducible");
    jet_run_passes(ir, function, "mergereturn,loop-simplify,lcssa");
}

int jet_flow_index(const struct jet_flow *flow, LLVMBasicBlockRef block)
{
    const struct jet_block *found = block ? jet_map_get(&flow->by_block, block) : NULL;
    return found ? (int)(found - flow->blocks) : JET_NO_BLOCK;
}

const struct jet_block *jet_flow_block_of(const struct jet_flow *flow, LLVMValueRef instruction)
{
    return jet_map_get(&flow->by_block, LLVMGetInstructionParent(instruction));
}

/* Fills in the blocks, in the order of `described`. */
static void number_blocks(struct jet_ir *ir, struct jet_flow *flow, const struct jet_llvm_block *described)
{
    for (int i = 0; i < flow->count; i++)
        jet_map_put(ir, &flow->by_block, described[i].block, &flow->blocks[i]);
    for (int i = 0; i < flow->count; i++) {
        struct jet_block *block = &flow->blocks[i];
        *block = (struct jet_block){
            .ir = described[i].block,
            .parent = jet_flow_index(flow, described[i].dominator),
            .loop = jet_flow_index(flow, described[i].header),
            .outer_loop = jet_flow_index(flow, described[i].outer_header),
        };
        if (block->loop == i)
            block->depth =
                1 + (block->outer_loop == JET_NO_BLOCK ? 0 : flow->blocks[block->outer_loop].depth);
        else if (block->loop != JET_NO_BLOCK)
            block->depth = flow->blocks[block->loop].depth;
    }
}

static bool loop_contains(const struct jet_flow *flow, int header, int block)
{
    int loop = flow->blocks[block].loop;
    while (loop != JET_NO_BLOCK && loop != header)
        loop = flow->blocks[loop].outer_loop;
    return loop == header;
}

/* From reverse post-order to a pre-order of the dominator tree in which a loop's exits hang from its
 * preheader. */
static struct jet_llvm_block *compact_order(struct jet_ir *ir, struct jet_flow *flow,
                                            const struct jet_llvm_block *described)
{
    struct jet_block *blocks = flow->blocks;
    for (int i = 1; i < flow->count; i++)
        while (!loop_contains(flow, blocks[blocks[i].parent].loop, i))
            blocks[i].parent = blocks[blocks[blocks[i].parent].loop].parent;

    int *subtree_size = JET_NEW(ir, int, (size_t)flow->count);
    for (int i = flow->count - 1; i > 0; i--)
        subtree_size[blocks[i].parent] += ++subtree_size[i];

    struct jet_llvm_block *ordered = JET_NEW(ir, struct jet_llvm_block, (size_t)flow->count);
    int *next_child_place = JET_NEW(ir, int, (size_t)flow->count);
    ordered[0] = described[0];
    next_child_place[0] = 1;
    for (int i = 1; i < flow->count; i++) {
        int place = next_child_place[blocks[i].parent];
        next_child_place[blocks[i].parent] += subtree_size[i];
        next_child_place[i] = place + 1;
        ordered[place] = described[i];
        ordered[place].dominator = blocks[blocks[i].parent].ir;
    }
    return ordered;
}

static size_t word_count(const struct jet_flow *flow)
{
    return jet_divide_up((size_t)flow->count, 64);
}

static bool is_rare_edge(const struct jet_ir *ir, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    enum {
        RARE_ODDS = 1000
    };
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
    LLVMValueRef weights =
        LLVMGetMetadata(branch, LLVMGetMDKindIDInContext(ir->context, "prof", strlen("prof")));
    LLVMUseRef entrance = LLVMGetFirstUse(LLVMBasicBlockAsValue(to));
    if (!weights || LLVMGetNumSuccessors(branch) != 2 || LLVMGetUser(entrance) != branch ||
        LLVMGetNextUse(entrance))
        return false;
    /* The two weights come last. */
    unsigned first = (unsigned)LLVMGetNumOperands(weights) - 2;
    unsigned side = LLVMGetSuccessor(branch, 1) == to;
    int64_t taken;
    int64_t other;
    return jet_constant_value(LLVMGetOperand(weights, first + side), &taken) &&
           jet_constant_value(LLVMGetOperand(weights, first + !side), &other) && taken * RARE_ODDS <= other;
}

void jet_flow_init(struct jet_ir *ir, struct jet_flow *flow, LLVMValueRef function)
{
    struct jet_llvm_block *described = JET_NEW(ir, struct jet_llvm_block, LLVMCountBasicBlocks(function));
    *flow = (struct jet_flow){.count = (int)jet_llvm_describe_blocks(function, described)};
    flow->blocks = JET_NEW(ir, struct jet_block, (size_t)flow->count);
    number_blocks(ir, flow, described);
    number_blocks(ir, flow, compact_order(ir, flow, described));

    for (int i = 0; i < flow->count; i++) {
        struct jet_block *block = &flow->blocks[i];
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->ir);
        block->waiting = JET_NEW(ir, uint64_t, word_count(flow));
        if (i > 0)
            block->is_rare = flow->blocks[block->parent].is_rare ||
                             is_rare_edge(ir, flow->blocks[block->parent].ir, block->ir);
        block->successor_count = (unsigned)jet_min(LLVMGetNumSuccessors(terminator), 2);
        for (unsigned s = 0; s < block->successor_count; s++) {
            block->successors[s] = jet_flow_index(flow, LLVMGetSuccessor(terminator, s));
            if (block->successors[s] <= i)
                flow->blocks[block->successors[s]].latch = i;
        }
        if (block->successor_count == 2 && block->successors[0] == block->successors[1])
            block->successor_count = 1;
    }
}

bool jet_flow_may_wait(const struct jet_flow *flow, int at, int for_block)
{
    return flow->blocks[at].waiting[for_block / 64] >> (for_block % 64) & 1;
}

static void add_block(uint64_t *set, int block)
{
    set[block / 64] |= UINT64_C(1) << (block % 64);
}

static int first_block(const struct jet_flow *flow, const uint64_t *set)
{
    for (size_t word = 0; word < word_count(flow); word++)
        if (set[word])
            return (int)word * 64 + __builtin_ctzll(set[word]);
    return JET_NO_BLOCK;
}

/* The bundle goes to `target` while lanes wait at the rest of `set`. True if that is news to the target. */
static bool arrive(struct jet_flow *flow, int target, const uint64_t *set)
{
    bool changed = false;
    uint64_t *waiting = flow->blocks[target].waiting;
    for (size_t word = 0; word < word_count(flow); word++) {
        uint64_t others = set[word] & ~((size_t)target / 64 == word ? UINT64_C(1) << (target % 64) : 0);
        changed |= (others & ~waiting[word]) != 0;
        waiting[word] |= others;
    }
    return changed;
}

static int go_forward(struct jet_flow *flow, const uint64_t *set)
{
    int target = first_block(flow, set);
    if (target != JET_NO_BLOCK)
        arrive(flow, target, set);
    return target;
}

/* True if a back edge has changed what may wait at a header. */
static bool route_block(struct jet_flow *flow, int index)
{
    struct jet_block *block = &flow->blocks[index];
    block->skip_to = go_forward(flow, block->waiting);
    block->masked = block->skip_to != JET_NO_BLOCK;

    bool changed = false;
    uint64_t set[word_count(flow)];
    for (unsigned s = 0; s < block->successor_count; s++) {
        memcpy(set, block->waiting, sizeof set);
        for (unsigned t = 0; t < block->successor_count; t++)
            if ((t == s || block->divergent) && block->successors[t] > index)
                add_block(set, block->successors[t]);

        int successor = block->successors[s];
        if (successor <= index)
            changed |= arrive(flow, successor, set);
        else
            flow->blocks[successor].join |= jet_flow_may_wait(flow, index, successor);
        block->go_to[s] = successor <= index && !block->divergent ? successor : go_forward(flow, set);
    }
    return changed;
}

/* Whether a block in [first, end) can leave lanes waiting beyond `at`. */
static bool loses_lanes(const struct jet_flow *flow, int first, int end, int at)
{
    for (int i = first; i < end; i++)
        for (unsigned s = 0; s < flow->blocks[i].successor_count; s++)
            if (jet_flow_may_wait(flow, at, flow->blocks[i].successors[s]))
                return true;
    return false;
}

bool jet_flow_loop_diverges(const struct jet_flow *flow, int header)
{
    return loses_lanes(flow, header, flow->blocks[header].latch + 1, header);
}

void jet_flow_schedule(struct jet_flow *flow)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < flow->count; i++)
            changed |= route_block(flow, i);
    }
    for (int i = 0; i < flow->count; i++) {
        struct jet_block *block = &flow->blocks[i];
        bool same = block->masked && !(block->loop == i ? jet_flow_loop_diverges(flow, i)
                                                        : loses_lanes(flow, block->parent, i, i));
        block->same_lanes_as = same ? block->parent : JET_NO_BLOCK;
    }
}

bool jet_flow_has_barrier(const struct jet_flow *flow, int first, int last)
{
    for (int i = first; i <= last; i++)
        JET_EACH_INSTRUCTION (instruction, flow->blocks[i].ir)
            if (jet_is_barrier(instruction))
                return true;
    return false;
}
