/*
 * Refuses at build time what could not be compiled or linked at a launch.
 *
 * Other runtimes optimise a program before they look for what it lacks, so real programs have such things in
 * code that never runs. If there are any, an optimised copy tells whether they matter.
 */
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/untranslated.h"
#include "compiler/ir/ir.h"
#include "compiler/library/builtins.h"
#include "compiler/llvm/linking.h"
#include "support/arith.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

/* Passes replace the calls to these. */
static const char *const lowered_functions[] = {"printf", "__translate_sampler_initializer"};

/* They give 64 bits, where Clang expects the 128 of its `long long`. */
static const struct {
    const char *prefix;
    const char *builtin;
} unusable_intrinsics[] = {
    {"llvm.llrint.i128", "__builtin_llrint"},
    {"llvm.llround.i128", "__builtin_llround"},
    {"llvm.readcyclecounter", "__builtin_readcyclecounter"},
    {"llvm.readsteadycounter", "__builtin_readsteadycounter"},
};

static bool is_undefined(LLVMValueRef symbol)
{
    if (!LLVMIsDeclaration(symbol) || !LLVMGetFirstUse(symbol))
        return false;
    const char *name = jet_symbol_name(symbol);
    for (size_t i = 0; i < JET_COUNT(lowered_functions); i++) {
        if (strcmp(name, lowered_functions[i]) == 0)
            return false;
    }
    return strcmp(name, JET_UNTRANSLATED) != 0 && !LLVMGetIntrinsicID(symbol) && !jet_builtins_define(name);
}

static bool fits_registers(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
    case LLVMPointerTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
        return true;
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type) <= 64;
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            if (!fits_registers(LLVMStructGetTypeAtIndex(type, i)))
                return false;
        return true;
    default:
        return false;
    }
}

static bool needs_a_constant(LLVMValueRef assembly)
{
    size_t length;
    const char *constraints = LLVMGetInlineAsmConstraintString(assembly, &length);
    for (size_t i = 0; i < length; i++) {
        bool stands_alone =
            (i == 0 || constraints[i - 1] == ',') && (i + 1 == length || constraints[i + 1] == ',');
        if (stands_alone && strchr("ins", constraints[i]))
            return true;
    }
    return false;
}

/* Programs use such a statement to keep a compiler from optimising across it. */
static bool is_empty_assembly(LLVMValueRef call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (!fits_registers(LLVMTypeOf(LLVMGetOperand(call, i))))
            return false;
    size_t length;
    LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    return length == 0 && !needs_a_constant(LLVMGetCalledValue(call)) && fits_registers(LLVMTypeOf(call));
}

/* These two name what the device lacks for an instruction, or give NULL. */
static const char *foreign_call(LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction))
        return NULL;
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    if (LLVMIsAInlineAsm(callee))
        return is_empty_assembly(instruction) ? NULL : "inline assembly";
    if (strcmp(jet_symbol_name(callee), JET_UNTRANSLATED) == 0)
        return "SPIR-V that cannot be translated";
    if (!LLVMIsAFunction(callee) || !LLVMGetIntrinsicID(callee))
        return NULL;
    for (size_t i = 0; i < JET_COUNT(unusable_intrinsics); i++) {
        const char *prefix = unusable_intrinsics[i].prefix;
        if (strncmp(jet_symbol_name(callee), prefix, strlen(prefix)) == 0)
            return unusable_intrinsics[i].builtin;
    }
    return jet_is_target_intrinsic(callee) ? "an intrinsic of one architecture" : NULL;
}

static const char *foreign_operation(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMAlloca && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
        return "private memory whose size is not a constant";
    if (opcode == LLVMCallBr) {
        size_t length;
        LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length);
        return length > 0 ? "inline assembly" : NULL;
    }
    bool is_move = opcode == LLVMLoad || opcode == LLVMStore;
    if (opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg ||
        (is_move && LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic)) {
        LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
        LLVMValueRef value = opcode == LLVMLoad ? instruction : LLVMGetOperand(instruction, !is_move);
        uint64_t size =
            LLVMStoreSizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)), LLVMTypeOf(value));
        if (size > 2 * sizeof(uint64_t) || size > LLVMGetAlignment(instruction))
            return "an atomic operation that is misaligned or wider than 128 bits";
    }
    bool rounds = opcode == LLVMFPTrunc || opcode == LLVMSIToFP || opcode == LLVMUIToFP ||
                  LLVMIsABinaryOperator(instruction);
    if (rounds && LLVMGetTypeKind(jet_element_type(LLVMTypeOf(instruction))) == LLVMBFloatTypeKind)
        return "arithmetic on __bf16";
    return NULL;
}

static const char *first_in(LLVMValueRef function, const char *(*foreign)(LLVMValueRef instruction))
{
    JET_EACH_BLOCK (block, function) {
        JET_EACH_INSTRUCTION (instruction, block) {
            const char *what = foreign(instruction);
            if (what)
                return what;
        }
    }
    return NULL;
}

static bool is_lacking(LLVMValueRef symbol)
{
    return is_undefined(symbol) || (LLVMIsAFunction(symbol) &&
                                    (first_in(symbol, foreign_call) || first_in(symbol, foreign_operation)));
}

static bool has_anything_lacking(LLVMModuleRef module)
{
    for (LLVMValueRef symbol = jet_first_symbol(module); symbol; symbol = jet_next_symbol(symbol))
        if (is_lacking(symbol))
            return true;
    return false;
}

static void report_foreign(LLVMModuleRef module, const char *(*foreign)(LLVMValueRef instruction),
                           struct jet_bytes *errors)
{
    JET_EACH_FUNCTION (function, module) {
        const char *what = first_in(function, foreign);
        if (!what)
            continue;
        jet_bytes_printf(errors, "error: function '");
        jet_append_source_name(function, errors);
        jet_bytes_printf(errors, "' uses %s, which the device does not support\n", what);
    }
}

static void report_undefined(LLVMModuleRef copy, LLVMModuleRef original, struct jet_bytes *errors)
{
    for (LLVMValueRef symbol = jet_first_symbol(copy); symbol; symbol = jet_next_symbol(symbol)) {
        /* Optimising may have brought in a function of the C library. */
        bool is_function = LLVMIsAFunction(symbol);
        if (!is_undefined(symbol) ||
            (is_function && !LLVMGetNamedFunction(original, jet_symbol_name(symbol))))
            continue;
        jet_bytes_printf(errors, "error: undefined %s '", is_function ? "function" : "variable");
        jet_append_source_name(symbol, errors);
        jet_bytes_printf(errors, "'\n");
    }
}

static void run_passes(LLVMModuleRef module, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPasses(module, passes, NULL, options));
    LLVMDisposePassBuilderOptions(options);
}

/* `kernel` names the only one that counts, or is NULL. */
static void keep_what_kernels_reach(LLVMModuleRef module, const char *kernel)
{
    LLVMStripModuleDebugInfo(module);
    for (LLVMValueRef symbol = jet_first_symbol(module); symbol; symbol = jet_next_symbol(symbol)) {
        if (LLVMIsDeclaration(symbol) ||
            (jet_symbol_is_kernel(symbol) && (!kernel || strcmp(jet_symbol_name(symbol), kernel) == 0)))
            continue;
        if (LLVMGetLinkage(symbol) == LLVMAppendingLinkage)
            LLVMSetValueName2(symbol, "", 0);
        LLVMSetComdat(symbol, NULL);
        LLVMSetLinkage(symbol, LLVMInternalLinkage);
    }
    run_passes(module, "globaldce");
}

static void inline_users_of(LLVMValueRef symbol);

/* Whatever its size, and its callers too, so that their constants reach its branches. */
static void inline_everywhere(LLVMValueRef function)
{
    if (jet_has_attribute(function, LLVMAttributeFunctionIndex, "jet-inlined"))
        return;
    jet_frontend_add_attribute(function, "jet-inlined");
    jet_remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    jet_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    unsigned kind = LLVMGetEnumAttributeKindForName("alwaysinline", strlen("alwaysinline"));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(LLVMGetValueContext(function), kind, 0));
    inline_users_of(function);
}

static void inline_users_of(LLVMValueRef symbol)
{
    for (LLVMUseRef use = LLVMGetFirstUse(symbol); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            inline_everywhere(LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)));
        else if (LLVMIsAConstantExpr(user))
            inline_users_of(user);
    }
}

static void drop_dead_code(LLVMModuleRef module)
{
    for (LLVMValueRef symbol = jet_first_symbol(module); symbol; symbol = jet_next_symbol(symbol)) {
        if (is_undefined(symbol))
            inline_users_of(symbol);
        else if (LLVMIsAFunction(symbol) && first_in(symbol, foreign_call))
            inline_everywhere(symbol);
    }
    run_passes(module, "default<O2>");
}

static void report_live(LLVMModuleRef module, const char *kernel, struct jet_bytes *errors)
{
    LLVMModuleRef copy = LLVMCloneModule(module);
    keep_what_kernels_reach(copy, kernel);
    /* Optimising could change these without showing that they never run. */
    report_foreign(copy, foreign_operation, errors);
    if (errors->size == 0 && has_anything_lacking(copy)) {
        drop_dead_code(copy);
        report_foreign(copy, foreign_call, errors);
        report_undefined(copy, module, errors);
    }
    LLVMDisposeModule(copy);
}

void jet_frontend_report_lacks(LLVMValueRef kernel, const LLVMValueRef *symbols, size_t count,
                               struct jet_bytes *errors)
{
    bool is_suspect = false;
    for (size_t i = 0; i < count && !is_suspect; i++)
        is_suspect = is_lacking(symbols[i]);
    if (is_suspect)
        report_live(LLVMGetGlobalParent(kernel), jet_symbol_name(kernel), errors);
}

static void erase_dead_calls(LLVMValueRef function)
{
    JET_EACH_BLOCK (block, function) {
        for (LLVMValueRef each = LLVMGetFirstInstruction(block), next; each; each = next) {
            next = LLVMGetNextInstruction(each);
            if (!foreign_call(each) && !(jet_callee(each) && is_undefined(jet_callee(each))))
                continue;
            if (LLVMGetFirstUse(each))
                LLVMReplaceAllUsesWith(each, LLVMConstNull(LLVMTypeOf(each)));
            LLVMInstructionEraseFromParent(each);
        }
    }
}

static void define_dead_variable(LLVMValueRef variable)
{
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetValueContext(variable));
    LLVMValueRef stand_in = LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(variable), byte, "",
                                                        LLVMGetPointerAddressSpace(LLVMTypeOf(variable)));
    LLVMSetInitializer(stand_in, LLVMConstNull(byte));
    LLVMSetLinkage(stand_in, LLVMInternalLinkage);
    LLVMSetAlignment(stand_in, 1);
    LLVMReplaceAllUsesWith(variable, stand_in);
}

bool jet_frontend_check_runnable(LLVMModuleRef module, struct jet_bytes *log)
{
    jet_resolve_aliases(module);
    size_t assembly_length;
    LLVMGetModuleInlineAsm(module, &assembly_length);
    if (assembly_length > 0) {
        jet_bytes_printf(log, "error: the program uses inline assembly, which the device does not support\n");
        return false;
    }
    if (!has_anything_lacking(module))
        return true;

    struct jet_bytes errors = {0};
    report_live(module, NULL, &errors);
    bool runnable = errors.size == 0 && !errors.out_of_memory;
    jet_bytes_append(log, errors.data, errors.size);
    jet_bytes_free(&errors);
    for (LLVMValueRef symbol = jet_first_symbol(module); runnable && symbol;
         symbol = jet_next_symbol(symbol)) {
        if (LLVMIsAFunction(symbol))
            erase_dead_calls(symbol);
        else if (is_undefined(symbol))
            define_dead_variable(symbol);
    }
    return runnable;
}
