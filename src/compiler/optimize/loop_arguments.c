/*
 * Arguments that bound an innermost loop, such as the radius of a filter. When one is small, a variant that
 * knows its value has the loop unrolled, and the guards inside it become checks for the whole bundle. The
 * same goes for the step between the elements of neighbouring work-items, which is mostly 1.
 *
 * Needs: to put values in before inlining, and to look for loops after the body is simplified.
 */
#include "compiler/analysis/objects.h"
#include "compiler/optimize/optimize.h"

enum {
    MAX_DEPTH = 5,
};

static bool is_integer_argument(const struct jet_kernel *kernel, unsigned index)
{
    return index < kernel->asked.info->arg_count && index < JET_KNOWN_VALUES &&
           LLVMTypeOf(LLVMGetParam(kernel->body, JET_FIRST_ARGUMENT + index)) == kernel->ir->i32;
}

void jet_put_in_known_values(struct jet_kernel *kernel)
{
    for (unsigned i = 0; i < JET_KNOWN_VALUES; i++)
        if (kernel->asked.facts.values[i] && is_integer_argument(kernel, i))
            LLVMReplaceAllUsesWith(LLVMGetParam(kernel->body, JET_FIRST_ARGUMENT + i),
                                   jet_i32(kernel->ir, kernel->asked.facts.values[i]));
}

/* Adds the arguments that the value is made of. False if it also depends on memory or on the work-item. */
static bool collect(const struct jet_kernel *kernel, LLVMValueRef value, unsigned depth, uint32_t *arguments)
{
    if (LLVMIsAArgument(value)) {
        unsigned index = jet_parameter_index(value) - JET_FIRST_ARGUMENT;
        if (is_integer_argument(kernel, index))
            *arguments |= UINT32_C(1) << index;
        return is_integer_argument(kernel, index);
    }
    if (!LLVMIsAInstruction(value))
        return true;
    /* Of a counter, only the first value matters here. */
    if (LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 2 && depth < MAX_DEPTH) {
        LLVMValueRef first = LLVMGetIncomingValue(value, 0);
        bool is_step = LLVMIsABinaryOperator(first) && LLVMGetOperand(first, 0) == value;
        return collect(kernel, LLVMGetIncomingValue(value, is_step), depth + 1, arguments);
    }
    bool is_plain = depth < MAX_DEPTH && !LLVMIsAPHINode(value) && !jet_llvm_may_read_memory(value);
    for (unsigned k = 0; is_plain && k < (unsigned)LLVMGetNumOperands(value); k++)
        is_plain = collect(kernel, LLVMGetOperand(value, k), depth + 1, arguments);
    return is_plain;
}

static bool runs_along_row(LLVMValueRef value, unsigned depth)
{
    if (LLVMIsAArgument(value))
        return jet_parameter_index(value) == JET_GLOBAL_ID || jet_parameter_index(value) == JET_LOCAL_ID;
    bool passes_on =
        LLVMIsACastInst(value) || LLVMIsAPHINode(value) ||
        (LLVMIsAInstruction(value) && (jet_opcode(value) == LLVMAdd || jet_opcode(value) == LLVMOr));
    for (unsigned k = 0; passes_on && depth < MAX_DEPTH && k < (unsigned)LLVMGetNumOperands(value) && k < 2;
         k++)
        if (runs_along_row(LLVMGetOperand(value, k), depth + 1))
            return true;
    return false;
}

static void find_step_arguments(struct jet_kernel *kernel)
{
    struct jet_values instructions = jet_instructions(kernel->ir, kernel->body);
    JET_EACH_VALUE (each, instructions) {
        for (unsigned k = 0; k < 2 && jet_opcode(each) == LLVMMul; k++) {
            uint32_t arguments = 0;
            if (runs_along_row(LLVMGetOperand(each, k), 0) && jet_feeds_address(each) &&
                collect(kernel, LLVMGetOperand(each, !k), 0, &arguments))
                kernel->traits.loop_arguments |= arguments;
        }
    }
}

void jet_find_loop_arguments(struct jet_kernel *kernel)
{
    find_step_arguments(kernel);
    struct jet_flow flow;
    jet_flow_init(kernel->ir, &flow, kernel->body);
    /* Loops that hold another loop or a barrier, which are not unrolled. */
    bool *stays = JET_NEW(kernel->ir, bool, (size_t)flow.count);
    for (int i = flow.count - 1; i >= 0; i--) {
        const struct jet_block *block = &flow.blocks[i];
        JET_EACH_INSTRUCTION (instruction, block->ir)
            if (block->loop != JET_NO_BLOCK && jet_is_barrier(instruction))
                stays[block->loop] = true;
        if (block->loop != i)
            continue;
        if (block->outer_loop != JET_NO_BLOCK)
            stays[block->outer_loop] = true;
        const struct jet_block *latch = &flow.blocks[block->latch];
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch->ir);
        uint32_t arguments = 0;
        if (!stays[i] && LLVMIsABranchInst(branch) && latch->successor_count == 2 &&
            collect(kernel, LLVMGetCondition(branch), 0, &arguments))
            kernel->traits.loop_arguments |= arguments;
    }
}
