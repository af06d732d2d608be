/* The idle check: from the last block to the first, the condition under which the rest has no effect. */
#include "compiler/analysis/objects.h"
#include "compiler/vectorize/assume.h"
#include "compiler/vectorize/row_checks.h"

bool jet_has_own_effects(LLVMBasicBlockRef block)
{
    JET_EACH_INSTRUCTION (instruction, block) {
        bool is_shared =
            LLVMIsAStoreInst(instruction) &&
            jet_parameter_has(jet_find_object(LLVMGetOperand(instruction, 1)), JET_ATTRIBUTE_SHARED);
        if (jet_llvm_has_side_effects(instruction) && !jet_llvm_is_hint(instruction) && !is_shared)
            return true;
    }
    return false;
}

/* Folds constants, so that a check that can never hold is seen to be one. */
static LLVMValueRef join(struct jet_ir *ir, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b)
{
    if (LLVMIsConstant(b))
        return LLVMIsNull(b) == (opcode == LLVMAnd) ? b : a;
    return LLVMIsConstant(a) ? join(ir, opcode, b, a) : LLVMBuildBinOp(ir->builder, opcode, a, b, "");
}

/* True only if the value has this outcome all along the stretch. */
static LLVMValueRef check_outcome(struct jet_check *check, LLVMValueRef value, bool outcome, unsigned depth)
{
    enum {
        MAX_DEPTH = 6
    };
    struct jet_ir *ir = check->shapes->ir;
    LLVMValueRef operands[2];
    struct jet_row_condition condition;
    if (jet_is_fixed_in_row(check->shapes, value)) {
        LLVMValueRef known = LLVMBuildFreeze(ir->builder, jet_check_value(check, value), "");
        return outcome ? known : LLVMBuildNot(ir->builder, known, "");
    }
    if (jet_describe_comparison(check->shapes, value, outcome, &condition))
        return jet_check_condition(check, &condition);
    if (jet_is_negation(value))
        return check_outcome(check, LLVMGetOperand(value, 0), !outcome, depth);
    for (unsigned is_and = 0; is_and < 2 && depth < MAX_DEPTH; is_and++) {
        if (!jet_split_logic(value, is_and, operands))
            continue;
        LLVMValueRef first = check_outcome(check, operands[0], outcome, depth + 1);
        return join(ir, is_and == outcome ? LLVMAnd : LLVMOr, first,
                    check_outcome(check, operands[1], outcome, depth + 1));
    }
    return jet_constant(ir->i1, 0);
}

LLVMValueRef jet_build_idle_check(const struct jet_shapes *shapes)
{
    struct jet_ir *ir = shapes->ir;
    const struct jet_flow *flow = &shapes->flow;
    LLVMValueRef never = jet_constant(ir->i1, 0);
    struct jet_check check;
    jet_begin_check(&check, shapes, "idle_check");

    LLVMValueRef *idle = JET_NEW(ir, LLVMValueRef, (size_t)flow->count);
    for (int i = flow->count - 1; i >= 0; i--) {
        const struct jet_block *block = &flow->blocks[i];
        LLVMValueRef after[2] = {jet_constant(ir->i1, 1), jet_constant(ir->i1, 1)};
        /* A loop may run for ever, or until another work-item has done its part. */
        for (unsigned s = 0; s < block->successor_count; s++)
            after[s] = block->successors[s] > i ? idle[block->successors[s]] : never;
        if (jet_has_own_effects(block->ir)) {
            idle[i] = never;
            continue;
        }
        idle[i] = after[0] == after[1] ? after[0] : join(ir, LLVMAnd, after[0], after[1]);
        for (unsigned s = 0; s < 2 && block->successor_count == 2 && after[0] != after[1]; s++) {
            LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ir));
            if (after[s] != never)
                idle[i] = join(ir, LLVMOr, idle[i],
                               join(ir, LLVMAnd, check_outcome(&check, condition, s == 0, 0), after[s]));
        }
    }
    return jet_end_check(&check, idle[0]);
}
