/*
 * Run a kernel with barriers from one copy of its code. Regions would each copy the blocks that they share,
 * and gdb sets a line's breakpoint in only one of the copies.
 *
 * The body returns at a barrier, and is called for the whole group until no work-item waits at one. Those
 * whose turn is earliest go on, as in parting.c. A turn is a place in the flow: that of the barrier, or first
 * that of the end of a loop which the work-item has gone round.
 *
 *     barrier      =>    resume = n; turn = max(turn, n); wait; n: turn = 0
 *     loop's end   =>    turn = max(turn, n)
 *     return       =>    turn = FINISHED; return
 *     entry        =>    go to `resume` if it is the group's turn, or else wait
 *
 * Leaves: no value used outside its block.
 */
#include "compiler/debug/debug.h"

#include <stddef.h>

enum {
    FINISHED = -1,
};

/* The group's state. The entry point clears `waits` before each round. */
struct round {
    uint32_t waits;
    uint32_t turn;
};

struct resumer {
    struct jet_ir *ir;
    LLVMValueRef body;
    LLVMValueRef resume;
    LLVMValueRef turn;
};

static LLVMValueRef build_field(const struct resumer *r, enum jet_parameter state, size_t offset)
{
    return jet_build_step(r->ir, LLVMGetParam(r->body, state), (int64_t)offset);
}

static LLVMValueRef read_field(const struct resumer *r, enum jet_parameter state, size_t offset)
{
    return jet_build_load(r->ir, r->ir->i32, build_field(r, state, offset), 4);
}

static void delay_turn(const struct resumer *r, LLVMValueRef place)
{
    LLVMBuildStore(r->ir->builder,
                   jet_build_binary_intrinsic(r->ir, "llvm.umax", jet_build_read(r->ir, r->turn), place),
                   r->turn);
}

static void build_wait(const struct resumer *r)
{
    struct jet_ir *ir = r->ir;
    LLVMValueRef own = jet_build_read(ir, r->turn);
    LLVMValueRef earliest = jet_build_binary_intrinsic(
        ir, "llvm.umin", own, read_field(r, JET_STATE_OUT, offsetof(struct round, turn)));
    LLVMValueRef is_first =
        LLVMBuildIsNull(ir->builder, read_field(r, JET_STATE_OUT, offsetof(struct round, waits)), "");
    jet_build_store(ir, LLVMBuildSelect(ir->builder, is_first, own, earliest, ""),
                    build_field(r, JET_STATE_OUT, offsetof(struct round, turn)), 4);
    jet_build_store(ir, jet_i32(ir, 1), build_field(r, JET_STATE_OUT, offsetof(struct round, waits)), 4);
    LLVMBuildRetVoid(ir->builder);
}

/* Goes on in a new block unless the two are equal. */
static void leave_if_equal(struct jet_ir *ir, LLVMValueRef a, LLVMValueRef b, LLVMBasicBlockRef target)
{
    LLVMBasicBlockRef next = jet_new_block(ir, "");
    LLVMBuildCondBr(ir->builder, LLVMBuildICmp(ir->builder, LLVMIntEQ, a, b, ""), target, next);
    LLVMPositionBuilderAtEnd(ir->builder, next);
}

/* Returns the switch on `resume`, which has no cases yet. */
static LLVMValueRef build_dispatch(const struct resumer *r)
{
    struct jet_ir *ir = r->ir;
    LLVMBuilderRef builder = ir->builder;
    LLVMBasicBlockRef start = jet_open_entry(ir, r->body);
    LLVMBasicBlockRef last = LLVMGetLastBasicBlock(r->body);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMBasicBlockRef goes_on = jet_new_block(ir, "resume");
    LLVMBasicBlockRef finished = jet_new_block(ir, "finished");
    LLVMBasicBlockRef starts = jet_new_block(ir, "start");
    leave_if_equal(ir, read_field(r, JET_STATE_IN, offsetof(struct round, waits)), jet_i32(ir, 0), starts);
    LLVMValueRef turn = jet_build_read(ir, r->turn);
    leave_if_equal(ir, turn, jet_i32(ir, FINISHED), finished);

    LLVMValueRef due = read_field(r, JET_STATE_IN, offsetof(struct round, turn));
    LLVMValueRef resume = jet_build_read(ir, r->resume);
    leave_if_equal(ir,
                   LLVMBuildOr(builder, LLVMBuildXor(builder, turn, due, ""),
                               LLVMBuildXor(builder, resume, due, ""), ""),
                   jet_i32(ir, 0), goes_on);
    LLVMBuildStore(
        builder, LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, turn, due, ""), resume, turn, ""),
        r->turn);
    build_wait(r);

    LLVMPositionBuilderAtEnd(builder, finished);
    LLVMBuildRetVoid(builder);
    LLVMPositionBuilderAtEnd(builder, starts);
    LLVMBuildStore(builder, jet_i32(ir, 0), r->turn);
    LLVMBuildBr(builder, start);
    LLVMPositionBuilderAtEnd(builder, goes_on);
    LLVMBuildStore(builder, jet_i32(ir, 0), r->turn);
    LLVMValueRef choice = LLVMBuildSwitch(builder, jet_build_read(ir, r->resume), finished, 0);

    /* Behind the kernel's code, they would count as its last line. */
    while (LLVMGetLastBasicBlock(r->body) != last)
        LLVMMoveBasicBlockAfter(LLVMGetLastBasicBlock(r->body), LLVMGetEntryBasicBlock(r->body));
    return choice;
}

/* A barrier ends its block, and a loop's end comes after any barrier in its last block. */
static LLVMValueRef place_of(const struct jet_ir *ir, int block, bool is_end_of_loop)
{
    return jet_i32(ir, 2 * block + 1 + is_end_of_loop);
}

static void note_ways_back_and_out(const struct resumer *r, const struct jet_flow *flow)
{
    for (int i = 0; i < flow->count; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(flow->blocks[i].ir);
        LLVMPositionBuilderBefore(r->ir->builder, terminator);
        if (LLVMIsAReturnInst(terminator))
            LLVMBuildStore(r->ir->builder, jet_i32(r->ir, FINISHED), r->turn);
        for (unsigned s = 0; s < flow->blocks[i].successor_count; s++) {
            int next = flow->blocks[i].successors[s];
            if (next <= i && jet_flow_has_barrier(flow, next, flow->blocks[next].latch))
                delay_turn(r, place_of(r->ir, flow->blocks[next].latch, true));
        }
    }
}

void jet_make_resumable(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    if (!kernel->found.has_barriers)
        return;
    jet_llvm_remove_unreachable_blocks(kernel->body);
    struct jet_values barriers = jet_users(ir, LLVMGetNamedFunction(ir->module, "__jet_barrier"));
    JET_EACH_VALUE (barrier, barriers)
        jet_llvm_split_block(LLVMGetNextInstruction(barrier));
    jet_run_passes(ir, kernel->body, "reg2mem");

    LLVMPositionBuilderAtEnd(ir->builder, LLVMGetEntryBasicBlock(kernel->body));
    struct resumer r = {ir, kernel->body, jet_build_variable(ir, ir->i32, "resume"),
                        jet_build_variable(ir, ir->i32, "turn")};
    struct jet_flow flow;
    jet_flow_init(ir, &flow, kernel->body);
    note_ways_back_and_out(&r, &flow);
    LLVMValueRef *places = JET_NEW(ir, LLVMValueRef, barriers.count);
    for (size_t i = 0; i < barriers.count; i++)
        places[i] = place_of(ir, jet_flow_index(&flow, LLVMGetInstructionParent(barriers.items[i])), false);

    LLVMValueRef choice = build_dispatch(&r);
    for (size_t i = 0; i < barriers.count; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(barriers.items[i]));
        LLVMAddCase(choice, places[i], LLVMGetSuccessor(branch, 0));
        LLVMPositionBuilderBefore(ir->builder, branch);
        LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(barriers.items[i]));
        LLVMBuildStore(ir->builder, places[i], r.resume);
        delay_turn(&r, places[i]);
        build_wait(&r);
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
    kernel->layout.state_size = sizeof(struct round);
    kernel->region_count = 2;
    kernel->regions = JET_NEW(ir, struct jet_region, 2);
    for (unsigned i = 0; i < 2; i++)
        kernel->regions[i] = (struct jet_region){
            .scalar = i ? kernel->body : empty, .successors = successors, .successor_count = i + 1};
}
