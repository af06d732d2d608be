/*
 * Turn printf into a call that is not variadic.
 *
 * Variadic calls differ between targets, and the callee cannot tell what it was given. So the arguments go
 * into private memory with their kinds and sizes, as printf_arguments.h lays out:
 *
 *     printf(format, x, v)    =>    list = {header(x), x, header(v), v, end};  __jet_printf(format, &list)
 *
 * Needs:  portable IR, before any optimisation, which could take printf for the C library's.
 * Leaves: the CFG unchanged, and an alloca that the calls in a function share.
 */

#include "abi/printf_arguments.h"
#include "compiler/ir/portable.h"
#include "support/arith.h"

#include "compiler/prepare/prepare.h"
#include <llvm-c/Target.h>
#include <string.h>

enum {
    SLOT_SIZE = sizeof(struct jet_printf_header)
};

struct lowering {
    LLVMContextRef context;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    LLVMValueRef printf;
    LLVMValueRef import;
};

static struct jet_printf_header describe(const struct lowering *lowering, LLVMValueRef argument)
{
    LLVMTypeRef type = LLVMTypeOf(argument);
    struct jet_printf_header header = {.kind = JET_PRINTF_FLOATING, .element_count = 1};
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        header.element_count = LLVMGetVectorSize(type);
        type = LLVMGetElementType(type);
    }
    header.element_size = LLVMStoreSizeOfType(lowering->layout, type);
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind)
        header.kind = JET_PRINTF_INTEGER;
    else if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        header.kind = JET_PRINTF_POINTER;
    return header;
}

static size_t value_size(struct jet_printf_header header)
{
    return jet_round_up((size_t)header.element_size * header.element_count, SLOT_SIZE);
}

static size_t list_size(const struct lowering *lowering, LLVMValueRef call)
{
    size_t size = SLOT_SIZE;
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++)
        size += SLOT_SIZE + value_size(describe(lowering, LLVMGetOperand(call, i)));
    return size;
}

static void store_at(const struct lowering *lowering, LLVMValueRef list, size_t offset, LLVMValueRef value)
{
    LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(lowering->context), offset, false);
    LLVMValueRef address = LLVMBuildInBoundsGEP2(lowering->builder, LLVMInt8TypeInContext(lowering->context),
                                                 list, &index, 1, "");
    LLVMSetAlignment(LLVMBuildStore(lowering->builder, value, address), SLOT_SIZE);
}

static void store_header(const struct lowering *lowering, LLVMValueRef list, size_t offset,
                         struct jet_printf_header header)
{
    uint64_t bits;
    memcpy(&bits, &header, sizeof bits);
    store_at(lowering, list, offset, LLVMConstInt(LLVMInt64TypeInContext(lowering->context), bits, false));
}

static void lower_call(const struct lowering *lowering, LLVMValueRef call, LLVMValueRef list)
{
    LLVMPositionBuilderBefore(lowering->builder, call);
    size_t offset = 0;
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        struct jet_printf_header header = describe(lowering, argument);
        store_header(lowering, list, offset, header);
        store_at(lowering, list, offset + SLOT_SIZE, argument);
        offset += SLOT_SIZE + value_size(header);
    }
    store_header(lowering, list, offset, (struct jet_printf_header){0});

    LLVMValueRef arguments[] = {LLVMGetOperand(call, 0), list};
    LLVMReplaceAllUsesWith(call, LLVMBuildCall2(lowering->builder, LLVMGlobalGetValueType(lowering->import),
                                                lowering->import, arguments, JET_COUNT(arguments), ""));
    LLVMInstructionEraseFromParent(call);
}

static LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

/* Lowers the first call, and those after it in the list of uses that are in the same function. */
static void lower_run_of_calls(const struct lowering *lowering)
{
    LLVMUseRef use = LLVMGetFirstUse(lowering->printf);
    LLVMValueRef function = function_of(LLVMGetUser(use));
    size_t count = 0;
    size_t size = 0;
    for (; use && function_of(LLVMGetUser(use)) == function; use = LLVMGetNextUse(use), count++)
        size = jet_max(size, list_size(lowering, LLVMGetUser(use)));

    LLVMPositionBuilderBefore(lowering->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMTypeRef type = LLVMArrayType2(LLVMInt64TypeInContext(lowering->context), size / SLOT_SIZE);
    LLVMValueRef list = LLVMBuildAlloca(lowering->builder, type, "printf.arguments");
    while (count-- > 0)
        lower_call(lowering, LLVMGetUser(LLVMGetFirstUse(lowering->printf)), list);
}

static LLVMValueRef declare_import(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef parameters[] = {LLVMPointerTypeInContext(context, JET_PORTABLE_CONSTANT),
                                LLVMPointerTypeInContext(context, JET_PORTABLE_PRIVATE)};
    LLVMTypeRef type =
        LLVMFunctionType(LLVMInt32TypeInContext(context), parameters, JET_COUNT(parameters), false);
    LLVMValueRef import = LLVMAddFunction(module, JET_PRINTF_IMPORT, type);
    unsigned nounwind = LLVMGetEnumAttributeKindForName("nounwind", strlen("nounwind"));
    LLVMAddAttributeAtIndex(import, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(context, nounwind, 0));
    return import;
}

void jet_lower_printf(LLVMModuleRef module)
{
    LLVMValueRef printf = LLVMGetNamedFunction(module, "printf");
    if (!printf || !LLVMIsDeclaration(printf))
        return;
    LLVMContextRef context = LLVMGetModuleContext(module);
    struct lowering lowering = {context, LLVMGetModuleDataLayout(module), LLVMCreateBuilderInContext(context),
                                printf, declare_import(module)};
    while (LLVMGetFirstUse(printf))
        lower_run_of_calls(&lowering);
    LLVMDeleteFunction(printf);
    LLVMDisposeBuilder(lowering.builder);
}
