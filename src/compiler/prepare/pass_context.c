/*
 * Give each kept function the body's fixed parameters, so that it can ask for ids and find its private memory
 * as the body does. Those that it has no use for are dropped in the end.
 *
 * Needs:  flat functions.
 * Leaves: `kept` in the kernel, callees first, each with its summary.
 */
#include "compiler/analysis/objects.h"
#include "compiler/ir/kept.h"
#include "compiler/prepare/prepare.h"
#include "support/arith.h"

#include <llvm-c/DebugInfo.h>

enum {
    /* A call is as good as endless from here on, and sums stay far from overflow. */
    MAX_SUMMED_SIZE = 1 << 20,
};

static void copy_parameter_attributes(struct jet_ir *ir, LLVMValueRef from, LLVMValueRef to, unsigned place)
{
    unsigned count = LLVMGetAttributeCountAtIndex(from, place);
    LLVMAttributeRef *attributes = JET_NEW(ir, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(from, place, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(to, place, attributes[i]);
}

static void redirect_call(struct jet_ir *ir, LLVMValueRef call, LLVMValueRef callee)
{
    LLVMValueRef *arguments = JET_NEW(ir, LLVMValueRef, LLVMCountParams(callee));
    for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
        if (i >= JET_FIRST_ARGUMENT)
            arguments[i] = LLVMGetOperand(call, i - JET_FIRST_ARGUMENT);
        else if (i == JET_REGION || i == JET_STATE_IN || i == JET_STATE_OUT)
            arguments[i] = LLVMConstNull(LLVMTypeOf(LLVMGetParam(callee, i)));
        else
            arguments[i] = LLVMGetParam(jet_function_of(call), i);
    }
    LLVMPositionBuilderBefore(ir->builder, call);
    jet_replace(call, jet_build_call(ir, callee, arguments));
}

/* Says of a parameter what holds for its argument in every call. */
static void describe_pointer(struct jet_ir *ir, LLVMValueRef function, unsigned index)
{
    bool is_small = true;
    bool is_image = true;
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef argument = LLVMGetOperand(LLVMGetUser(use), index);
        is_small &= jet_find_small_object(ir, argument) != NULL;
        is_image &= jet_parameter_has(jet_find_object(argument), JET_ATTRIBUTE_IMAGE);
    }
    if (is_small)
        jet_add_attribute(ir, function, index + 1, JET_ATTRIBUTE_SMALL);
    if (is_image) {
        jet_add_attribute(ir, function, index + 1, JET_ATTRIBUTE_IMAGE);
        jet_add_attribute(ir, function, index + 1, JET_ATTRIBUTE_FIXED);
    }
}

/* Its callers must have their context already. */
static LLVMValueRef add_context(const struct jet_kernel *kernel, LLVMValueRef old)
{
    struct jet_ir *ir = kernel->ir;
    unsigned count = JET_FIRST_ARGUMENT + LLVMCountParams(old);
    LLVMTypeRef *types = JET_NEW(ir, LLVMTypeRef, count);
    for (unsigned i = 0; i < JET_FIRST_ARGUMENT; i++)
        types[i] = LLVMTypeOf(LLVMGetParam(kernel->body, i));
    LLVMGetParamTypes(LLVMGlobalGetValueType(old), types + JET_FIRST_ARGUMENT);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(old));
    LLVMValueRef function =
        LLVMAddFunction(ir->module, "kept", LLVMFunctionType(result, types, count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMSetSubprogram(function, LLVMGetSubprogram(old));
    static const char *const attributes[] = {JET_ATTRIBUTE_KEPT, "nounwind", "no-builtins"};
    for (size_t i = 0; i < JET_COUNT(attributes); i++)
        jet_add_attribute(ir, function, LLVMAttributeFunctionIndex, attributes[i]);

    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(old));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(function, block);
    }
    struct jet_values calls = jet_users(ir, old);
    JET_EACH_VALUE (call, calls)
        redirect_call(ir, call, function);
    for (unsigned i = 0; i < count; i++) {
        if (i < JET_FIRST_ARGUMENT) {
            copy_parameter_attributes(ir, kernel->body, function, i + 1);
            continue;
        }
        LLVMReplaceAllUsesWith(LLVMGetParam(old, i - JET_FIRST_ARGUMENT), LLVMGetParam(function, i));
        if (LLVMGetTypeKind(types[i]) == LLVMPointerTypeKind)
            describe_pointer(ir, function, i);
    }
    LLVMDeleteFunction(old);
    return function;
}

static void list_callees_first(struct jet_kernel *kernel, LLVMValueRef caller, struct jet_map *seen)
{
    JET_EACH_BLOCK (block, caller) {
        JET_EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef callee = jet_callee(instruction);
            if (!jet_is_kept(callee) || jet_map_get(seen, callee))
                continue;
            jet_map_put(kernel->ir, seen, callee, callee);
            list_callees_first(kernel, callee, seen);
            jet_values_add(kernel->ir, &kernel->kept, callee);
        }
    }
}

static void summarize(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_call_summary summary = {.events = jet_function_events(function, NULL)};
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            summary.size +=
                jet_is_kept(jet_callee(instruction)) ? jet_call_summary(jet_callee(instruction)).size : 1;
    summary.size = jet_min(summary.size, MAX_SUMMED_SIZE);
    jet_set_call_summary(ir, function, summary);
}

void jet_pass_context(struct jet_kernel *kernel)
{
    list_callees_first(kernel, kernel->body, &(struct jet_map){0});
    for (size_t i = kernel->kept.count; i-- > 0;)
        kernel->kept.items[i] = add_context(kernel, kernel->kept.items[i]);
    JET_EACH_VALUE (function, kernel->kept)
        summarize(kernel->ir, function);
}
