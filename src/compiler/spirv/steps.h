/* The steps of jet_spirv_compile, in order. */
#pragma once

#include "compiler/spirv/spirv.h"

/* The name of a function that stands in for an instruction. Its opcode follows, in decimal. */
#define JET_STAND_IN_PREFIX "jet.spirv."

/* Appends a module that means the same, in terms that every translator gets right. */
bool jet_spirv_rewrite(struct jet_blob spirv, struct jet_bytes *rewritten, struct jet_bytes *log);

LLVMModuleRef jet_spirv_translate(LLVMContextRef context, const struct jet_spirv_job *job,
                                  const struct jet_bytes *words, struct jet_bytes *log);

/* Replaces the calls of stand-ins, and the instructions that OpenCL C has builtins for. */
void jet_spirv_lower_operations(LLVMModuleRef module);

/* Gives each call of a builtin the name and types that the library has. */
void jet_spirv_bind_builtins(LLVMModuleRef module, struct jet_blob spirv);

/* Does to floating-point arithmetic what Clang would have done with these options. */
void jet_spirv_relax_arithmetic(LLVMModuleRef module, const struct jet_spirv_job *job);
