/*
 * Run a kernel with barriers from one copy of its code. Regions would each copy the blocks that they share,
 * and gdb sets a line's breakpoint in only one of the copies.
 *
 * The body returns at a barrier, and is called for the whole group until no work-item waits at one:
 *
 *     barrier    =>    resume = n; state.out = 1; return; n:
 *     return     =>    resume = FINISHED; return
 *     entry      =>    switch (state.in ? resume : 0)
 *
 * Leaves: no value used outside its block.
 */
#include "compiler/passes/debug.h"

enum {
    FINISHED = -1,
};

/* Returns the switch, which has the case for the start alone. */
static LLVMValueRef build_dispatch(struct jet_kernel *kernel, LLVMValueRef resume)
{
    struct jet_ir *ir = kernel->ir;
    LLVMBasicBlockRef start = jet_open_entry(ir, kernel->body);
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    LLVMValueRef state = jet_build_load(ir, ir->i32, LLVMGetParam(kernel->body, JET_STATE_IN), 4);
    LLVMValueRef place = LLVMBuildSelect(ir->builder, LLVMBuildIsNull(ir->builder, state, ""), state,
                                         jet_build_read(ir, resume), "");
    LLVMBasicBlockRef finished = jet_new_block(ir, "finished");
    LLVMValueRef choice = LLVMBuildSwitch(ir->builder, place, finished, 1);
    LLVMAddCase(choice, jet_i32(ir, 0), start);
    LLVMPositionBuilderAtEnd(ir->builder, finished);
    LLVMBuildRetVoid(ir->builder);
    return choice;
}

void jet_make_resumable(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    if (!kernel->has_barriers)
        return;
    jet_llvm_remove_unreachable_blocks(kernel->body);
    struct jet_values barriers = jet_users(ir, LLVMGetNamedFunction(ir->module, "__jet_barrier"));
    JET_EACH_VALUE (barrier, barriers)
        jet_llvm_split_block(LLVMGetNextInstruction(barrier));
    jet_run_passes(ir, kernel->body, "reg2mem");

    LLVMPositionBuilderAtEnd(ir->builder, LLVMGetEntryBasicBlock(kernel->body));
    LLVMValueRef resume = jet_build_variable(ir, ir->i32, "resume");
    JET_EACH_BLOCK (block, kernel->body) {
        if (!LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            continue;
        LLVMPositionBuilderBefore(ir->builder, LLVMGetBasicBlockTerminator(block));
        LLVMBuildStore(ir->builder, jet_i32(ir, FINISHED), resume);
    }

    LLVMValueRef choice = build_dispatch(kernel, resume);
    for (size_t i = 0; i < barriers.count; i++) {
        LLVMValueRef number = jet_i32(ir, (int64_t)i + 1);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(barriers.items[i]));
        LLVMAddCase(choice, number, LLVMGetSuccessor(branch, 0));
        LLVMPositionBuilderBefore(ir->builder, branch);
        LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(barriers.items[i]));
        LLVMBuildStore(ir->builder, number, resume);
        jet_build_store(ir, jet_i32(ir, 1), LLVMGetParam(kernel->body, JET_STATE_OUT), 4);
        LLVMBuildRetVoid(ir->builder);
        LLVMInstructionEraseFromParent(branch);
        LLVMInstructionEraseFromParent(barriers.items[i]);
    }
}

/* Only a later region can follow itself, so the first one is empty. It leaves a state of 0. */
void jet_run_as_one_region(struct jet_kernel *kernel)
{
    static unsigned successors[] = {1, 0};
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef empty = LLVMAddFunction(ir->module, "region", LLVMGlobalGetValueType(kernel->body));
    LLVMPositionBuilderAtEnd(ir->builder, LLVMAppendBasicBlockInContext(ir->context, empty, "entry"));
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    LLVMBuildRetVoid(ir->builder);

    kernel->traits.keeps_group_slots = true;
    kernel->traits.bounded_cost = 0; /* loops around barriers no longer show */
    kernel->state_size = sizeof(uint32_t);
    kernel->region_count = 2;
    kernel->regions = JET_NEW(ir, struct jet_region, 2);
    for (unsigned i = 0; i < 2; i++)
        kernel->regions[i] = (struct jet_region){
            .scalar = i ? kernel->body : empty, .successors = successors, .successor_count = i + 1};
}
