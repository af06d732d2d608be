/*
 * Inline into the body and each kept function all that is not kept, outermost calls first, so that each
 * callee is copied with the branches that constants decide left out. Builtins marked JET_STAGED wait until
 * formats and samplers are known. Many calls to one of them with the same constants share one copy.
 *
 * Leaves: calls to intrinsics, imports, barriers, kept functions and JET_RARE builtins only; local variables
 * as parameters.
 */
#include "compiler/ir/kept.h"
#include "compiler/prepare/prepare.h"

enum {
    /* Deeper than any real program: the front end refuses recursion. */
    MAX_CALL_DEPTH = 10000,
    /* Fewer calls than this to a staged builtin are not worth a look, in optimised code. */
    LEAST_SHARED_CALLS = 5,
};

static bool is_due(LLVMValueRef callee, bool staged_too)
{
    if (!callee || LLVMIsDeclaration(callee) || jet_is_kept(callee))
        return false;
    if (!jet_has_attribute(callee, LLVMAttributeFunctionIndex, "noinline"))
        return true;
    return staged_too && !jet_has_attribute(callee, LLVMAttributeFunctionIndex, "cold");
}

static struct jet_values find_due_calls(struct jet_ir *ir, LLVMValueRef function, bool staged_too)
{
    struct jet_values calls = {0};
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            if (is_due(jet_callee(instruction), staged_too))
                jet_values_add(ir, &calls, instruction);
    return calls;
}

/* False if there was nothing to inline. */
static bool inline_one_level(struct jet_ir *ir, LLVMValueRef function, bool staged_too)
{
    struct jet_values calls = find_due_calls(ir, function, staged_too);
    /* Last first, since inlining moves the rest of the block. */
    for (size_t i = calls.count; i-- > 0;)
        if (!jet_llvm_inline(calls.items[i]))
            jet_ir_fail(ir, "cannot inline", calls.items[i]);
    return calls.count > 0 && ir->failure.size == 0;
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

static bool has_same_constants(LLVMValueRef a, LLVMValueRef b)
{
    if (jet_callee(a) != jet_callee(b))
        return false;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(a); i++) {
        LLVMValueRef left = LLVMGetOperand(a, i);
        LLVMValueRef right = LLVMGetOperand(b, i);
        if (left != right && (LLVMIsAConstantInt(left) || LLVMIsAConstantInt(right)))
            return false;
    }
    return true;
}

static void flatten(struct jet_kernel *kernel, LLVMValueRef function);

static LLVMValueRef specialize_callee(struct jet_kernel *kernel, LLVMValueRef call)
{
    LLVMValueRef copy = jet_llvm_specialize(jet_callee(call), NULL, NULL);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (LLVMIsAConstantInt(LLVMGetOperand(call, i)))
            LLVMReplaceAllUsesWith(LLVMGetParam(copy, i), LLVMGetOperand(call, i));
    jet_run_passes(kernel->ir, copy, "instsimplify,simplifycfg");
    flatten(kernel, copy);
    return copy;
}

static void share_staged_calls(struct jet_kernel *kernel, LLVMValueRef function)
{
    struct jet_values calls = find_due_calls(kernel->ir, function, true);
    for (size_t i = 0; i < calls.count; i++) {
        struct jet_values alike = {0};
        LLVMValueRef first = calls.items[i];
        for (size_t k = i; first && k < calls.count; k++) {
            if (calls.items[k] && has_same_constants(first, calls.items[k])) {
                jet_values_add(kernel->ir, &alike, calls.items[k]);
                calls.items[k] = NULL;
            }
        }
        if (alike.count < (kernel->optimize ? LEAST_SHARED_CALLS : 2))
            continue;
        LLVMValueRef shared = specialize_callee(kernel, first);
        if (jet_is_worth_keeping(kernel, shared, (double)jet_count_instructions(shared), (double)alike.count))
            jet_add_attribute(kernel->ir, shared, LLVMAttributeFunctionIndex, JET_ATTRIBUTE_KEPT);
        JET_EACH_VALUE (call, alike)
            LLVMSetOperand(call, LLVMGetNumArgOperands(call), shared);
    }
}

static void flatten(struct jet_kernel *kernel, LLVMValueRef function)
{
    struct jet_ir *ir = kernel->ir;
    for (unsigned depth = 0; ir->failure.size == 0; depth++) {
        if (depth == MAX_CALL_DEPTH)
            jet_ir_fail(ir, "calls are nested deeper than the limit of 10000", NULL);
        if (inline_one_level(ir, function, false))
            continue;
        if (function == kernel->body)
            pass_local_variables(kernel);
        jet_llvm_infer_address_spaces(function, JET_PORTABLE_GENERIC);
        jet_promote_variables(kernel, function);
        jet_lower_handles(kernel);
        if (find_due_calls(ir, function, true).count == 0)
            break;
        jet_run_passes(ir, function, "early-cse,simplifycfg");
        share_staged_calls(kernel, function);
        inline_one_level(ir, function, true);
    }
    jet_run_passes(ir, function, "early-cse,simplifycfg");
    jet_llvm_infer_address_spaces(function, JET_PORTABLE_GENERIC);
}

void jet_flatten_body(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_values functions = {0};
    JET_EACH_FUNCTION (function, ir->module)
        if (function == kernel->body || jet_is_kept(function))
            jet_values_add(ir, &functions, function);
    JET_EACH_VALUE (function, functions)
        flatten(kernel, function);
    jet_run_module_passes(ir, "globaldce");
    for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module); global; global = LLVMGetNextGlobal(global))
        if (jet_space_of(global) == JET_PORTABLE_LOCAL)
            jet_ir_fail(ir, "the address of a local variable is part of a constant", global);
}
