/* The steps of jet_spirv_compile, in order, after those of rewrite.h. */
#pragma once

#include "compiler/spirv/rewrite.h"
#include "compiler/spirv/spirv.h"

LLVMModuleRef jet_spirv_translate(LLVMContextRef context, const struct jet_spirv_job *job,
                                  const struct jet_bytes *words, struct jet_bytes *log);

/* Surveys, rewrites and translates: if need be without debug information, or without some functions. */
LLVMModuleRef jet_spirv_translate_most(LLVMContextRef context, const struct jet_spirv_job *job,
                                       struct jet_bytes *log);

/* Replaces the calls of stand-ins, and the instructions that OpenCL C has builtins for. */
void jet_spirv_lower_operations(LLVMModuleRef module);

/* Gives each call of a builtin the name and types that the library has. */
void jet_spirv_bind_builtins(LLVMModuleRef module, struct jet_blob spirv);

/* Does to floating-point arithmetic what Clang would have done with these options. */
void jet_spirv_relax_arithmetic(LLVMModuleRef module, const struct jet_spirv_job *job);

/* Gives JET_NOTE_HOST_ACCESS to the variables that had such a decoration. */
void jet_spirv_note_host_access(LLVMModuleRef module);

/* Whether SPIRV-Tools finds no fault. If it does, the log gets a note of the first. */
bool jet_spirv_is_valid(struct jet_blob spirv, struct jet_bytes *log);
