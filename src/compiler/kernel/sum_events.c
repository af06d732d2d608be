/* Sum the hardware events of instructions for each argument, each region and the kernel. */
#include "compiler/ir/kept.h"
#include "compiler/kernel/kernel.h"

static const jet_events LANES_APART = JET_HARDWARE_EVENT(GATHER) | JET_HARDWARE_EVENT(SCATTER);

/* Those of an access to unknown memory that may be the argument's. */
static jet_events share_of(const struct jet_arg_info *arg, jet_events events)
{
    jet_events own = 0;
    if (arg->kind == JET_ARG_LOCAL)
        own = JET_HARDWARE_EVENT(LOCAL_READ) | JET_HARDWARE_EVENT(LOCAL_WRITE);
    else if (arg->kind == JET_ARG_POINTER && arg->address_qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT)
        own = JET_HARDWARE_EVENT(CONSTANT_READ) | JET_HARDWARE_EVENT(CONSTANT_WRITE);
    else if (arg->kind == JET_ARG_POINTER)
        own = JET_HARDWARE_EVENT(GLOBAL_READ) | JET_HARDWARE_EVENT(GLOBAL_WRITE);
    return events & own ? events & (own | LANES_APART | JET_HARDWARE_EVENT(ATOMIC)) : 0;
}

/* Adds to the arguments' sets those events of the function that are in `wanted`. */
static void add_to_arguments(struct jet_kernel *kernel, LLVMValueRef function,
                             const struct jet_shapes *shapes, jet_events wanted)
{
    const struct jet_kernel_info *info = kernel->asked.info;
    jet_events anywhere = 0;
    struct jet_values instructions = jet_instructions(kernel->ir, function);
    JET_EACH_VALUE (instruction, instructions) {
        /* It may find any buffer through a pointer in memory. */
        if (jet_is_kept(jet_callee(instruction)) && kernel->found.pointers_escape)
            anywhere |= jet_call_summary(jet_callee(instruction)).events;
        for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(instruction); k++) {
            LLVMValueRef pointer = LLVMGetOperand(instruction, k);
            jet_events events =
                jet_is_kind(pointer, LLVMPointerTypeKind) ? jet_operand_events(instruction, k, shapes) : 0;
            if (!(events & wanted))
                continue;
            LLVMValueRef owner = jet_find_owner(pointer);
            unsigned index =
                LLVMIsAArgument(owner) ? jet_parameter_index(owner) - JET_FIRST_ARGUMENT : info->arg_count;
            if (index < info->arg_count)
                kernel->found.argument_events[index] |= events & wanted;
            else if (!owner)
                anywhere |= events;
        }
    }
    for (unsigned i = 0; i < info->arg_count; i++)
        kernel->found.argument_events[i] |= share_of(&info->args[i], anywhere) & wanted;
}

void jet_sum_body_events(struct jet_kernel *kernel)
{
    kernel->traits.events = jet_function_events(kernel->body, NULL);
    kernel->found.argument_events = JET_NEW(kernel->ir, jet_events, kernel->asked.info->arg_count + 1);
    add_to_arguments(kernel, kernel->body, NULL, ~(jet_events)0);
}

void jet_sum_region_events(struct jet_kernel *kernel, struct jet_region *region,
                           const struct jet_shapes *shapes)
{
    region->events = jet_function_events(shapes ? shapes->function : region->scalar, shapes);
    for (unsigned i = 0; i < region->successor_count; i++)
        region->events |= region->successors[i] ? JET_HARDWARE_EVENT(BARRIER) : 0;
    /* The body knew better which memory is reached, as it had no pointers kept across barriers. */
    kernel->traits.events |=
        region->events & (LANES_APART | JET_HARDWARE_EVENT(PRIVATE_READ) | JET_HARDWARE_EVENT(PRIVATE_WRITE));
    if (shapes && region->events & LANES_APART)
        add_to_arguments(kernel, shapes->function, shapes, LANES_APART);
}
