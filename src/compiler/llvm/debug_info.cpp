#include "compiler/llvm/debug_info.h"

#include <llvm/ADT/APInt.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

LLVMDbgRecordRef jet_llvm_first_debug_record(LLVMValueRef instruction)
{
    auto records = unwrap<Instruction>(instruction)->getDbgRecordRange();
    return records.empty() ? nullptr : wrap(&*records.begin());
}

void jet_llvm_drop_debug_records(LLVMValueRef instruction)
{
    unwrap<Instruction>(instruction)->dropDbgRecords();
}

bool jet_llvm_says_optimized(LLVMModuleRef module)
{
    return any_of(*unwrap(module), [](const Function &function) {
        return function.getCallingConv() == CallingConv::SPIR_KERNEL && function.getSubprogram() &&
               function.getSubprogram()->isOptimized();
    });
}

bool jet_llvm_add_offset(LLVMValueRef address, uint64_t *offset)
{
    auto *instruction = unwrap<GetElementPtrInst>(address);
    APInt sum(64, *offset);
    bool is_constant = instruction->accumulateConstantOffset(instruction->getDataLayout(), sum);
    *offset = sum.getZExtValue();
    return is_constant;
}

uint64_t jet_llvm_capture_offset(LLVMMetadataRef expression)
{
    ArrayRef<uint64_t> steps = unwrap<DIExpression>(expression)->getElements();
    bool is_capture =
        steps.size() >= 3 && steps[0] == dwarf::DW_OP_deref && steps[1] == dwarf::DW_OP_plus_uconst;
    return is_capture ? steps[2] : 0;
}
