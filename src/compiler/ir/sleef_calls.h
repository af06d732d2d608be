/* The `__jet_sleef_` functions and `__jet_estimate_rsqrt` of builtins/primitives.h. */
#pragma once

#include "compiler/ir/ir.h"

#define JET_SLEEF_PREFIX "__jet_sleef_"

enum {
    JET_SLEEF_MAX_ARGUMENTS = 3,
};

bool jet_is_sleef_function(LLVMValueRef function);
bool jet_is_estimate(LLVMValueRef function);
/* Either of those. They act on each element alone. */
bool jet_is_math_primitive(LLVMValueRef function);
/* The same function for another scalar or vector type. */
LLVMValueRef jet_declare_math_for(struct jet_ir *ir, LLVMValueRef function, LLVMTypeRef type);
/* A pure function from `count` values of the type to one. */
LLVMValueRef jet_declare_elementwise(struct jet_ir *ir, const char *name, LLVMTypeRef type, unsigned count);
