/*
 * What is checked for a whole group, between one region and the next.
 *
 * At a barrier that the whole group is not sure to reach together, each work-item notes its arrival, and the
 * run time compares the notes. A barrier that orders a kind of memory also ends the epoch of its race check.
 * Async copies are counted likewise. A sub-group is checked at each call, as it runs in lock step.
 */
#include "compiler/analysis/objects.h"
#include "compiler/check/checker.h"
#include "support/arith.h"

#include <stddef.h>

static void count_copy(struct jet_checker *c, LLVMValueRef mark)
{
    struct jet_ir *ir = c->ir;
    LLVMPositionBuilderBefore(ir->builder, mark);
    LLVMValueRef count = jet_build_step(ir, LLVMGetParam(c->kernel->body, c->copies_parameter),
                                        (int64_t)(c->copy_count++ * sizeof(struct jet_copy_count)));
    LLVMBuildAtomicRMW(ir->builder, LLVMAtomicRMWBinOpAdd, count, jet_i32(ir, 1), LLVMAtomicOrderingMonotonic,
                       false);
    jet_build_store(ir, LLVMGetOperand(mark, 0),
                    jet_build_step(ir, count, offsetof(struct jet_copy_count, place)), 4);
}

void jet_record_arrivals(struct jet_checker *c)
{
    struct jet_ir *ir = c->ir;
    struct jet_values marks = jet_find_calls(c, JET_MARK_BARRIER);
    struct jet_values copy_marks = jet_find_calls(c, JET_MARK_COPY);
    struct jet_shapes group;
    if (marks.count + copy_marks.count > 0)
        jet_analyze_group(ir, &group, c->kernel->body);

    int64_t copies = 0;
    JET_EACH_VALUE (mark, marks) {
        if (!jet_is_masked(&group, mark))
            continue;
        c->kernel->found.may_part = !JET_CHECKS(c, BARRIERS);
        if (c->kernel->found.may_part)
            break;
        LLVMPositionBuilderBefore(ir->builder, mark);
        LLVMValueRef id = LLVMBuildSExt(ir->builder, jet_build_linear_local_id(c), ir->i64, "");
        LLVMValueRef slot = LLVMBuildGEP2(ir->builder, ir->i32,
                                          LLVMGetParam(c->kernel->body, c->arrivals_parameter), &id, 1, "");
        jet_build_store(ir,
                        jet_i32(ir, (copies++ << JET_ARRIVAL_COPY_SHIFT) + jet_constant_operand(mark, 0) + 1),
                        slot, 4);
    }
    if (copies == 0)
        c->arrivals_parameter = 0;

    JET_EACH_VALUE (mark, copy_marks) {
        if (jet_is_masked(&group, mark) && c->copy_count < JET_MAX_COUNTED_COPIES &&
            !c->kernel->found.may_part)
            count_copy(c, mark);
        LLVMInstructionEraseFromParent(mark);
    }
}

void jet_check_sub_groups(const struct jet_checker *c)
{
    struct jet_ir *ir = c->ir;
    struct jet_values marks = jet_find_calls(c, JET_MARK_SUB_GROUP);
    JET_EACH_VALUE (mark, marks) {
        LLVMBasicBlockRef after = jet_open_gap(ir, mark);
        LLVMValueRef count =
            jet_build_intrinsic(ir, "llvm.ctpop", ir->i32, (LLVMValueRef[]){LLVMGetOperand(mark, 1)}, 1);
        LLVMValueRef size = LLVMGetOperand(mark, 2);
        jet_skip_unless_rare(ir, LLVMBuildICmp(ir->builder, LLVMIntULT, count, size, ""), after);
        JET_BUILD_REPORT(c, "jet_checked_sub_group", ir->nothing, LLVMGetOperand(mark, 0), count, size);
        LLVMBuildBr(ir->builder, after);
        LLVMInstructionEraseFromParent(mark);
    }
}

static bool keeps_time(const struct jet_checker *c)
{
    return c->plane_count > 0 || c->has_epochs;
}

void jet_wind_clock(struct jet_checker *c)
{
    struct jet_ir *ir = c->ir;
    struct jet_values marks = jet_find_calls(c, JET_MARK_BARRIER);
    JET_EACH_VALUE (mark, marks) {
        if (keeps_time(c)) {
            jet_add_attribute(ir, c->kernel->body, c->clock_parameter + 1, JET_ATTRIBUTE_SHARED);
            LLVMPositionBuilderBefore(ir->builder, mark);
            LLVMValueRef clock = LLVMGetParam(c->kernel->body, c->clock_parameter);
            jet_build_store(ir, LLVMGetOperand(mark, 1),
                            jet_build_step(ir, clock, offsetof(struct jet_group_clock, fences)), 4);
        }
        LLVMInstructionEraseFromParent(mark);
    }
}

void jet_build_region_check(const struct jet_kernel *kernel, LLVMValueRef *arguments, LLVMBasicBlockRef end)
{
    const struct jet_checker *c = kernel->checker;
    struct jet_ir *ir = kernel->ir;
    if (!keeps_time(c) && !c->arrivals_parameter && !c->follows_local && c->copy_count == 0)
        return;
    LLVMValueRef passed[6] = {
        LLVMBuildPointerCast(ir->builder, arguments[c->clock_parameter], ir->pointer, ""),
        c->arrivals_parameter
            ? LLVMBuildPointerCast(ir->builder, arguments[c->arrivals_parameter], ir->pointer, "")
            : LLVMConstNull(ir->pointer),
        kernel->found.has_barriers ? jet_build_load(ir, ir->i32, arguments[JET_STATE_OUT], 4)
                                   : jet_i32(ir, 0),
    };
    for (unsigned d = 0; d < 3; d++)
        passed[3 + d] = LLVMBuildZExtOrBitCast(ir->builder, arguments[JET_GROUP_ID + d], ir->i64, "");
    LLVMValueRef goes_on = jet_build_named_call(ir, "jet_checked_region", ir->i32, passed, JET_COUNT(passed));
    LLVMBasicBlockRef next = jet_new_block(ir, "");
    jet_build_rare_branch(ir, LLVMBuildIsNotNull(ir->builder, goes_on, ""), next, end);
    LLVMPositionBuilderAtEnd(ir->builder, next);
}
