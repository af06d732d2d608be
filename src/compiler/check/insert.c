/* Turn the marks of places.c into checks: the steps, in order. */
#include "compiler/check/checker.h"

#include <string.h>

enum {
    /* Each check is a branch, and LLVM's time to optimise grows with the square of their number. */
    MOST_OPTIMIZED_CHECKS = 500,
};

/* For the checks that loop bounds decide. Those would keep the loops from being unrolled. */
static const char pruning_passes[] = "early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
                                     "constraint-elimination,correlated-propagation,simplifycfg";

static void take_name(struct jet_checker *c, LLVMValueRef variable, int64_t name)
{
    unsigned parameter = LLVMIsAArgument(variable) ? jet_parameter_index(variable) : 0;
    if (name == JET_NAME_OF_CLOCK) {
        c->clock_parameter = parameter;
    } else if (name == JET_NAME_OF_ARRIVALS) {
        c->arrivals_parameter = parameter;
    } else if (name == JET_NAME_OF_COPIES) {
        c->copies_parameter = parameter;
    } else if (LLVMIsAAllocaInst(variable)) {
        jet_set_note(c->ir, variable, JET_NOTE_NAME, name);
    } else if (LLVMIsAGlobalVariable(variable) ||
               parameter >= JET_FIRST_ARGUMENT + c->kernel->asked.info->arg_count) {
        jet_describe_variable(c, variable, name);
    }
}

static void take_names(struct jet_checker *c)
{
    struct jet_values marks = jet_find_calls(c, JET_MARK_NAME);
    JET_EACH_VALUE (mark, marks) {
        take_name(c, LLVMGetOperand(mark, 0), jet_constant_operand(mark, 1));
        LLVMInstructionEraseFromParent(mark);
    }
}

/* So that the extents can be loaded ahead of the branches that lead to them. */
static void lengthen_launch(const struct jet_checker *c)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("dereferenceable", strlen("dereferenceable"));
    size_t size =
        sizeof(struct jet_checked_launch) + c->kernel->asked.info->arg_count * sizeof(struct jet_reach);
    LLVMAddAttributeAtIndex(c->kernel->body, JET_LAUNCH + 1,
                            LLVMCreateEnumAttribute(c->ir->context, kind, size));
}

/* An access that is watched for races on global memory makes more code. */
static size_t weigh_checks(const struct jet_checker *c)
{
    size_t weight = c->access_count;
    for (size_t i = 0; i < c->access_count; i++) {
        int argument = jet_argument_of(c, &c->accesses[i]);
        weight += argument >= 0 && c->watches[argument] & JET_GRAIN_MASK;
    }
    return weight;
}

void jet_insert_checks(struct jet_kernel *kernel)
{
    struct jet_checker *c = kernel->checker;
    if (kernel->ir->failure.size > 0)
        return;
    lengthen_launch(c);
    take_names(c);
    /* So that an index shows when it is the global id. */
    if (JET_CHECKS(c, GLOBAL_RACES))
        jet_run_passes(c->ir, kernel->body, "instsimplify");
    jet_find_accesses(c);
    c->watches = JET_NEW(c->ir, uint8_t, kernel->asked.info->arg_count + 1);
    /* The barriers of sub-groups start no epoch, so a kernel that has any is trusted within each sub-group.
     */
    c->party_size = jet_find_calls(c, "__jet_lanes_fence").count > 0 ? kernel->found.sub_group_size : 1;
    jet_record_arrivals(c);
    for (size_t i = 0; i < c->access_count; i++)
        jet_find_bounds(c, &c->accesses[i]);
    jet_plan_global_watch(c);
    kernel->optimize &= weigh_checks(c) <= MOST_OPTIMIZED_CHECKS;
    /* Last first, since cutting a block moves the rest of it. */
    for (size_t i = c->access_count; i-- > 0;)
        jet_guard_access(c, &c->accesses[i]);
    struct jet_values texels = jet_find_calls(c, JET_MARK_TEXEL);
    JET_EACH_VALUE (mark, texels)
        jet_guard_texel(c, mark);
    jet_follow_unset_values(c);
    for (size_t i = 0; i < c->access_count; i++) {
        jet_check_use(c, &c->accesses[i]);
        jet_note_footprint(c, &c->accesses[i]);
        jet_watch_global_access(c, &c->accesses[i]);
    }
    jet_check_sub_groups(c);
    jet_watch_local_memory(c);
    jet_wind_clock(c);
    jet_emit_check_table(c);

    jet_llvm_infer_address_spaces(kernel->body, JET_PORTABLE_GENERIC);
    jet_run_passes(c->ir, kernel->body, kernel->optimize ? pruning_passes : "dce");
}
