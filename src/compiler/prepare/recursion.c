/*
 * Turn recursion into loops where that is possible. OpenCL C forbids it, but other CPU runtimes take it so.
 *
 * Leaves: other recursion as it is, for the front end to refuse.
 */
#include "compiler/frontend/uses.h"
#include "compiler/prepare/prepare.h"

#include <llvm-c/Transforms/PassBuilder.h>

enum {
    /* Calls that are inlined to make a cycle of several functions one function. */
    MAX_INLINED = 32,
};

/* A function that calls itself, directly or not, and that `root` or else any kernel reaches; or NULL. */
static LLVMValueRef find_recursion(LLVMModuleRef module, LLVMValueRef root)
{
    struct jet_uses *uses = jet_uses_create(module);
    LLVMValueRef found = NULL;
    JET_EACH_FUNCTION (function, module) {
        struct jet_bytes used = {0};
        if (uses && !found && (root ? function == root : jet_symbol_is_kernel(function)))
            found = jet_uses_list(uses, function, &used);
        jet_bytes_free(&used);
    }
    jet_uses_destroy(uses);
    return found;
}

static LLVMValueRef find_indirect_recursion(LLVMValueRef function)
{
    JET_EACH_BLOCK (block, function) {
        JET_EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef callee = jet_callee(instruction);
            if (callee && callee != function && find_recursion(LLVMGetGlobalParent(function), callee))
                return instruction;
        }
    }
    return NULL;
}

static void eliminate_tail_calls(LLVMValueRef function)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPassesOnFunction(function, "sroa,simplifycfg,tailcallelim", NULL, options));
    LLVMDisposePassBuilderOptions(options);
    /* Later passes may hand the callee a variable, which the marker says that it has none of. */
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            if (LLVMIsACallInst(instruction))
                LLVMSetTailCall(instruction, false);
}

void jet_turn_recursion_into_loops(LLVMModuleRef module)
{
    unsigned inlined = 0;
    for (LLVMValueRef function = find_recursion(module, NULL); function;) {
        eliminate_tail_calls(function);
        LLVMValueRef next = find_recursion(module, NULL);
        if (next == function) {
            LLVMValueRef call = find_indirect_recursion(function);
            if (!call || inlined++ == MAX_INLINED || !jet_llvm_inline(call))
                return;
        }
        function = next;
    }
}
