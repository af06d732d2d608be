/* From portable IR to an object file. */
#pragma once

#include "compiler/kernel/kernel.h"

/* Each takes in the kept functions too. */
enum jet_scope {
    JET_SCOPE_BODY,
    JET_SCOPE_DRIVERS,
    JET_SCOPE_ALL,
};

/* It has `on_kernel`, or else needs to know nothing of the kernel and runs on each function of its scope. */
struct jet_pass {
    const char *step;
    const char *name;
    void (*on_kernel)(struct jet_kernel *kernel);
    void (*on_function)(struct jet_ir *ir, LLVMValueRef function);
    enum jet_scope scope;
    bool (*runs_if)(const struct jet_kernel *kernel); /* NULL for always */
};

/* In order, and then one without a name. */
extern const struct jet_pass jet_passes[];

/* The pass of that name, the last of the step of that name, or NULL. */
const struct jet_pass *jet_find_pass(const char *name);
/* False if the compilation has failed. */
bool jet_run_kernel_passes(struct jet_kernel *kernel, const struct jet_pass *first,
                           const struct jet_pass *last);

/* orders.c */
bool jet_wants_optimization(LLVMModuleRef module, const char *kernel_name);
bool jet_generate_code(const struct jet_kernel *kernel, LLVMCodeGenFileType type, struct jet_bytes *output);
