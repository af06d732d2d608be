/*
 * Inline everything into the body, outermost calls first, so that each callee is copied with the branches
 * that constants decide left out. Builtins marked JET_STAGED wait until formats and samplers are known.
 *
 * Leaves: calls to intrinsics, imports, barriers and JET_RARE builtins only; local variables as parameters.
 */
#include "compiler/prepare/prepare.h"

enum {
    /* Deeper than any real program: the front end refuses recursion. */
    MAX_CALL_DEPTH = 10000,
};

static bool is_due(LLVMValueRef callee, bool staged_too)
{
    if (!callee || LLVMIsDeclaration(callee))
        return false;
    if (!jet_has_attribute(callee, LLVMAttributeFunctionIndex, "noinline"))
        return true;
    return staged_too && !jet_has_attribute(callee, LLVMAttributeFunctionIndex, "cold");
}

/* False if there was nothing to inline. */
static bool inline_one_level(struct jet_kernel *kernel, bool staged_too)
{
    struct jet_values calls = {0};
    JET_EACH_BLOCK (block, kernel->body)
        JET_EACH_INSTRUCTION (instruction, block)
            if (is_due(jet_callee(instruction), staged_too))
                jet_values_add(kernel->ir, &calls, instruction);

    /* Last first, since inlining moves the rest of the block. */
    for (size_t i = calls.count; i-- > 0;)
        if (!jet_llvm_inline(calls.items[i]))
            jet_ir_fail(kernel->ir, "cannot inline", calls.items[i]);
    return calls.count > 0 && kernel->ir->failure.size == 0;
}

static bool has_staged_calls(LLVMValueRef body)
{
    JET_EACH_BLOCK (block, body)
        JET_EACH_INSTRUCTION (instruction, block)
            if (is_due(jet_callee(instruction), true))
                return true;
    return false;
}

static void pass_local_variables(struct jet_kernel *kernel)
{
    unsigned first = JET_FIRST_ARGUMENT + kernel->asked.info->arg_count;
    for (unsigned i = 0; i < kernel->local_variables.count; i++) {
        LLVMValueRef variable = kernel->local_variables.items[i];
        jet_llvm_expand_constant_users(variable);
        struct jet_values users = jet_users(kernel->ir, variable);
        JET_EACH_VALUE (user, users) {
            if (!LLVMIsAInstruction(user) ||
                LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)) != kernel->body)
                continue;
            for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(user); k++)
                if (LLVMGetOperand(user, k) == variable)
                    LLVMSetOperand(user, k, LLVMGetParam(kernel->body, first + i));
        }
    }
}

void jet_flatten_body(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    for (unsigned depth = 0; ir->failure.size == 0; depth++) {
        if (depth == MAX_CALL_DEPTH)
            jet_ir_fail(ir, "calls are nested deeper than the limit of 10000", NULL);
        if (inline_one_level(kernel, false))
            continue;
        pass_local_variables(kernel);
        jet_llvm_infer_address_spaces(kernel->body, JET_PORTABLE_GENERIC);
        jet_promote_variables(kernel);
        jet_lower_handles(kernel);
        if (!has_staged_calls(kernel->body))
            break;
        jet_run_passes(ir, kernel->body, "early-cse,simplifycfg");
        inline_one_level(kernel, true);
    }
    jet_run_passes(ir, kernel->body, "early-cse,simplifycfg");
    jet_llvm_infer_address_spaces(kernel->body, JET_PORTABLE_GENERIC);
    jet_run_module_passes(ir, "globaldce");
    for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module); global; global = LLVMGetNextGlobal(global))
        if (jet_space_of(global) == JET_PORTABLE_LOCAL)
            jet_ir_fail(ir, "the address of a local variable is part of a constant", global);
}
