/*
 * Count the instructions that a work-item runs at most, for telling launches that are sure to be short.
 *
 * Leaves: traits.size, and traits.bounded_cost unless the body has a loop or a call.
 */
#include "compiler/optimize/optimize.h"

void jet_bound_cost(struct jet_kernel *kernel)
{
    kernel->traits.size = (uint32_t)jet_count_instructions(kernel->body);
    JET_EACH_VALUE (function, kernel->kept)
        kernel->traits.size += (uint32_t)jet_count_instructions(function);

    struct jet_flow flow;
    jet_flow_init(kernel->ir, &flow, kernel->body);
    uint32_t cost = 0;
    for (int i = 0; i < flow.count; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(flow.blocks[i].ir);
        for (unsigned s = 0; s < LLVMGetNumSuccessors(terminator); s++)
            if (jet_flow_index(&flow, LLVMGetSuccessor(terminator, s)) <= i)
                return;
        JET_EACH_INSTRUCTION (instruction, flow.blocks[i].ir) {
            LLVMValueRef callee = jet_callee(instruction);
            if (LLVMIsAMemIntrinsic(instruction) || (callee && !LLVMGetIntrinsicID(callee)))
                return;
            cost++;
        }
    }
    kernel->traits.bounded_cost = cost;
}
