#include "compiler/bridge/linking.h"
#include "compiler/builtins.h"
#include "compiler/frontend/frontend.h"
#include "compiler/portable.h"
#include "compiler/spirv/spirv.h"
#include "support/arith.h"

#include <llvm-c/BitReader.h>
#include <string.h>

/* Passes replace the calls to these. */
static const char *const lowered_functions[] = {"printf", "__translate_sampler_initializer"};

static LLVMModuleRef read_input(LLVMContextRef context, struct jet_reader *inputs)
{
    struct jet_blob ir = jet_read_blob(inputs);
    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(ir.data, ir.size, "", false);
    LLVMModuleRef module;
    bool failed = LLVMParseBitcodeInContext2(context, bitcode, &module);
    LLVMDisposeMemoryBuffer(bitcode);
    return failed ? NULL : module;
}

LLVMModuleRef jet_frontend_link(LLVMContextRef context, struct jet_reader *inputs, struct jet_bytes *log)
{
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    struct jet_linker *linker = jet_linker_create(module);
    bool linked = true;
    for (size_t index = 0; linked && inputs->left > 0; index++) {
        LLVMModuleRef input = read_input(context, inputs);
        linked = input && jet_linker_add(linker, input, false);
        if (!linked)
            jet_bytes_printf(log, "note: while linking the input program at index %zu\n", index);
    }
    jet_linker_destroy(linker);
    if (linked)
        jet_spirv_mend_linked_calls(module);
    return linked ? module : NULL;
}

static bool is_provided(LLVMValueRef symbol)
{
    const char *name = jet_symbol_name(symbol);
    for (size_t i = 0; i < JET_COUNT(lowered_functions); i++) {
        if (strcmp(name, lowered_functions[i]) == 0)
            return true;
    }
    return LLVMGetIntrinsicID(symbol) || jet_builtins_define(name);
}

bool jet_frontend_check_definitions(LLVMModuleRef module, struct jet_bytes *log)
{
    bool complete = true;
    for (LLVMValueRef symbol = jet_first_symbol(module); symbol; symbol = jet_next_symbol(symbol)) {
        if (!LLVMIsDeclaration(symbol) || !LLVMGetFirstUse(symbol) || is_provided(symbol))
            continue;
        jet_bytes_printf(log, "error: undefined %s '", LLVMIsAFunction(symbol) ? "function" : "variable");
        jet_append_source_name(symbol, log);
        jet_bytes_printf(log, "'\n");
        complete = false;
    }
    return complete;
}
