/* The `__jet_sleef_` functions of builtins/primitives.h. */
#pragma once

#include "compiler/backend/ir.h"

bool jet_is_sleef_function(LLVMValueRef function);
/* The same function for another scalar or vector type. */
LLVMValueRef jet_declare_sleef_for(struct jet_ir *ir, LLVMValueRef function, LLVMTypeRef type);
void jet_lower_sleef(struct jet_ir *ir, LLVMValueRef function);
