/*
 * Move private variables into registers, and give those that were never set a value.
 *
 * SROA leaves `undef` for an unset variable, and `poison` for a read beside an array. LLVM takes a branch on
 * either as never reached, lets an undef differ from use to use, and spreads poison even through `0 * x`.
 * Both become 0, and a pointer beside an array leads to zeros. What stays in memory holds whatever was there.
 *
 * Needs: to take the place of SROA wherever that sees the program's variables.
 */
#include "compiler/prepare/prepare.h"

/* Poison is also how a vector that is about to be filled starts, and a shuffle's missing operand. */
static bool is_unset(const struct jet_kernel *kernel, LLVMValueRef user, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(user, index);
    /* A check tells a pointer that was never set from a null one. */
    if (kernel->asked.checked && jet_is_kind(operand, LLVMPointerTypeKind))
        return false;
    bool is_filler = LLVMIsAShuffleVectorInst(user) ||
                     (index == 0 && (LLVMIsAInsertElementInst(user) || LLVMIsAInsertValueInst(user)));
    return LLVMIsUndef(operand) && !(is_filler && LLVMIsPoison(operand));
}

static bool is_only_read(LLVMValueRef pointer)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool derives = LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user);
        if (derives ? !is_only_read(user) : !LLVMIsALoadInst(user) && !jet_llvm_is_hint(user))
            return false;
    }
    return true;
}

/* Instcombine would make undef of all that is read from it. */
static void clear_array(struct jet_ir *ir, LLVMValueRef array)
{
    struct jet_values users = jet_users(ir, array);
    JET_EACH_VALUE (user, users)
        if (jet_llvm_is_hint(user))
            LLVMInstructionEraseFromParent(user);
    LLVMValueRef first = array;
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBefore(ir->builder, first);
    LLVMBuildMemSet(ir->builder, array, jet_constant(ir->i8, 0),
                    jet_i64(ir, (int64_t)jet_size_of(ir, LLVMGetAllocatedType(array))),
                    LLVMGetAlignment(array));
}

/* SROA makes poison of a pointer that strays, where a choice between it and a good one is read. */
static bool is_stray_pointer(const struct jet_ir *ir, LLVMValueRef operand)
{
    return LLVMIsPoison(operand) && LLVMTypeOf(operand) == ir->pointer;
}

static LLVMValueRef add_zeros(struct jet_ir *ir, LLVMValueRef function)
{
    LLVMPositionBuilderBefore(ir->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef zeros = LLVMBuildAlloca(ir->builder, LLVMArrayType2(ir->i8, JET_SCRATCH_PADDING), "");
    LLVMSetAlignment(zeros, JET_SCRATCH_PADDING);
    clear_array(ir, zeros);
    return zeros;
}

/* Whether there were any. */
static bool redirect_stray_pointers(struct jet_ir *ir, LLVMValueRef function)
{
    LLVMValueRef zeros = NULL;
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions) {
        bool may_be_read = LLVMIsALoadInst(instruction) || LLVMIsAPHINode(instruction) ||
                           LLVMIsASelectInst(instruction) || LLVMIsAGetElementPtrInst(instruction);
        for (unsigned k = 0; may_be_read && k < (unsigned)LLVMGetNumOperands(instruction); k++) {
            if (is_stray_pointer(ir, LLVMGetOperand(instruction, k))) {
                zeros = zeros ?: add_zeros(ir, function);
                LLVMSetOperand(instruction, k, zeros);
            }
        }
    }
    return zeros;
}

static void set_unset_values(const struct jet_kernel *kernel, LLVMValueRef function)
{
    JET_EACH_BLOCK (block, function) {
        JET_EACH_INSTRUCTION (instruction, block) {
            if (LLVMIsAAllocaInst(instruction) && is_only_read(instruction))
                clear_array(kernel->ir, instruction);
            for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(instruction); k++)
                if (is_unset(kernel, instruction, k))
                    LLVMSetOperand(instruction, k, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(instruction, k))));
        }
    }
}

void jet_promote_variables(const struct jet_kernel *kernel, LLVMValueRef function)
{
    jet_run_passes(kernel->ir, function, function ? "sroa" : "function(sroa)");
    JET_EACH_FUNCTION (each, kernel->ir->module) {
        if (function && each != function)
            continue;
        if (!kernel->asked.checked && redirect_stray_pointers(kernel->ir, each))
            jet_run_passes(kernel->ir, each, "sroa");
        set_unset_values(kernel, each);
    }
}
