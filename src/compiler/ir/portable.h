/* What portable IR looks like, and the few helpers that all who handle it need. */
#pragma once

#include "support/bytes.h"

#include <llvm-c/Core.h>

enum jet_portable_space {
    JET_PORTABLE_PRIVATE,
    JET_PORTABLE_GLOBAL,
    JET_PORTABLE_CONSTANT,
    JET_PORTABLE_LOCAL,
};

/* Function attributes that record build options. */
#define JET_ATTRIBUTE_OPT_DISABLE "jet-opt-disable"
#define JET_ATTRIBUTE_DEBUG "jet-debug"
#define JET_ATTRIBUTE_FLUSH_DENORMALS "jet-may-flush-denormals"
#define JET_ATTRIBUTE_HIDES_ARG_INFO "jet-hides-arg-info"
/* Attributes of kernels. The value of the second says why it cannot run. */
#define JET_ATTRIBUTE_FROM_SPIRV "jet-from-spirv"
#define JET_ATTRIBUTE_SET_ASIDE "jet-set-aside"
/* Metadata of a variable: its name for the host, and an enum jet_host_access. */
#define JET_NOTE_HOST_ACCESS "jet.host_access"

/* Makes images, samplers and events pointers to global memory. */
void jet_erase_opaque_types(LLVMModuleRef module);

/* The module's variables and then its functions. Both give NULL at the end. */
LLVMValueRef jet_first_symbol(LLVMModuleRef module);
LLVMValueRef jet_next_symbol(LLVMValueRef symbol);
const char *jet_symbol_name(LLVMValueRef symbol);
bool jet_symbol_is_kernel(LLVMValueRef symbol);
/* The value of one of our own attributes of a function. NULL if it lacks the attribute. */
const char *jet_attribute_text(LLVMValueRef function, const char *name);
/* The name as the programmer would write it. */
void jet_append_source_name(LLVMValueRef symbol, struct jet_bytes *text);

void jet_append_bitcode(LLVMModuleRef module, struct jet_bytes *bytes);

/* LLVM's errors in this context go to `log`, rather than end the process. */
void jet_log_llvm_errors(LLVMContextRef context, struct jet_bytes *log);
