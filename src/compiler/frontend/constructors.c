/*
 * Gather the constructors of program-scope objects into one kernel, which the library runs after a build.
 *
 * Clang and the translator both make each a kernel, and list it in llvm.global_ctors with a priority.
 */
#include "compiler/frontend/frontend.h"
#include "compiler/ir/ir.h"

#include <stdlib.h>

struct constructor {
    uint64_t priority;
    unsigned place;
    LLVMValueRef function;
};

static int compare_constructors(const void *a, const void *b)
{
    const struct constructor *left = a;
    const struct constructor *right = b;
    if (left->priority != right->priority)
        return left->priority < right->priority ? -1 : 1;
    return (left->place > right->place) - (left->place < right->place);
}

void jet_frontend_make_plain_function(LLVMValueRef function)
{
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (jet_callee(LLVMGetUser(use)) == function)
            LLVMSetInstructionCallConv(LLVMGetUser(use), LLVMSPIRFUNCCallConv);
}

/* Erases the list, and appends a struct constructor for each of its functions. */
static void take_list(LLVMModuleRef module, const char *name, struct jet_bytes *constructors)
{
    LLVMValueRef list = LLVMGetNamedGlobal(module, name);
    if (!list || LLVMIsDeclaration(list))
        return;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(LLVMGetInitializer(list)); i++) {
        LLVMValueRef entry = LLVMGetOperand(LLVMGetInitializer(list), i);
        LLVMValueRef function = LLVMGetAggregateElement(entry, 1);
        if (!LLVMIsAFunction(function) || LLVMCountParams(function) > 0)
            continue;
        jet_frontend_make_plain_function(function);
        struct constructor found = {LLVMConstIntGetZExtValue(LLVMGetAggregateElement(entry, 0)), i, function};
        jet_bytes_append(constructors, &found, sizeof found);
    }
    if (constructors->out_of_memory)
        abort();
    LLVMDeleteGlobal(list);
}

static void add_kernel(LLVMModuleRef module, const struct constructor *constructors, size_t count)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef kernel = LLVMAddFunction(module, JET_CONSTRUCTOR,
                                          LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, kernel, ""));
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef function = constructors[i].function;
        LLVMSetInstructionCallConv(
            LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, NULL, 0, ""),
            LLVMSPIRFUNCCallConv);
    }
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
}

void jet_frontend_gather_constructors(LLVMModuleRef module, struct jet_bytes *log)
{
    struct jet_bytes list = {0};
    take_list(module, "llvm.global_dtors", &list);
    if (list.size > 0)
        jet_bytes_printf(log, "warning: the destructors of program-scope objects will not run\n");
    jet_bytes_free(&list);

    take_list(module, "llvm.global_ctors", &list);
    size_t count = list.size / sizeof(struct constructor);
    if (count > 0) {
        qsort(list.data, count, sizeof(struct constructor), compare_constructors);
        add_kernel(module, (const struct constructor *)list.data, count);
    }
    jet_bytes_free(&list);
}
