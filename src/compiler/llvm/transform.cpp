#include "compiler/llvm/llvm.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

LLVMValueRef jet_llvm_build_intrinsic(LLVMBuilderRef builder, unsigned intrinsic, LLVMTypeRef result,
                                      const LLVMValueRef *arguments, size_t count)
{
    SmallVector<Value *> values;
    for (size_t i = 0; i < count; i++)
        values.push_back(unwrap(arguments[i]));
    return wrap(unwrap(builder)->CreateIntrinsic(unwrap(result), intrinsic, values));
}

void jet_llvm_copy_flags(LLVMValueRef to, LLVMValueRef from)
{
    if (auto *instruction = dyn_cast<Instruction>(unwrap(to)))
        instruction->copyIRFlags(unwrap(from));
}

void jet_llvm_drop_poison_flags(LLVMValueRef instruction)
{
    unwrap<Instruction>(instruction)->dropPoisonGeneratingAnnotations();
}

void jet_llvm_set_math_flags(LLVMValueRef instruction, LLVMFastMathFlags flags)
{
    unwrap<Instruction>(instruction)->copyFastMathFlags(FastMathFlags());
    LLVMSetFastMathFlags(instruction, flags);
}

LLVMValueRef jet_llvm_specialize(LLVMValueRef function, LLVMValueRef parameter, LLVMValueRef value)
{
    auto *original = unwrap<Function>(function);
    Function *copy = Function::Create(original->getFunctionType(), original->getLinkage(),
                                      original->getName(), original->getParent());
    copy->copyAttributesFrom(original);
    ValueToValueMapTy map;
    for (Argument &argument : original->args()) {
        Argument *copied = copy->getArg(argument.getArgNo());
        copied->setName(argument.getName());
        map[&argument] = &argument == unwrap(parameter) ? unwrap(value) : copied;
    }
    SmallVector<ReturnInst *> returns;
    CloneAndPruneFunctionInto(copy, original, map, false, returns);
    return wrap(copy);
}

bool jet_llvm_inline(LLVMValueRef call)
{
    InlineFunctionInfo details;
    return InlineFunction(*unwrap<CallBase>(call), details).isSuccess();
}

LLVMBasicBlockRef jet_llvm_split_block(LLVMValueRef instruction)
{
    auto *first = unwrap<Instruction>(instruction);
    return wrap(first->getParent()->splitBasicBlock(first));
}

bool jet_llvm_unroll(LLVMBasicBlockRef header, unsigned count)
{
    Function &function = *unwrap(header)->getParent();
    TargetLibraryInfoImpl library_facts(function.getParent()->getTargetTriple());
    TargetLibraryInfo library(library_facts);
    TargetTransformInfo costs(function.getDataLayout());
    AssumptionCache assumptions(function);
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    ScalarEvolution evolution(function, library, assumptions, dominators, loops);
    UnrollLoopOptions options = {};
    options.Count = count;
    options.Runtime = options.AllowExpensiveTripCount = true;
    return UnrollLoop(loops.getLoopFor(unwrap(header)), options, &loops, &evolution, &dominators,
                      &assumptions, &costs, nullptr, true) != LoopUnrollResult::Unmodified;
}

void jet_llvm_remove_unreachable_blocks(LLVMValueRef function)
{
    removeUnreachableBlocks(*unwrap<Function>(function));
}

void jet_llvm_expand_constant_users(LLVMValueRef constant)
{
    convertUsersOfConstantsToInstructions(unwrap<Constant>(constant));
}

void jet_llvm_infer_address_spaces(LLVMValueRef function, unsigned generic_space)
{
    FunctionAnalysisManager analyses;
    analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    analyses.registerPass([] { return AssumptionAnalysis(); });
    analyses.registerPass([] { return DominatorTreeAnalysis(); });
    analyses.registerPass([] { return TargetIRAnalysis(); });
    InferAddressSpacesPass(generic_space).run(*unwrap<Function>(function), analyses);
}

void jet_llvm_lower_atomic(LLVMValueRef instruction)
{
    if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(unwrap(instruction)))
        lowerAtomicCmpXchgInst(exchange);
    else
        lowerAtomicRMWInst(unwrap<AtomicRMWInst>(instruction));
}

void jet_llvm_set_option(const char *name, const char *value)
{
    cl::Option *option = cl::getRegisteredOptions().lookup(name);
    option->reset();
    option->addOccurrence(0, name, value);
}
