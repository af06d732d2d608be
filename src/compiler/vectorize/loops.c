#include "compiler/vectorize/rewrites.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/bundle_values.h"
#include "compiler/analysis/linear.h"

enum {
    MAX_PEELED_SIZE = 120,
    MAX_UNROLLED_SIZE = 40,
    /* In bytes: what a lane takes in one piece. */
    WALK_PIECE = 16,
    MAX_UNROLL_COUNT = 8,
};

/* 0 if it holds another loop, or if its latch is not the only way out. */
static unsigned simple_loop_size(const struct jet_flow *flow, int header)
{
    int latch = flow->blocks[header].latch;
    unsigned size = 0;
    for (int i = header; i <= latch; i++) {
        const struct jet_block *block = &flow->blocks[i];
        for (unsigned s = 0; s < block->successor_count; s++)
            if (block->loop != header || (block->successors[s] > latch && i != latch))
                return 0;
        JET_EACH_INSTRUCTION (instruction, block->ir)
            size++;
    }
    return flow->blocks[latch].successor_count == 2 ? size : 0;
}

static LLVMValueRef mapped(const struct jet_map *copies, LLVMValueRef value)
{
    LLVMValueRef copy = jet_map_get(copies, value);
    return copy ? copy : value;
}

static LLVMBasicBlockRef mapped_block(const struct jet_map *copies, LLVMBasicBlockRef block)
{
    return LLVMValueAsBasicBlock(mapped(copies, LLVMBasicBlockAsValue(block)));
}

static void copy_loop(struct jet_ir *ir, const struct jet_flow *flow, int header, struct jet_map *copies)
{
    int latch = flow->blocks[header].latch;
    for (int i = header; i <= latch; i++) {
        LLVMBasicBlockRef copy =
            LLVMInsertBasicBlockInContext(ir->context, flow->blocks[header].ir, "all_on");
        jet_map_put(ir, copies, LLVMBasicBlockAsValue(flow->blocks[i].ir), LLVMBasicBlockAsValue(copy));
        LLVMPositionBuilderAtEnd(ir->builder, copy);
        JET_EACH_INSTRUCTION (original, flow->blocks[i].ir)
            jet_map_put(ir, copies, original,
                        LLVMIsAPHINode(original) ? LLVMBuildPhi(ir->builder, LLVMTypeOf(original), "")
                                                 : jet_build_copy(ir, original));
    }
    for (int i = header; i <= latch; i++) {
        JET_EACH_INSTRUCTION (original, flow->blocks[i].ir) {
            for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(original); k++) {
                LLVMValueRef operand = mapped(copies, LLVMGetOperand(original, k));
                if (LLVMIsAPHINode(original))
                    LLVMAddIncoming(
                        mapped(copies, original), &operand,
                        (LLVMBasicBlockRef[]){mapped_block(copies, LLVMGetIncomingBlock(original, k))}, 1);
                else
                    LLVMSetOperand(mapped(copies, original), k, operand);
            }
        }
    }
}

static LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block)
{
    unsigned edge = 0;
    while (LLVMGetIncomingBlock(phi, edge) != block)
        edge++;
    return LLVMGetIncomingValue(phi, edge);
}

/* preheader -> copy -> (some lane is done) -> handover -> the loop as it was, or its exit */
static void peel(struct jet_ir *ir, const struct jet_flow *flow, int header_index)
{
    const struct jet_block *header = &flow->blocks[header_index];
    LLVMBasicBlockRef latch = flow->blocks[header->latch].ir;
    LLVMBasicBlockRef preheader = flow->blocks[header->parent].ir;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch);
    bool stays_if_true = LLVMGetSuccessor(branch, 0) == header->ir;
    LLVMBasicBlockRef exit = LLVMGetSuccessor(branch, stays_if_true);
    struct jet_map copies = {0};
    copy_loop(ir, flow, header_index, &copies);
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(preheader), 0, mapped_block(&copies, header->ir));

    LLVMValueRef stays = mapped(&copies, LLVMGetCondition(branch));
    LLVMInstructionEraseFromParent(mapped(&copies, branch));
    LLVMPositionBuilderAtEnd(ir->builder, mapped_block(&copies, latch));
    stays = stays_if_true ? stays : LLVMBuildNot(ir->builder, stays, "");
    LLVMBasicBlockRef handover = jet_new_block(ir, "handover");
    LLVMBuildCondBr(ir->builder, jet_build_in_all_lanes(ir, stays), mapped_block(&copies, header->ir),
                    handover);
    LLVMPositionBuilderAtEnd(ir->builder, handover);
    LLVMBuildCondBr(ir->builder, stays, header->ir, exit);

    JET_EACH_PHI (phi, exit)
        LLVMAddIncoming(phi, (LLVMValueRef[]){mapped(&copies, incoming_from(phi, latch))}, &handover, 1);
    /* LLVM-C cannot change a phi's blocks, so the header's are made anew. */
    struct jet_values phis = {0};
    JET_EACH_PHI (phi, header->ir)
        jet_values_add(ir, &phis, phi);
    LLVMValueRef *made = JET_NEW(ir, LLVMValueRef, phis.count);
    for (size_t i = 0; i < phis.count; i++) {
        LLVMValueRef next = incoming_from(phis.items[i], latch);
        LLVMPositionBuilderBefore(ir->builder, phis.items[i]);
        made[i] = LLVMBuildPhi(ir->builder, LLVMTypeOf(next), "");
        LLVMAddIncoming(made[i], (LLVMValueRef[]){mapped(&copies, next), next},
                        (LLVMBasicBlockRef[]){handover, latch}, 2);
    }
    for (size_t i = 0; i < phis.count; i++)
        jet_replace(phis.items[i], made[i]);
}

bool jet_peel_while_all_on(const struct jet_shapes *shapes)
{
    const struct jet_flow *flow = &shapes->flow;
    bool changed = false;
    for (int i = 0; i < flow->count; i++) {
        const struct jet_block *block = &flow->blocks[i];
        if (block->loop != i || flow->blocks[block->parent].masked || !flow->blocks[block->latch].divergent)
            continue;
        unsigned size = simple_loop_size(flow, i);
        if (size > 0 && size <= MAX_PEELED_SIZE) {
            peel(shapes->ir, flow, i);
            changed = true;
        }
    }
    return changed;
}

/* How many bytes the address advances with each turn of a loop of one block, or 0 if that is not fixed. */
static int64_t advance_of(const struct jet_shapes *shapes, LLVMValueRef access)
{
    LLVMBasicBlockRef loop = LLVMGetInstructionParent(access);
    struct jet_linear address = jet_linear_address(shapes->ir, jet_accessed_pointer(access));
    int64_t advance = 0;
    for (unsigned i = 0; i < address.term_count; i++) {
        LLVMValueRef value = address.terms[i].value;
        if (!LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) != loop)
            continue;
        LLVMValueRef next = LLVMIsAPHINode(value) ? incoming_from(value, loop) : value;
        int64_t step;
        if ((jet_opcode(next) != LLVMAdd && !LLVMIsAGetElementPtrInst(next)) ||
            LLVMGetOperand(next, 0) != value || !jet_constant_value(LLVMGetOperand(next, 1), &step))
            return 0;
        uint64_t size =
            LLVMIsAGetElementPtrInst(next) ? jet_size_of(shapes->ir, LLVMGetGEPSourceElementType(next)) : 1;
        advance = (int64_t)((uint64_t)advance + (uint64_t)step * size * address.terms[i].factor);
    }
    return advance;
}

static unsigned unroll_count(const struct jet_shapes *shapes, LLVMBasicBlockRef loop)
{
    JET_EACH_INSTRUCTION (access, loop) {
        if (!jet_is_plain_access(access) || !jet_is_lane_by_lane(shapes, access))
            continue;
        int64_t size = (int64_t)jet_size_of(shapes->ir, jet_accessed_type(access));
        if (size <= 4 && advance_of(shapes, access) == size)
            return size == 1 ? MAX_UNROLL_COUNT : (unsigned)(WALK_PIECE / size);
    }
    return 0;
}

bool jet_unroll_row_walks(const struct jet_shapes *shapes)
{
    const struct jet_flow *flow = &shapes->flow;
    unsigned *counts = JET_NEW(shapes->ir, unsigned, (size_t)flow->count);
    for (int i = 0; i < flow->count; i++) {
        const struct jet_block *block = &flow->blocks[i];
        unsigned size =
            block->loop == i && block->latch == i && !block->divergent ? simple_loop_size(flow, i) : 0;
        counts[i] = size > 0 && size <= MAX_UNROLLED_SIZE ? unroll_count(shapes, block->ir) : 0;
    }
    bool changed = false;
    for (int i = 0; i < flow->count; i++)
        changed |= counts[i] > 0 && jet_llvm_unroll(flow->blocks[i].ir, counts[i]);
    return changed;
}
