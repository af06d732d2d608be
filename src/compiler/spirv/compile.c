/* From SPIR-V to the portable IR that Clang would have made. */
#include "compiler/frontend/frontend.h"
#include "compiler/ir/ir.h"
#include "compiler/llvm/debug_info.h"
#include "compiler/spirv/steps.h"

#include <llvm-c/Analysis.h>
#include <string.h>

/* The translator makes temporaries where it needs them, but only those of the entry block become registers.
 */
static void hoist_temporaries(LLVMValueRef function)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetValueContext(function));
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(entry));
    for (LLVMBasicBlockRef block = entry; (block = LLVMGetNextBasicBlock(block));) {
        for (LLVMValueRef each = LLVMGetFirstInstruction(block), next; each; each = next) {
            next = LLVMGetNextInstruction(each);
            if (LLVMIsAAllocaInst(each) && LLVMIsAConstant(LLVMGetOperand(each, 0))) {
                LLVMInstructionRemoveFromParent(each);
                LLVMInsertIntoBuilder(builder, each);
            }
        }
    }
    LLVMDisposeBuilder(builder);
}

static void finish_function(LLVMValueRef function, unsigned option_flags)
{
    if (LLVMGetIntrinsicID(function))
        return;
    /* Any function may reach a barrier. */
    unsigned convergent = LLVMGetEnumAttributeKindForName("convergent", strlen("convergent"));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(LLVMGetValueContext(function), convergent, 0));
    if (LLVMIsDeclaration(function))
        return;
    hoist_temporaries(function);
    jet_frontend_record_options(function, option_flags);
    if (jet_symbol_is_kernel(function))
        jet_frontend_add_attribute(function, JET_ATTRIBUTE_FROM_SPIRV);
    if (jet_symbol_is_kernel(function) && option_flags & JET_OPTION_UNIFORM_GROUPS)
        jet_frontend_add_attribute(function, "uniform-work-group-size");
}

static void finish_symbols(LLVMModuleRef module, unsigned option_flags)
{
    for (LLVMValueRef symbol = jet_first_symbol(module); symbol; symbol = jet_next_symbol(symbol)) {
        /* The linker would drop it if the program that uses it came later. */
        if (LLVMGetLinkage(symbol) == LLVMLinkOnceODRLinkage)
            LLVMSetLinkage(symbol, LLVMWeakODRLinkage);
        if (LLVMIsAFunction(symbol))
            finish_function(symbol, option_flags);
        else if (!LLVMIsDeclaration(symbol) && LLVMGetAlignment(symbol) == 0)
            LLVMSetAlignment(symbol, LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(module),
                                                            LLVMGlobalGetValueType(symbol)));
    }
}

static bool verify(LLVMModuleRef module, struct jet_bytes *log)
{
    char *message = NULL;
    bool broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
    if (broken)
        jet_bytes_printf(log, "error: the SPIR-V translates to invalid IR: %s", message);
    LLVMDisposeMessage(message);
    return !broken;
}

/* DPC++ passes -g on whatever the level of optimisation. A program that it has optimised should stay fast. */
static unsigned flags_for(LLVMModuleRef module, unsigned given)
{
    bool for_debugger = given & JET_OPTION_OPT_DISABLE || !jet_llvm_says_optimized(module);
    return for_debugger ? given : given & ~JET_OPTION_FOR_DEBUGGER;
}

/* DPC++ links in its own version, which only sets a variable that nothing reads. */
static void use_own_assert(LLVMModuleRef module)
{
    static const char name[] = "__devicelib_assert_fail";
    LLVMValueRef theirs = LLVMGetNamedFunction(module, name);
    if (!theirs || LLVMIsDeclaration(theirs))
        return;
    LLVMSetValueName2(theirs, "", 0);
    LLVMValueRef ours = LLVMAddFunction(module, name, LLVMGlobalGetValueType(theirs));
    LLVMSetFunctionCallConv(ours, LLVMSPIRFUNCCallConv);
    LLVMReplaceAllUsesWith(theirs, ours);
    LLVMDeleteFunction(theirs);
}

static bool make_portable(LLVMModuleRef module, const struct jet_spirv_job *job, struct jet_bytes *log)
{
    /* The translator names it after the file. */
    LLVMSetSourceFileName(module, "", 0);
    jet_frontend_outline_blocks(module, job->option_flags, false);
    jet_erase_opaque_types(module);
    jet_spirv_note_host_access(module);
    use_own_assert(module);
    jet_spirv_lower_operations(module);
    jet_spirv_bind_builtins(module, job->spirv);
    jet_spirv_relax_arithmetic(module, job);
    finish_symbols(module, flags_for(module, job->option_flags));
    return verify(module, log);
}

LLVMModuleRef jet_spirv_compile(LLVMContextRef context, const struct jet_spirv_job *job,
                                struct jet_bytes *log)
{
    LLVMModuleRef module = jet_spirv_translate_most(context, job, log);
    if (module && make_portable(module, job, log))
        return module;
    jet_spirv_is_valid(job->spirv, log);
    return NULL;
}
