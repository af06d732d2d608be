/*
 * Let volatile private variables into registers.
 *
 * Only one thread sees private and local memory, so all that `volatile` can do there is to keep relaxed math
 * from seeing through a value, as in a compensated sum. A kernel with such an access therefore gives up the
 * relaxations that would, and the accesses themselves are free to become plain ones: here for private
 * variables, and in jet_normalize_addresses for the rest.
 *
 * Needs: the program's own functions alone, before any optimisation.
 */
#include "compiler/prepare/prepare.h"

static const LLVMFastMathFlags SEE_THROUGH_VALUES =
    LLVMFastMathAllowReassoc | LLVMFastMathNoSignedZeros | LLVMFastMathAllowContract;

static bool is_volatile_scratch(LLVMValueRef access)
{
    return (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) && LLVMGetVolatile(access) &&
           jet_space_of(jet_accessed_pointer(access)) != JET_PORTABLE_GLOBAL;
}

static void compute_as_written(LLVMValueRef function)
{
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            if (LLVMCanValueUseFastMathFlags(instruction))
                jet_llvm_set_math_flags(instruction, LLVMGetFastMathFlags(instruction) & ~SEE_THROUGH_VALUES);
}

void jet_release_volatile_variables(struct jet_ir *ir)
{
    bool has_volatile = false;
    JET_EACH_FUNCTION (function, ir->module) {
        JET_EACH_BLOCK (block, function) {
            JET_EACH_INSTRUCTION (access, block) {
                if (!is_volatile_scratch(access))
                    continue;
                has_volatile = true;
                if (jet_space_of(jet_accessed_pointer(access)) == JET_PORTABLE_PRIVATE)
                    LLVMSetVolatile(access, false);
            }
        }
    }
    if (has_volatile)
        JET_EACH_FUNCTION (function, ir->module)
            compute_as_written(function);
}
