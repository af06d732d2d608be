#include "compiler/frontend/frontend.h"
#include "compiler/ir/portable.h"
#include "compiler/llvm/linking.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Comdat.h>

static LLVMModuleRef read_input(LLVMContextRef context, struct jet_reader *inputs)
{
    struct jet_blob ir = jet_read_blob(inputs);
    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(ir.data, ir.size, "", false);
    LLVMModuleRef module;
    bool failed = LLVMParseBitcodeInContext2(context, bitcode, &module);
    LLVMDisposeMemoryBuffer(bitcode);
    return failed ? NULL : module;
}

/* An ordinary definition goes before an inline one, and the first inline one before the others. */
static bool is_exported_by_another(const char *name, const LLVMModuleRef *modules, size_t count, size_t own)
{
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef other = i == own ? NULL : LLVMGetNamedFunction(modules[i], name);
        if (other && !LLVMIsDeclaration(other) &&
            (LLVMGetLinkage(other) == LLVMExternalLinkage ||
             (LLVMGetLinkage(other) == LLVMWeakODRLinkage && i < own)))
            return true;
    }
    return false;
}

/* Objects that were compiled with different macros have different bodies for one inline function. */
static void keep_own_inline_functions(const LLVMModuleRef *modules, size_t count, size_t own)
{
    for (LLVMValueRef each = LLVMGetFirstFunction(modules[own]); each; each = LLVMGetNextFunction(each)) {
        if (LLVMGetLinkage(each) != LLVMWeakODRLinkage || jet_symbol_is_kernel(each) ||
            !is_exported_by_another(jet_symbol_name(each), modules, count, own))
            continue;
        LLVMSetComdat(each, NULL);
        LLVMSetLinkage(each, LLVMInternalLinkage);
    }
}

/* Returns how many it could add. */
static size_t add_inputs(LLVMModuleRef module, const LLVMModuleRef *inputs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        keep_own_inline_functions(inputs, count, i);
    struct jet_linker *linker = jet_linker_create(module);
    size_t added = 0;
    while (added < count && jet_linker_add(linker, inputs[added], false))
        added++;
    jet_linker_destroy(linker);
    return added;
}

LLVMModuleRef jet_frontend_link(LLVMContextRef context, struct jet_reader *inputs, struct jet_bytes *log)
{
    struct jet_bytes list = {0};
    bool readable = true;
    while (readable && inputs->left > 0) {
        LLVMModuleRef input = read_input(context, inputs);
        readable = input;
        if (readable)
            jet_bytes_append(&list, &input, sizeof input);
    }
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    size_t count = list.size / sizeof(LLVMModuleRef);
    size_t added = add_inputs(module, (const LLVMModuleRef *)list.data, count);
    bool linked = readable && !list.out_of_memory && added == count;
    jet_bytes_free(&list);
    if (!linked) {
        jet_bytes_printf(log, "note: while linking the input program at index %zu\n", added);
        return NULL;
    }
    return module;
}
