/*
 * Drop what the IR says of memory and the CPU either does not need or must not rely on.
 *
 * Needs: the work-item loops, in which one thread runs a whole group.
 */
#include "compiler/lower/lower.h"

/* A work-group runs on one thread, so an atomic operation on its local memory is a plain one. This must
 * follow widening, which keeps the lanes of an atomic operation apart. */
void jet_unlock_local_atomics(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions) {
        LLVMValueRef pointer = jet_accessed_pointer(instruction);
        if (!pointer || jet_space_of(pointer) != JET_PORTABLE_LOCAL)
            continue;
        if (!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction)) {
            jet_llvm_lower_atomic(instruction);
        } else if (LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic) {
            LLVMSetVolatile(instruction, false);
            LLVMSetOrdering(instruction, LLVMAtomicOrderingNotAtomic);
        }
    }
}

/* Programs wrap host memory of any alignment, and unaligned instructions cost nothing on aligned data. */
void jet_relax_alignment(struct jet_ir *ir, LLVMValueRef function)
{
    (void)ir;
    unsigned align = LLVMGetEnumAttributeKindForName("align", sizeof "align" - 1);
    JET_EACH_BLOCK (block, function) {
        JET_EACH_INSTRUCTION (instruction, block) {
            if (LLVMIsAMemIntrinsic(instruction)) {
                LLVMRemoveCallSiteEnumAttribute(instruction, 1, align);
                LLVMRemoveCallSiteEnumAttribute(instruction, 2, align);
            } else if ((LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
                       LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic) {
                LLVMSetAlignment(instruction, 1);
            }
        }
    }
}
