#include "compiler/ir/sleef_calls.h"

#include "compiler/ir/build.h"

#include <stdio.h>
#include <string.h>

bool jet_is_sleef_function(LLVMValueRef function)
{
    size_t length;
    const char *name = jet_plain_name(function, &length);
    return length > strlen(JET_SLEEF_PREFIX) &&
           strncmp(name, JET_SLEEF_PREFIX, strlen(JET_SLEEF_PREFIX)) == 0 &&
           LLVMCountParams(function) <= JET_SLEEF_MAX_ARGUMENTS;
}

bool jet_is_estimate(LLVMValueRef function)
{
    static const char prefix[] = "__jet_estimate_rsqrt";
    size_t length;
    const char *name = jet_plain_name(function, &length);
    return length >= strlen(prefix) && strncmp(name, prefix, strlen(prefix)) == 0;
}

bool jet_is_math_primitive(LLVMValueRef function)
{
    return jet_is_sleef_function(function) || jet_is_estimate(function);
}

LLVMValueRef jet_declare_elementwise(struct jet_ir *ir, const char *name, LLVMTypeRef type, unsigned count)
{
    LLVMTypeRef parameters[JET_SLEEF_MAX_ARGUMENTS] = {type, type, type};
    return jet_declare_pure(ir, name, LLVMFunctionType(type, parameters, count, false));
}

LLVMValueRef jet_declare_math_for(struct jet_ir *ir, LLVMValueRef function, LLVMTypeRef type)
{
    size_t length;
    const char *plain = jet_plain_name(function, &length);
    char name[96];
    snprintf(name, sizeof name, "%.*s.v%uf%u", (int)length, plain, jet_element_count(type),
             jet_bits_of(ir, jet_element_type(type)));
    return jet_declare_elementwise(ir, name, type, LLVMCountParams(function));
}
