/*
 * Let a kernel be stopped from outside, with no signal. A function that may take long compares a clock in
 * memory with its launch's deadline: on entry, at the head of each loop, and after each call of the module's
 * own functions. When the time is up it returns, and so does each of its callers.
 *
 * Needs:  to run after every optimisation, so that the code is otherwise what it would have been.
 * Leaves: no cycle without a poll, also where the flow is irreducible.
 */
#include "abi/deadline.h"
#include "compiler/lower/lower.h"

struct search {
    struct jet_ir *ir;
    struct jet_map seen;
    struct jet_map done;
    struct jet_map is_head;
    struct jet_values places; /* the instructions before which to poll */
};

/* Every cycle has an edge back to a block that the search is still in. */
static void find_loop_heads(struct search *search, LLVMBasicBlockRef block)
{
    if (jet_map_get(&search->seen, block)) {
        if (jet_map_get(&search->done, block) || jet_map_get(&search->is_head, block))
            return;
        jet_map_put(search->ir, &search->is_head, block, block);
        LLVMValueRef first = LLVMGetFirstInstruction(block);
        while (LLVMIsAPHINode(first))
            first = LLVMGetNextInstruction(first);
        jet_values_add(search->ir, &search->places, first);
        return;
    }
    jet_map_put(search->ir, &search->seen, block, block);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        find_loop_heads(search, LLVMGetSuccessor(terminator, i));
    jet_map_put(search->ir, &search->done, block, block);
}

static void find_calls(struct search *search, LLVMValueRef function)
{
    unsigned no_return = LLVMGetEnumAttributeKindForName("noreturn", sizeof "noreturn" - 1);
    struct jet_values instructions = jet_instructions(search->ir, function);
    JET_EACH_VALUE (instruction, instructions) {
        LLVMValueRef callee = jet_callee(instruction);
        if (!callee || LLVMIsDeclaration(callee))
            continue;
        LLVMRemoveCallSiteEnumAttribute(instruction, LLVMAttributeFunctionIndex, no_return);
        jet_values_add(search->ir, &search->places, LLVMGetNextInstruction(instruction));
    }
}

static LLVMValueRef build_deadline(struct jet_ir *ir)
{
    LLVMValueRef getter = LLVMGetNamedFunction(ir->module, JET_DEADLINE_SYMBOL);
    if (!getter) {
        LLVMTypeRef result =
            LLVMStructTypeInContext(ir->context, (LLVMTypeRef[]){ir->pointer, ir->i64}, 2, false);
        getter = LLVMAddFunction(ir->module, JET_DEADLINE_SYMBOL, LLVMFunctionType(result, NULL, 0, false));
        jet_add_attribute(ir, getter, LLVMAttributeFunctionIndex, "nounwind");
    }
    return jet_build_call(ir, getter, NULL);
}

static void build_poll(struct jet_ir *ir, LLVMValueRef deadline, LLVMBasicBlockRef stop,
                       LLVMBasicBlockRef next)
{
    LLVMValueRef now = jet_build_load(ir, ir->i64, LLVMBuildExtractValue(ir->builder, deadline, 0, ""), 8);
    LLVMSetVolatile(now, true);
    LLVMValueRef is_late =
        LLVMBuildICmp(ir->builder, LLVMIntUGT, now, LLVMBuildExtractValue(ir->builder, deadline, 1, ""), "");
    LLVMValueRef weights[] = {
        LLVMMDStringInContext(ir->context, "branch_weights", sizeof "branch_weights" - 1), jet_i32(ir, 1),
        jet_i32(ir, INT32_MAX)};
    LLVMSetMetadata(LLVMBuildCondBr(ir->builder, is_late, stop, next),
                    LLVMGetMDKindIDInContext(ir->context, "prof", sizeof "prof" - 1),
                    LLVMMDNodeInContext(ir->context, weights, 3));
}

void jet_poll_deadline(struct jet_ir *ir, LLVMValueRef function)
{
    struct search search = {.ir = ir};
    find_loop_heads(&search, LLVMGetEntryBasicBlock(function));
    find_calls(&search, function);
    if (search.places.count == 0)
        return;
    jet_remove_attribute(function, LLVMAttributeFunctionIndex, "noreturn");

    LLVMBasicBlockRef stop = LLVMAppendBasicBlockInContext(ir->context, function, "late");
    LLVMPositionBuilderAtEnd(ir->builder, stop);
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    if (result == ir->nothing)
        LLVMBuildRetVoid(ir->builder);
    else
        LLVMBuildRet(ir->builder, LLVMGetPoison(result));

    LLVMBasicBlockRef start = jet_open_entry(ir, function);
    LLVMValueRef deadline = build_deadline(ir);
    build_poll(ir, deadline, stop, start);
    /* Last first, so that no instruction moves twice. */
    for (size_t i = search.places.count; i-- > 0;)
        build_poll(ir, deadline, stop, jet_open_gap(ir, search.places.items[i]));
}
