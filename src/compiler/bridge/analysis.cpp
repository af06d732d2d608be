#include "compiler/bridge/llvm.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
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

/* The constant term of a sum, or of the start of a recurrence. */
static int64_t constant_term(const SCEV *expression)
{
    if (const auto *constant = dyn_cast<SCEVConstant>(expression))
        return constant->getAPInt().getSExtValue();
    if (isa<SCEVAddExpr, SCEVAddRecExpr>(expression))
        return constant_term(expression->operands().front());
    return 0;
}

void jet_llvm_describe_addresses(const LLVMValueRef *accesses, size_t count, jet_llvm_address *addresses)
{
    if (count == 0)
        return;
    Function &function = *unwrap<Instruction>(accesses[0])->getFunction();
    TargetLibraryInfoImpl library_facts(function.getParent()->getTargetTriple());
    TargetLibraryInfo library(library_facts);
    AssumptionCache assumptions(function);
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    ScalarEvolution evolution(function, library, assumptions, dominators, loops);

    for (size_t i = 0; i < count; i++) {
        auto *access = unwrap<Instruction>(accesses[i]);
        const SCEV *address = evolution.getSCEV(getLoadStorePointerOperand(access));
        int64_t offset = constant_term(address);
        const SCEV *back =
            evolution.getConstant(evolution.getEffectiveSCEVType(address->getType()), -offset, true);
        addresses[i] = {evolution.getAddExpr(address, back), offset, 0};

        const auto *recurrence = dyn_cast<SCEVAddRecExpr>(address);
        if (recurrence && recurrence->getLoop() == loops.getLoopFor(access->getParent()))
            if (const auto *step = dyn_cast<SCEVConstant>(recurrence->getStepRecurrence(evolution)))
                addresses[i].step = step->getAPInt().getSExtValue();
    }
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

unsigned jet_llvm_trailing_zeros(LLVMValueRef integer, LLVMTargetDataRef layout)
{
    return computeKnownBits(unwrap(integer), *unwrap(layout)).countMinTrailingZeros();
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
