/* The builtin library, as jetcl-compile carries it. */
#pragma once

#include "support/bytes.h"

#include <llvm-c/Types.h>

/*
 * Gives a definition with internal linkage to each declaration that the library defines, and to all that
 * those need. The program's own definitions stay, whatever their names. On failure the log says why.
 */
bool jet_builtins_link(LLVMModuleRef module, struct jet_bytes *log);

bool jet_builtins_define(const char *symbol);

/* Steps through the library's symbols that begin with `length` bytes of `prefix`. NULL starts and ends that.
 */
const char *jet_builtins_next(const char *prefix, size_t length, const char *previous);
/* Of a function that the library defines. NULL for anything else. */
LLVMTypeRef jet_builtins_type(LLVMContextRef context, const char *symbol);
