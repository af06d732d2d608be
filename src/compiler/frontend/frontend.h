/* From OpenCL C to portable IR, and from portable IR to a program binary. On failure the log says why. */
#pragma once

#include "compiler/llvm/clang.h"
#include "formats/module.h"
#include "formats/options.h"
#include "formats/wire.h"

/* Finds a file that the source includes. */
typedef bool jet_include_reader(const char *path, struct jet_clang_file *file);

LLVMModuleRef jet_frontend_compile(LLVMContextRef context, struct jet_blob source,
                                   const struct jet_options *options, jet_include_reader *read_include,
                                   struct jet_bytes *log);

/* Gives a function the attributes that stand for these jet_option_flags. */
void jet_frontend_record_options(LLVMValueRef function, unsigned flags);
void jet_frontend_add_attribute(LLVMValueRef function, const char *name);
/* Of a kernel, which is then only called. */
void jet_frontend_make_plain_function(LLVMValueRef function);

/* blocks.c. The first is for each compiled module, and the second for an executable. */
void jet_frontend_outline_blocks(LLVMModuleRef module, unsigned option_flags, bool is_from_clang);
void jet_frontend_number_blocks(LLVMModuleRef module);
bool jet_frontend_uses_device_queues(LLVMValueRef builtin);

/* `inputs` holds a blob of bitcode for each module. LLVM's own errors go to the context's handler. */
LLVMModuleRef jet_frontend_link(LLVMContextRef context, struct jet_reader *inputs, struct jet_bytes *log);

/* For an executable: adds the kernel JET_CONSTRUCTOR, if there are objects to construct. */
void jet_frontend_gather_constructors(LLVMModuleRef module, struct jet_bytes *log);

/* Empties the kernels from SPIR-V that cannot run, and gives them JET_ATTRIBUTE_SET_ASIDE, unless all are so.
 */
void jet_frontend_set_aside(LLVMModuleRef module, struct jet_bytes *log);

/* Appends an error for each thing that the kernel needs and the device lacks. `symbols` are all that it uses.
 */
void jet_frontend_report_lacks(LLVMValueRef kernel, const LLVMValueRef *symbols, size_t count,
                               struct jet_bytes *errors);

/* Appends nothing unless the name is mangled. */
void jet_frontend_append_display_name(const char *symbol, struct jet_bytes *text);

/* Whether the device has all that the kernels need. What it lacks is taken out of code that cannot run. */
bool jet_frontend_check_runnable(LLVMModuleRef module, struct jet_bytes *log);

/* Describes an executable's kernels, which fails if one of them recurses. */
bool jet_frontend_write_binary(LLVMModuleRef module, cl_program_binary_type type, struct jet_bytes *binary,
                               struct jet_bytes *log);
