/*
 * Regroup wrapping sums and exclusive ors so that the operand that is ready last joins last.
 *
 *     (late ^ early) ^ early    =>    late ^ (early ^ early)
 *
 * At one lane, the rounds of hashes and ciphers wait on such chains. In vectors they have enough else to do.
 *
 * Needs: to run after the last instcombine, which has an order of its own.
 */
#include "compiler/ir/build.h"
#include "compiler/optimize/optimize.h"
#include "support/arith.h"

enum {
    /* All leaves of a tree have to be in registers at its root. */
    MAX_LEAVES = 6,
    LOAD_LATENCY = 5,
    CALL_LATENCY = 2,
};

struct leaf {
    LLVMValueRef value;
    size_t ready;
};

struct tree {
    struct leaf leaves[MAX_LEAVES];
    unsigned count;
};

/* A sum that cannot wrap is an index, which later passes need as it is. */
static bool is_link(LLVMValueRef value, LLVMOpcode opcode)
{
    return jet_opcode(value) == opcode && jet_is_kind(value, LLVMIntegerTypeKind) &&
           (opcode == LLVMXor || (opcode == LLVMAdd && !LLVMGetNSW(value) && !LLVMGetNUW(value)));
}

static bool is_inner_link(LLVMValueRef value, LLVMOpcode opcode)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return is_link(value, opcode) && use && !LLVMGetNextUse(use) && is_link(LLVMGetUser(use), opcode) &&
           LLVMGetInstructionParent(LLVMGetUser(use)) == LLVMGetInstructionParent(value);
}

/* In cycles from the start of the block. */
static size_t ready_time(const struct jet_map *times, LLVMValueRef value)
{
    const size_t *time = jet_map_get(times, value);
    return time ? *time : 0;
}

static void set_ready_time(struct jet_ir *ir, struct jet_map *times, LLVMValueRef value, size_t ready)
{
    size_t *time = JET_NEW(ir, size_t, 1);
    *time = ready;
    jet_map_put(ir, times, value, time);
}

/* Keeps the leaves in order, the earliest last. */
static void add_leaf(struct tree *tree, struct leaf leaf)
{
    unsigned place = tree->count++;
    for (; place > 0 && tree->leaves[place - 1].ready < leaf.ready; place--)
        tree->leaves[place] = tree->leaves[place - 1];
    tree->leaves[place] = leaf;
}

/* `room` counts down the links that the tree may still have. */
static bool gather_leaves(struct tree *tree, const struct jet_map *times, LLVMValueRef link, unsigned *room)
{
    if ((*room)-- == 0)
        return false;
    for (unsigned k = 0; k < 2; k++) {
        LLVMValueRef operand = LLVMGetOperand(link, k);
        if (!is_inner_link(operand, jet_opcode(link)))
            add_leaf(tree, (struct leaf){operand, ready_time(times, operand)});
        else if (!gather_leaves(tree, times, operand, room))
            return false;
    }
    return true;
}

/* Joins the two earliest until one is left. Without a builder, it only finds the time. */
static struct leaf join_leaves(struct tree tree, LLVMOpcode opcode, LLVMBuilderRef builder)
{
    while (tree.count > 1) {
        struct leaf first = tree.leaves[--tree.count];
        struct leaf second = tree.leaves[--tree.count];
        LLVMValueRef value = builder ? LLVMBuildBinOp(builder, opcode, second.value, first.value, "") : NULL;
        add_leaf(&tree, (struct leaf){value, second.ready + 1});
    }
    return tree.leaves[0];
}

static size_t time_as_it_is(const struct jet_map *times, LLVMValueRef instruction)
{
    size_t start = 0;
    for (int k = 0; !LLVMIsAPHINode(instruction) && k < LLVMGetNumOperands(instruction); k++)
        start = jet_max(start, ready_time(times, LLVMGetOperand(instruction, (unsigned)k)));
    if (LLVMIsALoadInst(instruction))
        return start + LOAD_LATENCY;
    return start + (LLVMIsACallInst(instruction) ? CALL_LATENCY : 1);
}

static void shorten_block(struct jet_ir *ir, LLVMBasicBlockRef block)
{
    struct jet_map times = {0};
    JET_EACH_INSTRUCTION (instruction, block) {
        struct leaf result = {instruction, time_as_it_is(&times, instruction)};
        LLVMOpcode opcode = jet_opcode(instruction);
        struct tree tree = {.count = 0};
        if (is_link(instruction, opcode) && !is_inner_link(instruction, opcode) &&
            gather_leaves(&tree, &times, instruction, &(unsigned){MAX_LEAVES - 1}) &&
            join_leaves(tree, opcode, NULL).ready < result.ready) {
            LLVMPositionBuilderBefore(ir->builder, instruction);
            result = join_leaves(tree, opcode, ir->builder);
            LLVMReplaceAllUsesWith(instruction, result.value);
        }
        set_ready_time(ir, &times, result.value, result.ready);
    }
}

void jet_shorten_chains(struct jet_ir *ir, LLVMValueRef function)
{
    JET_EACH_BLOCK (block, function)
        shorten_block(ir, block);
    jet_run_passes(ir, function, "dce");
}
