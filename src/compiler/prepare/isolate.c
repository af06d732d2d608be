/*
 * Cut a program down to what one object file needs.
 *
 * Each kernel is compiled apart, so the program's global variables live in an object of their own, and
 * kernels import them by number. The program's functions lose their names, which may be those of the C
 * library.
 */
#include "compiler/library/builtins.h"

#include <llvm-c/Comdat.h>

#include "compiler/prepare/prepare.h"
#include <stdio.h>
#include <string.h>

static void make_internal(LLVMValueRef symbol)
{
    LLVMSetComdat(symbol, NULL);
    LLVMSetVisibility(symbol, LLVMDefaultVisibility);
    LLVMSetLinkage(symbol, LLVMInternalLinkage);
    LLVMSetSection(symbol, "");
    LLVMSetValueName2(symbol, "", 0);
}

static void name_variable(LLVMValueRef variable, unsigned number)
{
    char name[48];
    int length = snprintf(name, sizeof name, JET_VARIABLE_PREFIX "%u.", number);
    LLVMSetValueName2(variable, name, (size_t)length);
}

static void share_variable(struct jet_ir *ir, LLVMValueRef variable, unsigned number, bool define)
{
    LLVMValueRef shared =
        LLVMAddGlobalInAddressSpace(ir->module, LLVMGlobalGetValueType(variable), "", jet_space_of(variable));
    name_variable(shared, number);
    LLVMSetAlignment(shared, LLVMGetAlignment(variable));
    if (define)
        LLVMSetInitializer(shared, LLVMGetInitializer(variable));
    LLVMReplaceAllUsesWith(variable, shared);
    LLVMDeleteGlobal(variable);
}

static bool is_part_of_initializer(LLVMValueRef constant)
{
    for (LLVMUseRef use = LLVMGetFirstUse(constant); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGlobalVariable(user) || (LLVMIsAConstant(user) && is_part_of_initializer(user)))
            return true;
    }
    return false;
}

/* Whether two kernels could tell if each had a copy of the constant. With a string literal, they may. */
static bool has_identity(LLVMValueRef constant)
{
    return LLVMGetUnnamedAddress(constant) != LLVMGlobalUnnamedAddr || is_part_of_initializer(constant);
}

/* Leaves only `root`, if any, and the defined variables visible, and drops what they do not use. */
static void keep_only(struct jet_ir *ir, LLVMValueRef root, bool define_variables)
{
    struct jet_values variables = {0};
    struct jet_values others = {0};
    for (LLVMValueRef symbol = jet_first_symbol(ir->module); symbol; symbol = jet_next_symbol(symbol)) {
        unsigned space = LLVMIsAGlobalVariable(symbol) ? jet_space_of(symbol) : JET_PORTABLE_PRIVATE;
        bool is_variable =
            LLVMGetLinkage(symbol) != LLVMAppendingLinkage &&
            (space == JET_PORTABLE_GLOBAL || (space == JET_PORTABLE_CONSTANT && has_identity(symbol)));
        if (!LLVMIsDeclaration(symbol))
            jet_values_add(ir, is_variable ? &variables : &others, symbol);
    }

    JET_EACH_VALUE (symbol, others) {
        if (LLVMGetLinkage(symbol) == LLVMAppendingLinkage)
            LLVMDeleteGlobal(symbol);
        else
            make_internal(symbol);
    }
    for (unsigned i = 0; i < variables.count; i++) {
        if (define_variables || jet_space_of(variables.items[i]) == JET_PORTABLE_GLOBAL) {
            share_variable(ir, variables.items[i], i, define_variables);
        } else {
            /* Until jet_place_constants decides. */
            make_internal(variables.items[i]);
            name_variable(variables.items[i], i);
        }
    }
    if (root)
        LLVMSetLinkage(root, LLVMExternalLinkage);
    jet_run_module_passes(ir, "globaldce");
}

void jet_isolate_variables(struct jet_ir *ir)
{
    keep_only(ir, NULL, true);
    jet_ir_retarget(ir);
}

static void use_c_calling_convention(struct jet_ir *ir)
{
    JET_EACH_FUNCTION (function, ir->module) {
        LLVMSetFunctionCallConv(function, LLVMCCallConv);
        for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
            if (LLVMIsACallInst(LLVMGetUser(use)))
                LLVMSetInstructionCallConv(LLVMGetUser(use), LLVMCCallConv);
    }
}

void jet_isolate_kernel(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    kernel->original = LLVMGetNamedFunction(ir->module, kernel->asked.info->name);
    if (!kernel->original || LLVMIsDeclaration(kernel->original)) {
        jet_ir_fail(ir, "the program's IR lacks the kernel", NULL);
        return;
    }
    keep_only(ir, kernel->original, false);
    LLVMSetValueName2(kernel->original, "jet.original", strlen("jet.original"));
    jet_lower_printf(ir->module);
    JET_EACH_FUNCTION (function, ir->module) {
        if (LLVMIsDeclaration(function))
            continue;
        jet_remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
        jet_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    }
    use_c_calling_convention(ir);
}

void jet_link_builtins(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_bytes log = {0};
    if (!jet_builtins_link(ir->module, &log))
        jet_ir_fail(ir, jet_bytes_text(&log), NULL);
    jet_bytes_free(&log);
    jet_ir_retarget(ir);
    use_c_calling_convention(ir);
}
