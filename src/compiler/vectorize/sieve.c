#include "compiler/vectorize/sieve.h"

#include "compiler/analysis/access.h"
#include "compiler/vectorize/assume.h"
#include "compiler/widen/widen.h"

enum {
    SIEVE_WIDTH = 32,
    /* The kernel makes the test again, so it has to be short. */
    MAX_TEST_SIZE = 24,
};

static bool belongs_to_test(const struct jet_shapes *shapes, const struct jet_block *block, unsigned *size)
{
    JET_EACH_INSTRUCTION (instruction, block->ir) {
        if (++*size > MAX_TEST_SIZE || jet_llvm_has_side_effects(instruction))
            return false;
        if (LLVMIsALoadInst(instruction) &&
            (jet_is_lane_by_lane(shapes, instruction) || jet_plan_access(shapes, instruction).tested))
            return false;
    }
    return block->depth == 0;
}

/* The one block through which all work is reached, or NULL. */
static LLVMBasicBlockRef find_start_of_work(const struct jet_shapes *shapes)
{
    const struct jet_flow *flow = &shapes->flow;
    bool *reached = JET_NEW(shapes->ir, bool, (size_t)flow->count);
    LLVMBasicBlockRef start = NULL;
    unsigned size = 0;
    bool reads = false;
    reached[0] = true;
    for (int i = 0; i < flow->count; i++) {
        const struct jet_block *block = &flow->blocks[i];
        if (!reached[i] || LLVMIsAReturnInst(LLVMGetFirstInstruction(block->ir)))
            continue;
        if (!belongs_to_test(shapes, block, &size)) {
            if (start)
                return NULL;
            start = block->ir;
            continue;
        }
        JET_EACH_INSTRUCTION (instruction, block->ir)
            reads |= LLVMIsALoadInst(instruction) && !jet_is_lane_uniform(jet_shape_of(shapes, instruction));
        for (unsigned s = 0; s < block->successor_count; s++)
            reached[block->successors[s]] = true;
    }
    return reads && start && jet_flow_block_of(flow, LLVMGetFirstInstruction(start))->masked ? start : NULL;
}

static void call_instead(struct jet_ir *ir, LLVMBasicBlockRef block, LLVMValueRef kernel)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(block);
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    jet_llvm_split_block(first);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
    LLVMValueRef *parameters = JET_NEW(ir, LLVMValueRef, LLVMCountParams(function));
    LLVMGetParams(function, parameters);
    LLVMPositionBuilderAtEnd(ir->builder, block);
    jet_build_call(ir, kernel, parameters);
    LLVMBuildRetVoid(ir->builder);
}

bool jet_sieve_region(const struct jet_kernel *kernel, struct jet_region *region)
{
    struct jet_ir *ir = kernel->ir;
    unsigned dimension = kernel->traits.lane_dimension;
    unsigned row_size = jet_known_tile_size(kernel, dimension);
    if (row_size > 0 && row_size < SIEVE_WIDTH)
        return false;

    /* The lanes run one after another, so they share one work-item's private memory. */
    struct jet_seed *seeds = JET_NEW(ir, struct jet_seed, LLVMCountParams(region->scalar));
    seeds[JET_LOCAL_ID + dimension].stride = !kernel->traits.ignores_groups;
    seeds[JET_GLOBAL_ID + dimension] =
        (struct jet_seed){.stride = 1, .may_wrap = !kernel->asked.facts.small_ids};
    struct jet_bundle bundle = {.lanes = SIEVE_WIDTH, .columns = 1, .rows = 1, .seeds = seeds};
    LLVMValueRef test = jet_llvm_specialize(region->scalar, NULL, NULL);
    struct jet_shapes shapes;
    jet_canonicalize_flow(ir, test);
    jet_analyze_shapes(ir, &shapes, test, &bundle);
    LLVMBasicBlockRef work = find_start_of_work(&shapes);
    if (!work)
        return false;

    call_instead(ir, work, region->scalar);
    jet_canonicalize_flow(ir, test);
    jet_run_passes(ir, test, "adce");
    region->fast_check = jet_assume_guards(ir, test, &bundle);
    jet_analyze_shapes(ir, &shapes, test, &bundle);
    region->fast = jet_widen(&shapes, "sieve");
    region->columns = SIEVE_WIDTH;

    struct jet_values instructions = jet_instructions(ir, region->fast);
    JET_EACH_VALUE (call, instructions) {
        if (jet_callee(call) == region->scalar) {
            if (!jet_llvm_inline(call))
                jet_ir_fail(ir, "cannot inline", call);
            break;
        }
    }
    return true;
}
