/*
 * Carry masks from block to block as 32-bit lanes.
 *
 * Without mask registers, code generation would pack each <N x i1> into narrow lanes at the end of a block,
 * and unpack it at the next use.
 *
 *     m = phi <8 x i1> ...    =>    w = phi <8 x i32> ...;  m = icmp slt w, 0
 *
 * Needs: to run after the last instcombine, which would undo it.
 */
#include "compiler/ir/build.h"
#include "compiler/lower/lower.h"

static bool is_mask(const struct jet_ir *ir, LLVMValueRef value)
{
    return jet_is_kind(value, LLVMVectorTypeKind) && jet_element_type(LLVMTypeOf(value)) == ir->i1;
}

static LLVMTypeRef wide_type(const struct jet_ir *ir, LLVMValueRef mask)
{
    return jet_type_like(LLVMTypeOf(mask), ir->i32);
}

static LLVMValueRef wide_form(struct jet_ir *ir, struct jet_map *wide, LLVMValueRef mask)
{
    LLVMValueRef widened = jet_map_get(wide, mask);
    if (widened)
        return widened;
    if (LLVMIsAInstruction(mask))
        jet_position_after(ir, mask);
    widened = LLVMBuildSExt(ir->builder, mask, wide_type(ir, mask), "");
    jet_map_put(ir, wide, mask, widened);
    return widened;
}

static void narrow_at_uses(struct jet_ir *ir, struct jet_map *wide, LLVMValueRef mask)
{
    struct jet_values users = jet_users(ir, mask);
    JET_EACH_VALUE (user, users) {
        bool is_near =
            LLVMGetInstructionParent(user) == LLVMGetInstructionParent(mask) && !LLVMIsAPHINode(mask);
        if (LLVMIsAPHINode(user) || is_near)
            continue;
        LLVMValueRef widened = wide_form(ir, wide, mask);
        LLVMPositionBuilderBefore(ir->builder, user);
        LLVMValueRef narrow =
            LLVMBuildICmp(ir->builder, LLVMIntSLT, widened, LLVMConstNull(LLVMTypeOf(widened)), "");
        for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(user); k++)
            if (LLVMGetOperand(user, k) == mask)
                LLVMSetOperand(user, k, narrow);
    }
}

void jet_widen_masks(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values masks = {0};
    struct jet_values phis = {0};
    struct jet_map wide = {0};
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions) {
        if (!is_mask(ir, instruction))
            continue;
        jet_values_add(ir, &masks, instruction);
        if (LLVMIsAPHINode(instruction)) {
            LLVMPositionBuilderBefore(ir->builder, instruction);
            jet_map_put(ir, &wide, instruction, LLVMBuildPhi(ir->builder, wide_type(ir, instruction), ""));
            jet_values_add(ir, &phis, instruction);
        }
    }
    for (size_t i = 0; i < phis.count; i++) {
        for (unsigned k = 0; k < LLVMCountIncoming(phis.items[i]); k++) {
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(phis.items[i], k);
            LLVMPositionBuilderBefore(ir->builder, LLVMGetBasicBlockTerminator(from));
            LLVMValueRef incoming = wide_form(ir, &wide, LLVMGetIncomingValue(phis.items[i], k));
            LLVMAddIncoming(jet_map_get(&wide, phis.items[i]), &incoming, &from, 1);
        }
    }
    for (size_t i = 0; i < masks.count; i++)
        narrow_at_uses(ir, &wide, masks.items[i]);
    for (size_t i = 0; i < phis.count; i++)
        jet_replace(phis.items[i], LLVMGetPoison(LLVMTypeOf(phis.items[i])));
}
