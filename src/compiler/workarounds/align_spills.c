/*
 * Give a function with wide vectors a frame pointer.
 *
 * Without one, LLVM cannot align the stack by the time it spills, and wide spills straddle cache lines.
 *
 * Needs: widening to be done.
 */
#include "compiler/workarounds/workarounds.h"

enum {
    STACK_ALIGNMENT_BITS = 128,
};

static bool has_wide_vectors(const struct jet_ir *ir, LLVMValueRef function)
{
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            if (jet_is_kind(instruction, LLVMVectorTypeKind) &&
                jet_bits_of(ir, LLVMTypeOf(instruction)) > STACK_ALIGNMENT_BITS)
                return true;
    return false;
}

void jet_align_spills(struct jet_ir *ir, LLVMValueRef function)
{
    if (jet_works_around(JET_WORKAROUND_ALIGN_SPILLS) && ir->target->unit.bits > STACK_ALIGNMENT_BITS &&
        has_wide_vectors(ir, function))
        LLVMAddTargetDependentFunctionAttr(function, "frame-pointer", "all");
}
