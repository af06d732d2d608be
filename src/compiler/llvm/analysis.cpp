#include "compiler/llvm/llvm.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

size_t jet_llvm_describe_blocks(LLVMValueRef function, jet_llvm_block *blocks)
{
    Function &body = *unwrap<Function>(function);
    DominatorTree dominators(body);
    LoopInfo loops(dominators);
    size_t count = 0;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&body)) {
        const DomTreeNode *dominator = dominators.getNode(block)->getIDom();
        const Loop *loop = loops.getLoopFor(block);
        const Loop *outer = loop ? loop->getParentLoop() : nullptr;
        blocks[count++] = {wrap(block), wrap(dominator ? dominator->getBlock() : nullptr),
                           wrap(loop ? loop->getHeader() : nullptr),
                           wrap(outer ? outer->getHeader() : nullptr)};
    }
    return count;
}

bool jet_llvm_is_irreducible(LLVMValueRef function)
{
    Function &body = *unwrap<Function>(function);
    ReversePostOrderTraversal<Function *> order(&body);
    return containsIrreducibleCFG<const BasicBlock *>(order, LoopInfo(DominatorTree(body)));
}

bool jet_llvm_knows_cpu(LLVMTargetRef architecture, const char *triple, const char *cpu)
{
    const auto *target = reinterpret_cast<const Target *>(architecture);
    return std::unique_ptr<MCSubtargetInfo>(target->createMCSubtargetInfo(Triple(triple), "", ""))
        ->isCPUStringValid(cpu);
}

bool jet_llvm_has_features(LLVMTargetMachineRef machine, const char *features)
{
    return reinterpret_cast<TargetMachine *>(machine)->getMCSubtargetInfo()->checkFeatures(features);
}

jet_llvm_bits jet_llvm_known_bits(LLVMValueRef integer, LLVMTargetDataRef layout)
{
    KnownBits known = computeKnownBits(unwrap(integer), *unwrap(layout)).zextOrTrunc(64);
    return {known.Zero.getZExtValue(), known.One.getZExtValue()};
}

bool jet_llvm_is_speculatable(LLVMValueRef instruction)
{
    /* Not from what is known of the operands, which may hold in active lanes only. */
    return isSafeToSpeculativelyExecuteWithVariableReplaced(unwrap<Instruction>(instruction));
}

bool jet_llvm_has_side_effects(LLVMValueRef instruction)
{
    return unwrap<Instruction>(instruction)->mayWriteToMemory();
}

bool jet_llvm_may_read_memory(LLVMValueRef instruction)
{
    return unwrap<Instruction>(instruction)->mayReadFromMemory();
}

bool jet_llvm_is_elementwise(unsigned intrinsic)
{
    return isTriviallyVectorizable(intrinsic);
}

bool jet_llvm_operand_stays_scalar(unsigned intrinsic, unsigned operand)
{
    return isVectorIntrinsicWithScalarOpAtArg(intrinsic, operand, nullptr);
}

bool jet_llvm_is_hint(LLVMValueRef instruction)
{
    const auto *call = dyn_cast<IntrinsicInst>(unwrap(instruction));
    return call && call->use_empty() &&
           (call->isAssumeLikeIntrinsic() || call->getIntrinsicID() == Intrinsic::prefetch);
}
