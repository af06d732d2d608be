/*
 * Add what the device reads from the object file: see abi/kernel.h.
 *
 * Needs: to come last, when the traits are complete.
 */
#include "abi/source_file.h"
#include "compiler/debug/debug.h"
#include "compiler/lower/lower.h"

static void export_bytes(struct jet_ir *ir, const char *name, const void *data, size_t size)
{
    LLVMValueRef bytes = LLVMConstStringInContext2(ir->context, data, size, true);
    LLVMValueRef global = LLVMAddGlobal(ir->module, LLVMTypeOf(bytes), name);
    LLVMSetInitializer(global, bytes);
    LLVMSetGlobalConstant(global, true);
    LLVMSetAlignment(global, _Alignof(max_align_t));
}

void jet_export_traits(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    export_bytes(ir, JET_TRAITS_SYMBOL, &kernel->traits, sizeof kernel->traits);
    export_bytes(ir, JET_ARGUMENT_EVENTS_SYMBOL, kernel->found.argument_events,
                 (kernel->asked.info->arg_count + 1) * sizeof(jet_events));
    if (kernel->debug.scope) {
        jet_finish_debugging(kernel);
        export_bytes(ir, JET_SOURCES_SYMBOL, kernel->debug.sources, kernel->debug.sources_size);
    }
}
