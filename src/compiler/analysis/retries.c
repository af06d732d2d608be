#include "compiler/analysis/retries.h"

#include "compiler/analysis/linear.h"

LLVMValueRef jet_without_bit_casts(LLVMValueRef value)
{
    return LLVMIsABitCastInst(value) ? jet_without_bit_casts(LLVMGetOperand(value, 0)) : value;
}

static bool is_member_of(LLVMValueRef value, LLVMValueRef exchange, unsigned index)
{
    return LLVMIsAExtractValueInst(value) && LLVMGetOperand(value, 0) == exchange &&
           LLVMGetIndices(value)[0] == index;
}

static bool is_inside(const struct jet_flow *flow, int header, LLVMBasicBlockRef block)
{
    int place = jet_flow_index(flow, block);
    return place >= header && place <= flow->blocks[header].latch;
}

/* Whether every way round the loop is one on which the exchange has failed. */
static bool repeats_on_failure(const struct jet_flow *flow, int header, LLVMValueRef exchange)
{
    LLVMBasicBlockRef own = LLVMGetInstructionParent(exchange);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(own);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
        !is_member_of(LLVMGetCondition(branch), exchange, 1) ||
        is_inside(flow, header, LLVMGetSuccessor(branch, 0)))
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(flow->blocks[header].ir)); use;
         use = LLVMGetNextUse(use)) {
        LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
        int place = jet_flow_index(flow, from);
        while (place >= header && flow->blocks[place].ir != own)
            place = flow->blocks[place].parent;
        if (is_inside(flow, header, from) && place < header)
            return false;
    }
    return true;
}

static bool expects_what_was_seen(const struct jet_ir *ir, const struct jet_flow *flow, int header,
                                  LLVMValueRef exchange)
{
    LLVMValueRef expected = jet_without_bit_casts(LLVMGetOperand(exchange, 1));
    if (LLVMIsAPHINode(expected) && LLVMGetInstructionParent(expected) == flow->blocks[header].ir) {
        for (unsigned i = 0; i < LLVMCountIncoming(expected); i++)
            if (is_inside(flow, header, LLVMGetIncomingBlock(expected, i)) &&
                !is_member_of(jet_without_bit_casts(LLVMGetIncomingValue(expected, i)), exchange, 0))
                return false;
        return true;
    }
    if (!LLVMIsALoadInst(expected) || !is_inside(flow, header, LLVMGetInstructionParent(expected)))
        return false;
    struct jet_linear read = jet_linear_address(ir, jet_accessed_pointer(expected));
    struct jet_linear written = jet_linear_address(ir, jet_accessed_pointer(exchange));
    return jet_same_terms(&read, &written) && read.constant == written.constant;
}

bool jet_is_retried(const struct jet_ir *ir, const struct jet_flow *flow, LLVMValueRef exchange)
{
    const struct jet_block *block = jet_flow_block_of(flow, exchange);
    return block && block->loop != JET_NO_BLOCK && repeats_on_failure(flow, block->loop, exchange) &&
           expects_what_was_seen(ir, flow, block->loop, exchange);
}

static bool is_used_outside(const struct jet_flow *flow, int header, LLVMValueRef instruction)
{
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use))
        if (!is_inside(flow, header, LLVMGetInstructionParent(LLVMGetUser(use))))
            return true;
    return false;
}

bool jet_only_retries(const struct jet_ir *ir, const struct jet_flow *flow, int header)
{
    bool retries = false, tells = false;
    unsigned exits = 0;
    for (int i = header; i <= flow->blocks[header].latch; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(flow->blocks[i].ir);
        for (unsigned s = 0; s < LLVMGetNumSuccessors(terminator); s++)
            exits += !is_inside(flow, header, LLVMGetSuccessor(terminator, s));
        JET_EACH_INSTRUCTION (each, flow->blocks[i].ir) {
            retries |= flow->blocks[i].loop == header && LLVMIsAAtomicCmpXchgInst(each) &&
                       jet_is_retried(ir, flow, each);
            tells |= LLVMIsAStoreInst(each) || is_used_outside(flow, header, each);
        }
    }
    return retries && (flow->blocks[header].depth == 1 || (exits == 1 && !tells));
}
