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

void jet_insert_checks(struct jet_kernel *kernel)
{
    struct jet_checker *c = kernel->checker;
    if (kernel->ir->failure.size > 0)
        return;
    lengthen_launch(c);
    take_names(c);
    jet_find_accesses(c);
    kernel->optimize &= c->access_count <= MOST_OPTIMIZED_CHECKS;
    jet_record_arrivals(c);
    for (size_t i = 0; i < c->access_count; i++)
        jet_find_bounds(c, &c->accesses[i]);
    /* Last first, since cutting a block moves the rest of it. */
    for (size_t i = c->access_count; i-- > 0;)
        jet_guard_access(c, &c->accesses[i]);
    struct jet_values texels = jet_find_calls(c, JET_MARK_TEXEL);
    JET_EACH_VALUE (mark, texels)
        jet_guard_texel(c, mark);
    jet_watch_local_memory(c);
    jet_wind_clock(c);
    jet_emit_check_table(c);

    jet_llvm_infer_address_spaces(kernel->body, JET_PORTABLE_GENERIC);
    if (kernel->optimize)
        jet_run_passes(c->ir, kernel->body, pruning_passes);
}
