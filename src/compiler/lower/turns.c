/*
 * Let the work-items of a group wait for each other, though they share a thread. After many polls, a region
 * saves what it needs in a *frame* and returns. The loops then go through the group again, until all are
 * done.
 *
 *     frame:  where to go on (DONE, START, or the number of a poll), and then the values
 *
 * Needs:  regions that are widened, and those that wait to have no fast copy.
 * Leaves: each of those taking its frame's distance from its private memory as JET_REGION, and
 *         traits.frame_size.
 */
#include "compiler/lower/turns.h"

#include "compiler/analysis/waiting.h"
#include "support/arith.h"

enum {
    /* Most loops that poll end by themselves, or wait for another thread. */
    POLLS_PER_TURN = 256,
    DONE = 0,
    START = 1,
    FIRST_POLL = 2,
};

/* Only loads and stores use it, so it holds a value and its address means nothing. */
static bool is_variable(LLVMValueRef instruction)
{
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsALoadInst(user) && !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != instruction))
            return false;
    }
    return LLVMIsAAllocaInst(instruction);
}

static bool is_set_before(LLVMValueRef read)
{
    for (LLVMValueRef at = read; (at = LLVMGetPreviousInstruction(at));)
        if (LLVMIsAStoreInst(at) && LLVMGetOperand(at, 1) == LLVMGetOperand(read, 0))
            return true;
    return false;
}

/* The blocks at whose start the variable has a value that may be read. */
static struct jet_map find_live_blocks(struct jet_ir *ir, LLVMValueRef variable)
{
    struct jet_map live = {0}, setters = {0};
    struct jet_values pending = {0}, users = jet_users(ir, variable);
    JET_EACH_VALUE (user, users) {
        LLVMValueRef block = LLVMBasicBlockAsValue(LLVMGetInstructionParent(user));
        if (LLVMIsAStoreInst(user))
            jet_map_put(ir, &setters, block, block);
        else if (!is_set_before(user))
            jet_values_add(ir, &pending, block);
    }
    while (pending.count > 0) {
        LLVMValueRef block = pending.items[--pending.count];
        if (jet_map_get(&live, block))
            continue;
        jet_map_put(ir, &live, block, block);
        for (LLVMUseRef use = LLVMGetFirstUse(block); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef before = LLVMBasicBlockAsValue(LLVMGetInstructionParent(LLVMGetUser(use)));
            if (!jet_map_get(&setters, before))
                jet_values_add(ir, &pending, before);
        }
    }
    return live;
}

struct poll {
    LLVMBasicBlockRef block; /* which it begins */
    struct jet_values live;
};

/* Afterwards, only variables carry values from one block to another. */
static struct poll *isolate_polls(struct jet_ir *ir, LLVMValueRef function, size_t *count)
{
    struct jet_values instructions = jet_instructions(ir, function);
    struct poll *polls = JET_NEW(ir, struct poll, instructions.count);
    *count = 0;
    JET_EACH_VALUE (instruction, instructions)
        if (jet_watches_memory(instruction))
            polls[(*count)++].block = jet_llvm_split_block(instruction);
    jet_run_passes(ir, function, "reg2mem");

    JET_EACH_INSTRUCTION (variable, LLVMGetEntryBasicBlock(function)) {
        if (!is_variable(variable))
            continue;
        struct jet_map live = find_live_blocks(ir, variable);
        for (struct poll *poll = polls; poll < polls + *count; poll++)
            if (jet_map_get(&live, LLVMBasicBlockAsValue(poll->block)))
                jet_values_add(ir, &poll->live, variable);
    }
    return polls;
}

/* Returns the size of the frame. */
static uint64_t copy_values(struct jet_ir *ir, const struct poll *poll, LLVMValueRef frame, bool saves)
{
    uint64_t end = sizeof(uint32_t);
    JET_EACH_VALUE (variable, poll->live) {
        LLVMTypeRef type = LLVMGetAllocatedType(variable);
        LLVMValueRef place = jet_build_step(ir, frame, (int64_t)end);
        /* One idle lane of a mask that is poison would spoil the others in its byte. */
        if (saves)
            jet_build_store(ir, LLVMBuildFreeze(ir->builder, jet_build_read(ir, variable), ""), place, 1);
        else
            LLVMBuildStore(ir->builder, jet_build_load(ir, type, place, 1), variable);
        end += jet_size_of(ir, type);
    }
    return end;
}

static void leave_for(struct jet_ir *ir, LLVMValueRef frame, int64_t place)
{
    jet_build_store(ir, jet_i32(ir, place), frame, 1);
    LLVMBuildRetVoid(ir->builder);
}

/* Returns the size of its frame. */
static uint64_t make_resumable(struct jet_ir *ir, LLVMValueRef function)
{
    size_t count;
    struct poll *polls = isolate_polls(ir, function, &count);
    struct jet_values instructions = jet_instructions(ir, function);

    LLVMBasicBlockRef start = jet_open_entry(ir, function);
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    LLVMValueRef distance = LLVMBuildZExt(ir->builder, LLVMGetParam(function, JET_REGION), ir->i64, "");
    LLVMValueRef frame = jet_build_offset(ir, LLVMGetParam(function, JET_PRIVATE), distance);
    LLVMValueRef left = jet_build_variable(ir, ir->i32, "polls");
    LLVMBuildStore(ir->builder, jet_i32(ir, POLLS_PER_TURN), left);
    LLVMBasicBlockRef done = jet_new_block(ir, "");
    LLVMValueRef choice = LLVMBuildSwitch(ir->builder, jet_build_load(ir, ir->i32, frame, 1), done, 0);
    LLVMAddCase(choice, jet_i32(ir, START), start);
    LLVMPositionBuilderAtEnd(ir->builder, done);
    LLVMBuildRetVoid(ir->builder);
    JET_EACH_VALUE (instruction, instructions) {
        if (!LLVMIsAReturnInst(instruction))
            continue;
        LLVMPositionBuilderBefore(ir->builder, instruction);
        jet_build_store(ir, jet_i32(ir, DONE), frame, 1);
    }

    uint64_t size = sizeof(uint32_t);
    for (size_t i = 0; i < count; i++) {
        LLVMBasicBlockRef rest = jet_open_gap(ir, LLVMGetFirstInstruction(polls[i].block));
        LLVMBasicBlockRef save = jet_new_block(ir, "save"), restore = jet_new_block(ir, "restore");
        LLVMValueRef fewer = jet_build_step(ir, jet_build_read(ir, left), -1);
        LLVMBuildStore(ir->builder, fewer, left);
        LLVMBuildCondBr(ir->builder,
                        jet_build_expectation(ir, LLVMBuildIsNull(ir->builder, fewer, ""), false), save,
                        rest);
        LLVMPositionBuilderAtEnd(ir->builder, save);
        size = jet_max(size, copy_values(ir, &polls[i], frame, true));
        leave_for(ir, frame, FIRST_POLL + (int64_t)i);

        LLVMAddCase(choice, jet_i32(ir, FIRST_POLL + (int64_t)i), restore);
        LLVMPositionBuilderAtEnd(ir->builder, restore);
        copy_values(ir, &polls[i], frame, false);
        LLVMBuildBr(ir->builder, rest);
    }
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    jet_run_passes(ir, function, "mem2reg");
    return size;
}

void jet_let_waiters_take_turns(struct jet_kernel *kernel)
{
    JET_EACH_REGION (region, kernel) {
        if (!region->waits)
            continue;
        uint64_t size = make_resumable(kernel->ir, region->general ?: region->scalar);
        size = jet_divide_up(size, region->general ? kernel->traits.lanes : 1);
        kernel->traits.frame_size = (uint32_t)jet_max(kernel->traits.frame_size, size);
    }
}

struct jet_turns jet_begin_turns(struct jet_ir *ir)
{
    struct jet_turns turns = {.is_again = jet_build_variable(ir, ir->i1, "again"),
                              .some_wait = jet_build_variable(ir, ir->i1, "wait"),
                              .start = jet_new_block(ir, "turn")};
    LLVMBuildStore(ir->builder, jet_constant(ir->i1, 0), turns.is_again);
    LLVMBuildBr(ir->builder, turns.start);
    LLVMPositionBuilderAtEnd(ir->builder, turns.start);
    LLVMBuildStore(ir->builder, jet_constant(ir->i1, 0), turns.some_wait);
    return turns;
}

void jet_open_frame(struct jet_ir *ir, const struct jet_turns *turns, LLVMValueRef frame)
{
    LLVMValueRef place = LLVMBuildSelect(ir->builder, jet_build_read(ir, turns->is_again),
                                         jet_build_load(ir, ir->i32, frame, 1), jet_i32(ir, START), "");
    jet_build_store(ir, place, frame, 1);
}

void jet_close_frame(struct jet_ir *ir, const struct jet_turns *turns, LLVMValueRef frame)
{
    LLVMValueRef waits = LLVMBuildIsNotNull(ir->builder, jet_build_load(ir, ir->i32, frame, 1), "");
    LLVMBuildStore(ir->builder, LLVMBuildOr(ir->builder, jet_build_read(ir, turns->some_wait), waits, ""),
                   turns->some_wait);
}

void jet_end_turns(struct jet_ir *ir, const struct jet_turns *turns)
{
    LLVMBasicBlockRef done = jet_new_block(ir, "");
    LLVMBuildStore(ir->builder, jet_constant(ir->i1, 1), turns->is_again);
    LLVMBuildCondBr(ir->builder, jet_build_read(ir, turns->some_wait), turns->start, done);
    LLVMPositionBuilderAtEnd(ir->builder, done);
}
