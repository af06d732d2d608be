/* The floating-point freedom that build options give, and that a module has without ContractionOff. */
#include "compiler/ir/ir.h"
#include "compiler/spirv/steps.h"

#include <string.h>

static LLVMFastMathFlags allowed_by(unsigned options)
{
    LLVMFastMathFlags flags = options & JET_OPTION_NO_SIGNED_ZEROS ? LLVMFastMathNoSignedZeros : 0;
    if (options & JET_OPTION_FINITE_MATH)
        flags |= LLVMFastMathNoNaNs | LLVMFastMathNoInfs;
    if (options & JET_OPTION_UNSAFE_MATH)
        flags |= LLVMFastMathAll & ~(LLVMFastMathNoNaNs | LLVMFastMathNoInfs);
    return flags;
}

static bool is_spare_product(LLVMValueRef value, LLVMValueRef sum)
{
    return jet_opcode(value) == LLVMFMul && !LLVMGetNextUse(LLVMGetFirstUse(value)) &&
           LLVMGetInstructionParent(value) == LLVMGetInstructionParent(sum);
}

/* An fmuladd rather than a flag, so that every variant of a kernel fuses the same operations. */
static void contract(LLVMBuilderRef builder, LLVMValueRef sum)
{
    unsigned side = is_spare_product(LLVMGetOperand(sum, 0), sum) ? 0 : 1;
    LLVMValueRef product = LLVMGetOperand(sum, side);
    if (!is_spare_product(product, sum))
        return;
    LLVMPositionBuilderBefore(builder, sum);
    LLVMValueRef operands[] = {LLVMGetOperand(product, 0), LLVMGetOperand(product, 1),
                               LLVMGetOperand(sum, 1 - side)};
    if (jet_opcode(sum) == LLVMFSub) {
        LLVMValueRef *subtracted = &operands[side == 0 ? 2 : 0];
        *subtracted = LLVMBuildFNeg(builder, *subtracted, "");
    }
    unsigned fmuladd = LLVMLookupIntrinsicID("llvm.fmuladd", strlen("llvm.fmuladd"));
    LLVMValueRef fused = jet_llvm_build_intrinsic(builder, fmuladd, LLVMTypeOf(sum), operands, 3);
    if (LLVMIsAInstruction(fused))
        LLVMSetFastMathFlags(fused, LLVMGetFastMathFlags(sum) & LLVMGetFastMathFlags(product));
    jet_replace(sum, fused);
    LLVMInstructionEraseFromParent(product);
}

void jet_spirv_relax_arithmetic(LLVMModuleRef module, const struct jet_spirv_job *job)
{
    LLVMFastMathFlags flags = allowed_by(job->option_flags);
    /* The translator says so if no kernel here has ContractionOff. One in another module might. */
    bool may_contract = job->is_whole_program && LLVMGetNamedMetadata(module, "opencl.enable.FP_CONTRACT",
                                                                      strlen("opencl.enable.FP_CONTRACT"));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    JET_EACH_FUNCTION (function, module) {
        JET_EACH_BLOCK (block, function) {
            for (LLVMValueRef each = LLVMGetFirstInstruction(block), next; each; each = next) {
                next = LLVMGetNextInstruction(each);
                if (!LLVMCanValueUseFastMathFlags(each))
                    continue;
                LLVMSetFastMathFlags(each, LLVMGetFastMathFlags(each) | flags);
                if (may_contract && (jet_opcode(each) == LLVMFAdd || jet_opcode(each) == LLVMFSub) &&
                    !(LLVMGetFastMathFlags(each) & LLVMFastMathAllowContract))
                    contract(builder, each);
            }
        }
    }
    LLVMDisposeBuilder(builder);
}
