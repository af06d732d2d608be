/*
 * Cut very long blocks into pieces, since instruction selection and scheduling take more than linear time in
 * one.
 *
 * Needs: to run last, as other passes would join the pieces again.
 */
#include "compiler/ir/ir.h"
#include "compiler/lower/lower.h"

enum {
    /* Values cross a cut in registers of their own, so a block of a usual size is left alone. */
    LONGEST_WHOLE_BLOCK = 4096,
    PIECE_SIZE = 512,
};

void jet_cut_long_blocks(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values cuts = {0};
    JET_EACH_BLOCK (block, function) {
        size_t cuts_before = cuts.count;
        size_t size = 0;
        JET_EACH_INSTRUCTION (instruction, block)
            if (!LLVMIsAPHINode(instruction) && !LLVMIsAAllocaInst(instruction) && ++size % PIECE_SIZE == 0)
                jet_values_add(ir, &cuts, instruction);
        if (size <= LONGEST_WHOLE_BLOCK)
            cuts.count = cuts_before;
    }
    /* Last first, so that no instruction moves twice. Code generation keeps apart a block that has an
     * address. */
    for (size_t i = cuts.count; i-- > 0;)
        LLVMBlockAddress(function, jet_llvm_split_block(cuts.items[i]));
}
