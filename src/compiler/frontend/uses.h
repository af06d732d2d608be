/* Which functions and variables a kernel uses, itself or through the functions it calls. */
#pragma once

#include "support/bytes.h"

#include <llvm-c/Types.h>

struct jet_uses;

struct jet_uses *jet_uses_create(LLVMModuleRef module);
void jet_uses_destroy(struct jet_uses *uses);

/*
 * Appends `kernel` and each symbol that it uses to `symbols`, once each, as LLVMValueRef. If that finds a
 * function that recurses, it stops and returns the function.
 */
LLVMValueRef jet_uses_list(struct jet_uses *uses, LLVMValueRef kernel, struct jet_bytes *symbols);
