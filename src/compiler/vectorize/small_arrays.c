/*
 * Keep a small private array in registers if lanes index it differently, which would take gathers and
 * scatters.
 *
 *     a[i]        =>    i == 2 ? a[2] : i == 1 ? a[1] : a[0]
 *     a[i] = x    =>    a[0] = i == 0 ? x : a[0];  a[1] = ...
 *
 * Needs: the lanes, and private variables that have no place yet.
 */
#include "compiler/analysis/access.h"
#include "compiler/prepare/prepare.h"
#include "compiler/vectorize/vectorize.h"

#include <limits.h>

static void choose_among_all(struct jet_ir *ir, LLVMValueRef access, unsigned count)
{
    LLVMBuilderRef builder = ir->builder;
    LLVMPositionBuilderBefore(builder, access);
    LLVMValueRef variable = jet_accessed_pointer(access);
    LLVMValueRef offset = jet_i32(ir, 0);
    for (; LLVMIsAGetElementPtrInst(variable); variable = LLVMGetOperand(variable, 0)) {
        LLVMValueRef index = LLVMBuildIntCast2(builder, LLVMGetOperand(variable, 1), ir->i32, true, "");
        LLVMValueRef size = jet_i32(ir, (int64_t)jet_size_of(ir, LLVMGetGEPSourceElementType(variable)));
        offset = LLVMBuildAdd(builder, offset, LLVMBuildMul(builder, index, size, ""), "");
    }

    LLVMTypeRef type = jet_accessed_type(access);
    LLVMValueRef result = NULL;
    for (int64_t k = 0, size = (int64_t)jet_size_of(ir, type); k < count; k++) {
        LLVMValueRef address = jet_build_step(ir, variable, k * size);
        LLVMValueRef element = jet_build_load(ir, type, address, 1);
        LLVMValueRef is_this = LLVMBuildICmp(builder, LLVMIntEQ, offset, jet_i32(ir, k * size), "");
        if (LLVMIsAStoreInst(access))
            jet_build_store(ir, LLVMBuildSelect(builder, is_this, LLVMGetOperand(access, 0), element, ""),
                            address, 1);
        else
            result = result ? LLVMBuildSelect(builder, is_this, element, result, "") : element;
    }
    if (result)
        LLVMReplaceAllUsesWith(access, result);
    LLVMInstructionEraseFromParent(access);
}

static bool has_variables(LLVMValueRef function)
{
    JET_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction))
            return true;
    return false;
}

void jet_promote_small_arrays(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    if (!has_variables(kernel->body))
        return;
    struct jet_shapes shapes;
    struct jet_bundle bundle = jet_describe_bundle(kernel, 1, 1);
    jet_prepare_for_analysis(ir, kernel->body);
    jet_analyze_shapes(ir, &shapes, kernel->body, &bundle);

    struct jet_values instructions = jet_instructions(ir, kernel->body);
    unsigned *counts = JET_NEW(ir, unsigned, instructions.count);
    for (size_t i = 0; i < instructions.count; i++)
        counts[i] = jet_is_plain_access(instructions.items[i])
                        ? jet_count_private_choices(&shapes, instructions.items[i])
                        : 0;
    bool changed = false;
    for (size_t i = 0; i < instructions.count; i++) {
        if (counts[i] > 0 && counts[i] != UINT_MAX) {
            choose_among_all(ir, instructions.items[i], counts[i]);
            changed = true;
        }
    }
    if (!changed)
        return;
    jet_run_passes(ir, kernel->body, "adce");
    jet_promote_variables(kernel, kernel->body);
    jet_run_passes(ir, kernel->body, "early-cse");
}
