/*
 * Cut a program down to what one object file needs.
 *
 * Each kernel is compiled apart, so the program's global variables live in an object of their own, and
 * kernels import them by number. The program's functions lose their names, which may be those of the C
 * library.
 *
 * Needs: the numbers that jet_number_variables gave in the whole program.
 */
#include "abi/host_variable.h"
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

static unsigned number_kind(LLVMValueRef variable)
{
    static const char name[] = "jet.number";
    return LLVMGetMDKindIDInContext(LLVMGetValueContext(variable), name, strlen(name));
}

void jet_number_variables(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    unsigned count = 0;
    for (LLVMValueRef each = LLVMGetFirstGlobal(module); each; each = LLVMGetNextGlobal(each)) {
        unsigned space = jet_space_of(each);
        if (LLVMIsDeclaration(each) || LLVMGetLinkage(each) == LLVMAppendingLinkage ||
            (space != JET_PORTABLE_GLOBAL && (space != JET_PORTABLE_CONSTANT || !has_identity(each))))
            continue;
        LLVMMetadataRef number =
            LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), count++, false));
        LLVMGlobalSetMetadata(each, number_kind(each), LLVMMDNodeInContext2(context, &number, 1));
    }
}

/* -1 for any other symbol. */
static int64_t number_of(LLVMValueRef symbol)
{
    int64_t number = -1;
    LLVMValueRef node =
        LLVMIsAGlobalVariable(symbol) ? jet_global_metadata(symbol, number_kind(symbol)) : NULL;
    if (node)
        jet_constant_value(LLVMGetOperand(node, 0), &number);
    return number;
}

/* Leaves only `root` and the defined variables visible, and drops what they do not use. */
static void keep_only(struct jet_ir *ir, LLVMValueRef root, bool define_variables)
{
    struct jet_values variables = {0};
    struct jet_values others = {0};
    for (LLVMValueRef symbol = jet_first_symbol(ir->module); symbol; symbol = jet_next_symbol(symbol))
        if (!LLVMIsDeclaration(symbol))
            jet_values_add(ir, number_of(symbol) >= 0 ? &variables : &others, symbol);

    JET_EACH_VALUE (symbol, others) {
        if (LLVMGetLinkage(symbol) == LLVMAppendingLinkage)
            LLVMDeleteGlobal(symbol);
        else
            make_internal(symbol);
    }
    JET_EACH_VALUE (variable, variables) {
        unsigned number = (unsigned)number_of(variable);
        if (define_variables || jet_space_of(variable) == JET_PORTABLE_GLOBAL) {
            share_variable(ir, variable, number, define_variables);
        } else {
            /* Until jet_place_constants decides. */
            make_internal(variable);
            name_variable(variable, number);
        }
    }
    LLVMSetLinkage(root, LLVMExternalLinkage);
    jet_run_module_passes(ir, "globaldce");
}

void jet_isolate_variables(struct jet_ir *ir)
{
    LLVMValueRef list = jet_list_host_variables(ir);
    keep_only(ir, list, true);
    LLVMSetValueName2(list, JET_HOST_VARIABLES_SYMBOL, strlen(JET_HOST_VARIABLES_SYMBOL));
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
    const char *obstacle = jet_attribute_text(kernel->original, JET_ATTRIBUTE_SET_ASIDE);
    if (obstacle) {
        jet_ir_fail(ir, obstacle, NULL);
        return;
    }
    keep_only(ir, kernel->original, false);
    LLVMSetValueName2(kernel->original, "jet.original", strlen("jet.original"));
    jet_lower_printf(ir->module);
    JET_EACH_FUNCTION (function, ir->module) {
        if (LLVMIsDeclaration(function))
            continue;
        /* From here on, noinline marks the builtins that are staged or rare. */
        if (jet_has_attribute(function, LLVMAttributeFunctionIndex, "noinline"))
            jet_add_attribute(ir, function, LLVMAttributeFunctionIndex, JET_ATTRIBUTE_WANTS_CALLS);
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
