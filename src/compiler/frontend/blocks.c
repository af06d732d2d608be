/*
 * Make kernels of the blocks that are enqueued or asked about. Clang and the translator name them alike.
 *
 *     __enqueue_kernel_basic(queue, flags, range, function, literal)
 *         =>    __jet_enqueue_block(queue, range, number(kernel), arguments, 0, null, null)
 *
 * The flags go, as every child waits for its parent's work. The numbers come once the program is whole.
 *
 * Needs:  the opaque types, where there still are any.
 * Leaves: no address of a block's function. So a block may enqueue itself without any recursion.
 */
#include "abi/enqueue.h"
#include "compiler/frontend/block_kernel.h"
#include "compiler/frontend/frontend.h"
#include "compiler/ir/ir.h"
#include "support/arith.h"

#include <string.h>

#define NUMBER_FUNCTION "jet.block_number"

/* Where the operands are. The literal follows the function, and 0 stands for one that is absent. */
static const struct form {
    const char *name;
    unsigned operand_count, function, wait_count, local_sizes;
    bool asks;
    enum jet_block_question question;
} forms[] = {
    {"__enqueue_kernel_basic", 5, .function = 3},
    {"__enqueue_kernel_varargs", 7, .function = 3, .local_sizes = 6},
    {"__enqueue_kernel_basic_events", 8, .function = 6, .wait_count = 3},
    {"__enqueue_kernel_events_varargs", 10, .function = 6, .wait_count = 3, .local_sizes = 9},
    {"__get_kernel_work_group_size_impl", 2, .asks = true, JET_BLOCK_GROUP_SIZE},
    {"__get_kernel_preferred_work_group_size_multiple_impl", 2, .asks = true, JET_BLOCK_GROUP_MULTIPLE},
    {"__get_kernel_max_sub_group_size_for_ndrange_impl", 3, 1, .asks = true, JET_BLOCK_SUB_GROUP_SIZE},
    {"__get_kernel_sub_group_count_for_ndrange_impl", 3, 1, .asks = true, JET_BLOCK_SUB_GROUP_COUNT},
};

struct block {
    LLVMValueRef invoked, kernel;
    LLVMTypeRef literal_type;
};

struct outliner {
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef i32;
    bool is_from_clang;
    struct jet_bytes blocks;
};

static LLVMValueRef strip_casts(LLVMValueRef pointer)
{
    for (;; pointer = LLVMGetOperand(pointer, 0)) {
        LLVMOpcode opcode = LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : jet_opcode(pointer);
        bool stays = opcode == LLVMAddrSpaceCast || opcode == LLVMBitCast || opcode == LLVMGetElementPtr;
        for (int i = 1; stays && i < LLVMGetNumOperands(pointer); i++)
            stays = LLVMIsNull(LLVMGetOperand(pointer, (unsigned)i));
        if (!stays)
            return pointer;
    }
}

static bool can_be_invoked(LLVMValueRef function)
{
    bool fits = LLVMIsAFunction(function) && !LLVMIsDeclaration(function) && LLVMCountParams(function) > 0;
    for (unsigned i = 0; fits && i < LLVMCountParams(function); i++) {
        LLVMValueRef parameter = LLVMGetParam(function, i);
        fits = jet_is_kind(parameter, LLVMPointerTypeKind) &&
               (i == 0 || jet_space_of(parameter) == JET_PORTABLE_LOCAL);
    }
    return fits;
}

/* NULL if the function has been given another kind of literal before. */
static LLVMValueRef find_kernel(struct outliner *o, LLVMValueRef invoked,
                                const struct jet_block_literal *literal)
{
    const struct block *blocks = (const struct block *)o->blocks.data;
    for (size_t i = 0; i < o->blocks.size / sizeof *blocks; i++)
        if (blocks[i].invoked == invoked)
            return blocks[i].literal_type == literal->type ? blocks[i].kernel : NULL;
    struct block block = {invoked, jet_add_block_kernel(invoked, literal), literal->type};
    jet_bytes_append(&o->blocks, &block, sizeof block);
    return block.kernel;
}

static LLVMValueRef build_call(const struct outliner *o, const char *name, LLVMValueRef *arguments,
                               unsigned count)
{
    LLVMTypeRef types[count];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(o->i32, types, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(o->module, name) ?: LLVMAddFunction(o->module, name, type);
    LLVMValueRef call = LLVMBuildCall2(o->builder, type, function, arguments, count, "");
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

static LLVMValueRef null_pointer(const struct outliner *o, unsigned space)
{
    return LLVMConstNull(LLVMPointerTypeInContext(LLVMGetModuleContext(o->module), space));
}

/* SPIR-V may have the struct itself. */
static LLVMValueRef build_range(const struct outliner *o, LLVMValueRef range)
{
    if (jet_is_kind(range, LLVMPointerTypeKind))
        return range;
    LLVMValueRef variable = jet_build_entry_variable(o->builder, LLVMTypeOf(range));
    LLVMBuildStore(o->builder, range, variable);
    return variable;
}

/* NULL if the block is not known. */
static LLVMValueRef build_replacement(struct outliner *o, LLVMValueRef call, const struct form *form)
{
    LLVMValueRef invoked = strip_casts(LLVMGetOperand(call, form->function));
    LLVMValueRef captures = strip_casts(LLVMGetOperand(call, form->function + 1));
    if (!can_be_invoked(invoked) || (!LLVMIsAAllocaInst(captures) && !LLVMIsAGlobalVariable(captures)) ||
        (!form->asks && (LLVMCountParams(invoked) > 1) != (form->local_sizes > 0)))
        return NULL;
    struct jet_block_literal literal = {LLVMIsAAllocaInst(captures) ? LLVMGetAllocatedType(captures)
                                                                    : LLVMGlobalGetValueType(captures),
                                        LLVMGetAlignment(captures), o->is_from_clang};
    LLVMValueRef kernel = find_kernel(o, invoked, &literal);
    if (!kernel)
        return NULL;

    LLVMPositionBuilderBefore(o->builder, call);
    LLVMValueRef number = build_call(o, NUMBER_FUNCTION, &kernel, 1);
    if (form->asks) {
        LLVMValueRef arguments[] = {number, LLVMConstInt(o->i32, form->question, false),
                                    form->function ? build_range(o, LLVMGetOperand(call, 0))
                                                   : null_pointer(o, JET_PORTABLE_PRIVATE)};
        return build_call(o, "__jet_ask_of_block", arguments, JET_COUNT(arguments));
    }
    LLVMValueRef sizes = form->local_sizes ? LLVMGetOperand(call, form->local_sizes) : NULL;
    LLVMValueRef arguments[] = {LLVMGetOperand(call, 0),
                                build_range(o, LLVMGetOperand(call, 2)),
                                number,
                                jet_build_block_arguments(o->builder, kernel, &literal, captures, sizes),
                                LLVMConstNull(o->i32),
                                null_pointer(o, JET_PORTABLE_GENERIC),
                                null_pointer(o, JET_PORTABLE_GENERIC)};
    for (unsigned i = 0; form->wait_count && i < 3; i++)
        arguments[4 + i] = LLVMGetOperand(call, form->wait_count + i);
    return build_call(o, "__jet_enqueue_block", arguments, JET_COUNT(arguments));
}

/* What is left is an undefined function, as for any call that the device cannot serve. */
static void replace_calls(struct outliner *o, LLVMValueRef function, const struct form *form)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function), next; use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef call = LLVMGetUser(use);
        bool fits = jet_callee(call) == function && LLVMGetNumArgOperands(call) == form->operand_count &&
                    LLVMTypeOf(call) == o->i32;
        LLVMValueRef replacement = fits ? build_replacement(o, call, form) : NULL;
        if (replacement)
            jet_replace(call, replacement);
    }
}

/* Calls of a block never go through its address. */
static void forget_address(LLVMValueRef function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef cast = LLVMGetUser(use);
        if (LLVMIsAConstantExpr(cast))
            LLVMReplaceAllUsesWith(cast, LLVMConstNull(LLVMTypeOf(cast)));
    }
    for (LLVMUseRef use = LLVMGetFirstUse(function), next; use; use = next) {
        next = LLVMGetNextUse(use);
        if (LLVMIsACastInst(LLVMGetUser(use)))
            LLVMSetOperand(LLVMGetUser(use), 0, LLVMConstNull(LLVMTypeOf(function)));
    }
}

/* Only -g brings the particular codes. */
static void blur_errors(const struct outliner *o, LLVMValueRef function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMGetUser(use);
        if (jet_callee(call) != function || LLVMTypeOf(call) != o->i32)
            continue;
        LLVMPositionBuilderBefore(o->builder, LLVMGetNextInstruction(call));
        LLVMValueRef fails = LLVMBuildIsNotNull(o->builder, call, "");
        LLVMReplaceAllUsesWith(call,
                               LLVMBuildSelect(o->builder, fails,
                                               LLVMConstInt(o->i32, (uint64_t)JET_ENQUEUE_FAILURE, true),
                                               LLVMConstNull(o->i32), ""));
        LLVMSetOperand(fails, 0, call);
    }
}

void jet_frontend_outline_blocks(LLVMModuleRef module, unsigned option_flags, bool is_from_clang)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    struct outliner o = {
        module, LLVMCreateBuilderInContext(context), LLVMInt32TypeInContext(context), is_from_clang, {0}};
    for (size_t i = 0; i < JET_COUNT(forms); i++) {
        LLVMValueRef function = LLVMGetNamedFunction(module, forms[i].name);
        if (function && LLVMIsDeclaration(function))
            replace_calls(&o, function, &forms[i]);
    }
    for (size_t i = 0; i < o.blocks.size / sizeof(struct block); i++)
        forget_address(((const struct block *)o.blocks.data)[i].invoked);
    JET_EACH_FUNCTION (function, module) {
        if (is_from_clang && strstr(jet_symbol_name(function), "_block_invoke"))
            forget_address(function);
        if (!(option_flags & JET_OPTION_FOR_DEBUGGER) && LLVMIsDeclaration(function) &&
            (jet_is_named(function, "__jet_enqueue_block") ||
             strstr(jet_symbol_name(function), "enqueue_marker9ocl_queue")))
            blur_errors(&o, function);
    }
    jet_bytes_free(&o.blocks);
    LLVMDisposeBuilder(o.builder);
}

void jet_frontend_number_blocks(LLVMModuleRef module)
{
    LLVMValueRef placeholder = LLVMGetNamedFunction(module, NUMBER_FUNCTION);
    if (!placeholder)
        return;
    unsigned count = 0;
    JET_EACH_FUNCTION (kernel, module) {
        if (!jet_attribute_text(kernel, JET_ATTRIBUTE_BLOCK))
            continue;
        LLVMSetLinkage(kernel, LLVMExternalLinkage);
        for (LLVMUseRef use = LLVMGetFirstUse(kernel), next; use; use = next) {
            next = LLVMGetNextUse(use);
            if (jet_callee(LLVMGetUser(use)) == placeholder)
                jet_replace(LLVMGetUser(use), LLVMConstInt(LLVMTypeOf(LLVMGetUser(use)), count, false));
        }
        count++;
    }
}

bool jet_frontend_uses_device_queues(LLVMValueRef builtin)
{
    static const char *const names[] = {"__jet_enqueue_block", "__jet_ask_of_block", "get_default_queue",
                                        "create_user_event"};
    for (size_t i = 0; i < JET_COUNT(names); i++)
        if (jet_is_named(builtin, names[i]))
            return true;
    return strstr(jet_symbol_name(builtin), "ocl_clkevent");
}
