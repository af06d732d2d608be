#pragma once

#include <llvm-c/Types.h>

void jet_lower_printf(LLVMModuleRef module);
