/* Calls that let code for one work-item speak of its bundle. The widener replaces them. */
#pragma once

#include "compiler/ir/build.h"

/* What an evenly spaced integer is in the first lane of the row. */
LLVMValueRef jet_build_first_in_row(struct jet_ir *ir, LLVMValueRef value);
bool jet_is_first_in_row(LLVMValueRef value);

/* Whether a condition is true in every lane of the bundle. Only for where all lanes are on. */
LLVMValueRef jet_build_in_all_lanes(struct jet_ir *ir, LLVMValueRef condition);
bool jet_is_in_all_lanes(LLVMValueRef value);
