/*
 * Find out whether a kernel's sub-groups must run in lock step, and so in the lanes of a vector.
 *
 * Only a group's last sub-group may be short. Where a row of the group is no whole number of them, the kernel
 * is *linear*: it runs the group as one long row, and works out its ids by division.
 *
 * Needs: the builtins linked.
 */
#include "abi/sub_group_size.h"
#include "compiler/analysis/lane_calls.h"

#include "compiler/prepare/prepare.h"
#include <string.h>

enum {
    /* memory(inaccessiblemem: readwrite): the calls keep their order, and no load or store has to. */
    OWN_MEMORY_ONLY = 3 << 2,
};

static unsigned sub_group_size(const struct jet_ir *ir, LLVMValueRef kernel)
{
    static const char name[] = JET_REQUIRED_SUB_GROUP_SIZE;
    unsigned kind = LLVMGetMDKindIDInContext(ir->context, name, strlen(name));
    int64_t size = JET_DEFAULT_SUB_GROUP_SIZE;
    LLVMValueRef node = jet_global_metadata(kernel, kind);
    if (node)
        jet_constant_value(LLVMGetOperand(node, 0), &size);
    return (unsigned)size;
}

static bool rows_hold_whole_sub_groups(const struct jet_kernel *kernel)
{
    const struct jet_launch_facts *facts = &kernel->asked.facts;
    bool is_one_row =
        (facts->flat[1] || facts->local_size[1] == 1) && (facts->flat[2] || facts->local_size[2] == 1);
    return is_one_row ||
           (facts->local_size[0] > 0 && facts->local_size[0] % kernel->found.sub_group_size == 0);
}

void jet_prepare_sub_groups(struct jet_kernel *kernel)
{
    LLVMValueRef original = kernel->original;
    struct jet_ir *ir = kernel->ir;
    kernel->found.sub_group_size = sub_group_size(ir, original);
    if (!jet_is_sub_group_size(kernel->found.sub_group_size)) {
        jet_ir_fail(ir, "the required sub-group size is not 4, 8, 16 or 32", NULL);
        return;
    }
    JET_EACH_FUNCTION (function, ir->module) {
        enum jet_lane_call kind = jet_lane_call_kind(function);
        if (!kind || !LLVMGetFirstUse(function))
            continue;
        kernel->found.in_lock_step = true;
        jet_add_attribute(ir, function, LLVMAttributeFunctionIndex, "convergent");
        jet_add_attribute(ir, function, LLVMAttributeFunctionIndex, "willreturn");
        /* Across a fence, memory changes through pointers that this work-item does not hold. */
        kernel->found.pointers_escape |= kind == JET_LANES_FENCE;
        if (kind == JET_LANES_FENCE)
            continue;
        unsigned memory = LLVMGetEnumAttributeKindForName("memory", strlen("memory"));
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                LLVMCreateEnumAttribute(ir->context, memory, OWN_MEMORY_ONLY));
    }
    kernel->found.is_linear = kernel->found.in_lock_step && !rows_hold_whole_sub_groups(kernel);
}
