#include "compiler/ir/portable.h"

#include "compiler/llvm/linking.h"

#include <llvm-c/BitWriter.h>
#include <stdlib.h>
#include <string.h>

void jet_erase_opaque_types(LLVMModuleRef module)
{
    jet_replace_target_types(module,
                             LLVMPointerTypeInContext(LLVMGetModuleContext(module), JET_PORTABLE_GLOBAL));
}

LLVMValueRef jet_first_symbol(LLVMModuleRef module)
{
    LLVMValueRef variable = LLVMGetFirstGlobal(module);
    return variable ? variable : LLVMGetFirstFunction(module);
}

LLVMValueRef jet_next_symbol(LLVMValueRef symbol)
{
    if (LLVMIsAFunction(symbol))
        return LLVMGetNextFunction(symbol);
    LLVMValueRef variable = LLVMGetNextGlobal(symbol);
    return variable ? variable : LLVMGetFirstFunction(LLVMGetGlobalParent(symbol));
}

const char *jet_symbol_name(LLVMValueRef symbol)
{
    size_t length;
    return LLVMGetValueName2(symbol, &length);
}

bool jet_symbol_is_kernel(LLVMValueRef symbol)
{
    return LLVMIsAFunction(symbol) && !LLVMIsDeclaration(symbol) &&
           LLVMGetFunctionCallConv(symbol) == LLVMSPIRKERNELCallConv;
}

const char *jet_attribute_text(LLVMValueRef function, const char *name)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
    unsigned length = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return attribute && length == 0 ? "" : value;
}

void jet_append_source_name(LLVMValueRef symbol, struct jet_bytes *text)
{
    /* Clang puts a kernel's body, which other kernels may call, in a function of its own. */
    static const char body_prefix[] = "__clang_ocl_kern_imp_";
    const char *name = jet_symbol_name(symbol);
    if (strncmp(name, body_prefix, strlen(body_prefix)) == 0)
        name += strlen(body_prefix);
    char *demangled = jet_demangle(name);
    jet_bytes_printf(text, "%s", demangled ? demangled : name);
    free(demangled);
}

void jet_append_bitcode(LLVMModuleRef module, struct jet_bytes *bytes)
{
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
    jet_bytes_append(bytes, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
}

static void log_error(LLVMDiagnosticInfoRef diagnostic, void *log)
{
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *description = LLVMGetDiagInfoDescription(diagnostic);
    jet_bytes_printf(log, "error: %s\n", description);
    LLVMDisposeMessage(description);
}

void jet_log_llvm_errors(LLVMContextRef context, struct jet_bytes *log)
{
    LLVMContextSetDiagnosticHandler(context, log_error, log);
}
