/*
 * Cut a program down to what one object file needs.
 *
 * Each kernel is compiled apart, so the program's global variables live in an object of their own, and
 * kernels import them by number. The program's functions lose their names, which may be those of the C
 * library.
 */
#include "compiler/backend/kernel.h"
#include "compiler/builtins.h"
#include "compiler/passes/lower_printf.h"
#include "compiler/passes/passes.h"

#include <llvm-c/Comdat.h>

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

static void share_variable(struct jet_ir *ir, LLVMValueRef variable, unsigned number, bool define)
{
    char name[48];
    snprintf(name, sizeof name, JET_VARIABLE_PREFIX "%u.", number);
    LLVMValueRef shared =
        LLVMAddGlobalInAddressSpace(ir->module, LLVMGlobalGetValueType(variable), name, JET_PORTABLE_GLOBAL);
    LLVMSetAlignment(shared, LLVMGetAlignment(variable));
    if (define)
        LLVMSetInitializer(shared, LLVMGetInitializer(variable));
    LLVMReplaceAllUsesWith(variable, shared);
    LLVMDeleteGlobal(variable);
}

/* Leaves only `root`, if any, and the defined variables visible, and drops what they do not use. */
static void keep_only(struct jet_ir *ir, LLVMValueRef root, bool define_variables)
{

    struct jet_values symbols = {0};
    for (LLVMValueRef symbol = jet_first_symbol(ir->module); symbol; symbol = jet_next_symbol(symbol))
        if (!LLVMIsDeclaration(symbol))
            jet_values_add(ir, &symbols, symbol);

    unsigned variable_count = 0;
    for (size_t i = 0; i < symbols.count; i++) {
        LLVMValueRef symbol = symbols.items[i];
        if (LLVMGetLinkage(symbol) == LLVMAppendingLinkage)
            LLVMDeleteGlobal(symbol);
        else if (LLVMIsAGlobalVariable(symbol) && jet_space_of(symbol) == JET_PORTABLE_GLOBAL)
            share_variable(ir, symbol, variable_count++, define_variables);
        else
            make_internal(symbol);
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

/* Programs make an integer variable volatile to save a GPU's registers, which here only hides its stride. A
 * volatile float stays, as it may be there to keep relaxed math from reordering a sum. */
static void drop_volatile_from_integers(LLVMValueRef function)
{
    JET_EACH_BLOCK (block, function) {
        JET_EACH_INSTRUCTION (access, block) {
            bool is_move = LLVMIsALoadInst(access) || LLVMIsAStoreInst(access);
            if (is_move && LLVMIsAAllocaInst(jet_accessed_pointer(access)) &&
                LLVMGetTypeKind(jet_accessed_type(access)) == LLVMIntegerTypeKind)
                LLVMSetVolatile(access, false);
        }
    }
}

static void prepare_user_function(struct jet_ir *ir, LLVMValueRef function)
{
    jet_remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    jet_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    /* `restrict` says nothing of other work-items, whose writes a barrier makes visible. */
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        jet_remove_attribute(function, i + 1, "noalias");
    drop_volatile_from_integers(function);
    jet_guard_division(ir, function);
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

LLVMValueRef jet_isolate_kernel(struct jet_ir *ir, const char *name, bool simplifies)
{
    LLVMValueRef kernel = LLVMGetNamedFunction(ir->module, name);
    if (!kernel || LLVMIsDeclaration(kernel)) {
        jet_ir_fail(ir, "the program's IR lacks the kernel", NULL);
        return NULL;
    }
    keep_only(ir, kernel, false);
    LLVMSetValueName2(kernel, "jet.original", strlen("jet.original"));
    jet_lower_printf(ir->module);
    JET_EACH_FUNCTION (function, ir->module)
        if (!LLVMIsDeclaration(function))
            prepare_user_function(ir, function);
    use_c_calling_convention(ir);
    /* Before builtins, which are optimised already, and before inlining, which would multiply the work. */
    if (simplifies)
        jet_run_module_passes(ir, "function(sroa,instsimplify,simplifycfg)");

    struct jet_bytes log = {0};
    if (!jet_builtins_link(ir->module, &log))
        jet_ir_fail(ir, jet_bytes_text(&log), NULL);
    jet_bytes_free(&log);
    jet_ir_retarget(ir);
    use_c_calling_convention(ir);
    JET_EACH_FUNCTION (function, ir->module)
        jet_fix_contraction(ir, function);
    return kernel;
}
