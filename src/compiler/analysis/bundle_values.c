#include "compiler/analysis/bundle_values.h"

static LLVMValueRef build_marker(struct jet_ir *ir, const char *name, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef function = jet_declare_pure(ir, name, LLVMFunctionType(type, &type, 1, false));
    return jet_build_call(ir, function, &value);
}

LLVMValueRef jet_build_first_in_row(struct jet_ir *ir, LLVMValueRef value)
{
    return build_marker(
        ir, LLVMTypeOf(value) == ir->i32 ? "__jet_first_in_row.i32" : "__jet_first_in_row.i64", value);
}

bool jet_is_first_in_row(LLVMValueRef value)
{
    return jet_is_named(jet_callee(value), "__jet_first_in_row");
}

LLVMValueRef jet_build_in_all_lanes(struct jet_ir *ir, LLVMValueRef condition)
{
    return build_marker(ir, "__jet_in_all_lanes", condition);
}

bool jet_is_in_all_lanes(LLVMValueRef value)
{
    return jet_is_named(jet_callee(value), "__jet_in_all_lanes");
}
