/*
 * Choose the functions to keep out of line, so that compile time follows the size of the source and not the
 * number of call paths. The one whose copies would add most goes first, for as long as that is worth a call.
 *
 * Needs:  the body, before anything is inlined.
 * Leaves: those functions marked as ir/kept.h says, with no parameter passed by value in memory.
 */
#include "compiler/analysis/lane_calls.h"
#include "compiler/ir/kept.h"
#include "compiler/prepare/prepare.h"

#include <string.h>

enum {
    /* Instructions: the least that a function must have, and that its further copies must add up to. */
    QUICK_LEAST_SIZE = 24,
    QUICK_LEAST_SAVING = 100,
    LEAST_SIZE = 120,
    LEAST_SAVING = 6000,
    /* For a function that the program marked noinline. */
    ASKED_LEAST_SAVING = 1000,
    /* What a staged builtin is taken to come to, once its format is known. */
    STAGED_SIZE = 100,
};

struct node {
    LLVMValueRef function;
    struct jet_values calls; /* to functions that may be inlined */
    double own_size;
    bool is_bound; /* it must be inlined */
    double size;   /* with what is inlined into it */
    double copies;
};

struct graph {
    struct jet_ir *ir;
    struct jet_map by_function;
    struct jet_values callees_first;
};

bool jet_is_worth_keeping(const struct jet_kernel *kernel, LLVMValueRef function, double size, double count)
{
    if (kernel->asked.checked || kernel->debug.scope)
        return false;
    double saving = (count - 1) * size;
    if (!kernel->optimize)
        return size >= QUICK_LEAST_SIZE && saving >= QUICK_LEAST_SAVING;
    bool is_asked = jet_has_attribute(function, LLVMAttributeFunctionIndex, JET_ATTRIBUTE_WANTS_CALLS);
    return size >= LEAST_SIZE && saving >= (is_asked ? ASKED_LEAST_SAVING : LEAST_SAVING);
}

static bool names_local_variable(LLVMValueRef user)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, (unsigned)i);
        if (LLVMIsAGlobalVariable(operand) ? jet_space_of(operand) == JET_PORTABLE_LOCAL
                                           : LLVMIsAConstantExpr(operand) && names_local_variable(operand))
            return true;
    }
    return false;
}

/* Whether the passes that deal with the instruction look for it in the body only. */
static bool belongs_in_body(LLVMValueRef instruction)
{
    static const char *const primitives[] = {"__jet_barrier", "__jet_image_view", "__jet_image_format",
                                             "__jet_sampler_bits", "__jet_take"};
    LLVMValueRef callee = jet_callee(instruction);
    for (size_t i = 0; callee && !LLVMGetIntrinsicID(callee) && i < sizeof primitives / sizeof *primitives;
         i++)
        if (jet_is_named(callee, primitives[i]))
            return true;
    return jet_lane_call_kind(callee) || LLVMIsAFenceInst(instruction) || names_local_variable(instruction) ||
           (jet_accessed_pointer(instruction) && !jet_is_plain_access(instruction));
}

static bool is_aggregate(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static bool has_plain_signature(LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (is_aggregate(LLVMTypeOf(LLVMGetParam(function, i))))
            return false;
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (jet_callee(LLVMGetUser(use)) != function || LLVMGetCalledFunctionType(LLVMGetUser(use)) != type)
            return false;
    return !LLVMIsFunctionVarArg(type) && !is_aggregate(LLVMGetReturnType(type));
}

static struct node *visit(struct graph *graph, LLVMValueRef function)
{
    struct node *node = jet_map_get(&graph->by_function, function);
    if (node)
        return node;
    node = JET_NEW(graph->ir, struct node, 1);
    node->function = function;
    jet_map_put(graph->ir, &graph->by_function, function, node);
    JET_EACH_BLOCK (block, function) {
        JET_EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef callee = jet_callee(instruction);
            node->own_size++;
            node->is_bound |= belongs_in_body(instruction);
            if (!callee || LLVMIsDeclaration(callee))
                continue;
            if (jet_has_attribute(callee, LLVMAttributeFunctionIndex, "noinline")) {
                node->own_size += STAGED_SIZE;
                continue;
            }
            node->is_bound |= visit(graph, callee)->is_bound;
            jet_values_add(graph->ir, &node->calls, instruction);
        }
    }
    jet_values_add(graph->ir, &graph->callees_first, function);
    return node;
}

static struct node *callee_of(const struct graph *graph, LLVMValueRef call)
{
    return jet_map_get(&graph->by_function, jet_callee(call));
}

static void count_sizes_and_copies(const struct graph *graph)
{
    JET_EACH_VALUE (function, graph->callees_first) {
        struct node *node = jet_map_get(&graph->by_function, function);
        node->size = node->own_size;
        node->copies = 0;
        JET_EACH_VALUE (call, node->calls)
            node->size +=
                jet_is_kept(jet_callee(call)) ? LLVMGetNumOperands(call) : callee_of(graph, call)->size;
    }
    for (size_t i = graph->callees_first.count; i-- > 0;) {
        struct node *node = jet_map_get(&graph->by_function, graph->callees_first.items[i]);
        if (node->copies == 0 || jet_is_kept(node->function))
            node->copies = 1;
        JET_EACH_VALUE (call, node->calls)
            callee_of(graph, call)->copies += node->copies;
    }
}

static LLVMValueRef find_best_to_keep(const struct jet_kernel *kernel, const struct graph *graph)
{
    LLVMValueRef best = NULL;
    double best_saving = 0;
    count_sizes_and_copies(graph);
    JET_EACH_VALUE (function, graph->callees_first) {
        const struct node *node = jet_map_get(&graph->by_function, function);
        double saving = (node->copies - 1) * node->size;
        if (saving > best_saving && !node->is_bound &&
            jet_is_worth_keeping(kernel, function, node->size, node->copies) &&
            has_plain_signature(function)) {
            best = function;
            best_saving = saving;
        }
    }
    return best;
}

static void copy_value_parameters(struct jet_ir *ir, LLVMValueRef function)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMAttributeRef by_value = LLVMGetEnumAttributeAtIndex(function, i + 1, kind);
        if (!by_value)
            continue;
        LLVMTypeRef type = LLVMGetTypeAttributeValue(by_value);
        LLVMAttributeRef asked = LLVMGetEnumAttributeAtIndex(
            function, i + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
        unsigned alignment = asked ? (unsigned)LLVMGetEnumAttributeValue(asked) : 1;
        LLVMPositionBuilderBefore(ir->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
        LLVMValueRef copy = LLVMBuildAlloca(ir->builder, type, "");
        if (alignment > LLVMGetAlignment(copy))
            LLVMSetAlignment(copy, alignment);
        LLVMReplaceAllUsesWith(LLVMGetParam(function, i), copy);
        LLVMBuildMemCpy(ir->builder, copy, alignment, LLVMGetParam(function, i), alignment,
                        jet_i64(ir, (int64_t)jet_size_of(ir, type)));
    }
}

void jet_choose_calls(struct jet_kernel *kernel)
{
    struct graph graph = {.ir = kernel->ir};
    visit(&graph, kernel->body);
    for (LLVMValueRef function; (function = find_best_to_keep(kernel, &graph));) {
        jet_add_attribute(kernel->ir, function, LLVMAttributeFunctionIndex, JET_ATTRIBUTE_KEPT);
        copy_value_parameters(kernel->ir, function);
    }
}
