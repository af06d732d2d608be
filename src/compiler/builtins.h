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
