#include "compiler/analysis/events.h"

#include "abi/printf_arguments.h"
#include "compiler/analysis/access.h"
#include "compiler/analysis/objects.h"

#include "compiler/ir/kept.h"
#include <string.h>

LLVMValueRef jet_find_owner(LLVMValueRef pointer)
{
    LLVMValueRef object = jet_find_object(pointer);
    if (!object || !LLVMIsAInstruction(object) || LLVMIsAAllocaInst(object))
        return object;
    LLVMValueRef holder = LLVMIsALoadInst(object) ? jet_find_object(LLVMGetOperand(object, 0)) : NULL;
    return jet_parameter_has(holder, JET_ATTRIBUTE_IMAGE) ? holder : NULL;
}

static jet_events read_or_write(jet_events read, jet_events write, bool reads, bool writes)
{
    return (reads ? read : 0) | (writes ? write : 0);
}

#define ACCESS(memory)                                                                                       \
    read_or_write(JET_HARDWARE_EVENT(memory##_READ), JET_HARDWARE_EVENT(memory##_WRITE), reads, writes)

static jet_events memory_events(LLVMValueRef pointer, bool reads, bool writes)
{
    LLVMValueRef owner = jet_find_owner(pointer);
    if (jet_parameter_has(owner, JET_ATTRIBUTE_IMAGE) && jet_find_object(pointer) != owner)
        return ACCESS(IMAGE);
    /* The launch's description, an image's, an argument's value, or the group's state between regions. */
    if (jet_parameter_has(owner, JET_ATTRIBUTE_FIXED) || jet_parameter_has(owner, JET_ATTRIBUTE_SHARED))
        return 0;
    unsigned space = jet_space_of(pointer);
    switch (space == JET_PORTABLE_GENERIC && owner ? jet_space_of(owner) : space) {
    case JET_PORTABLE_PRIVATE:
        return ACCESS(PRIVATE);
    case JET_PORTABLE_GLOBAL:
        return ACCESS(GLOBAL);
    case JET_PORTABLE_CONSTANT:
        return ACCESS(CONSTANT);
    case JET_PORTABLE_LOCAL:
        return ACCESS(LOCAL);
    default:
        return ACCESS(PRIVATE) | ACCESS(GLOBAL) | ACCESS(LOCAL);
    }
}

/* Whether each lane makes an access of its own. */
static bool takes_lanes_apart(LLVMValueRef access, const struct jet_shapes *shapes)
{
    if (!shapes || shapes->bundle.lanes == 1)
        return false;
    struct jet_access_plan plan = jet_plan_access(shapes, access);
    if (plan.kind == JET_ACCESS_DENSE)
        return jet_is_masked(shapes, access) && shapes->ir->target->unit.narrowest_masked_bits == 0;
    return plan.kind != JET_ACCESS_TABLE && plan.kind != JET_ACCESS_LAST && plan.kind != JET_ACCESS_UNIFORM &&
           plan.kind != JET_ACCESS_COMBINED;
}

static bool is_printf(LLVMValueRef instruction)
{
    LLVMValueRef callee = jet_callee(instruction);
    return callee && strcmp(jet_symbol_name(callee), JET_PRINTF_IMPORT) == 0;
}

/* Of all that the callee does, what it may do through this pointer. */
static jet_events kept_call_events(LLVMValueRef call, LLVMValueRef pointer)
{
    jet_events all = jet_call_summary(jet_callee(call)).events;
    if (!jet_parameter_has(jet_find_object(pointer), JET_ATTRIBUTE_IMAGE))
        return all & memory_events(pointer, true, true);
    /* The callee may not know it for an image. */
    bool reads = all & (JET_HARDWARE_EVENT(IMAGE_READ) | JET_HARDWARE_EVENT(GLOBAL_READ));
    bool writes = all & (JET_HARDWARE_EVENT(IMAGE_WRITE) | JET_HARDWARE_EVENT(GLOBAL_WRITE));
    return ACCESS(IMAGE);
}

jet_events jet_operand_events(LLVMValueRef instruction, unsigned operand, const struct jet_shapes *shapes)
{
    LLVMValueRef pointer = LLVMGetOperand(instruction, operand);
    if (LLVMIsAMemIntrinsic(instruction))
        return operand < 2 ? memory_events(pointer, operand == 1, operand == 0) : 0;
    if (jet_is_kept(jet_callee(instruction)))
        return operand < LLVMGetNumArgOperands(instruction) ? kept_call_events(instruction, pointer) : 0;
    if (LLVMIsACallInst(instruction)) {
        bool reads = operand < LLVMGetNumArgOperands(instruction) && !jet_llvm_is_hint(instruction) &&
                     (jet_llvm_may_read_memory(instruction) || jet_llvm_has_side_effects(instruction));
        return memory_events(pointer, reads, reads && !is_printf(instruction));
    }
    if (!jet_accessed_pointer(instruction) || operand != (LLVMIsAStoreInst(instruction) ? 1 : 0))
        return 0;

    bool reads = !LLVMIsAStoreInst(instruction);
    bool writes = !LLVMIsALoadInst(instruction);
    jet_events events = memory_events(pointer, reads, writes);
    if ((reads && writes) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic)
        events |= JET_HARDWARE_EVENT(ATOMIC);
    if (events && takes_lanes_apart(instruction, shapes))
        events |= read_or_write(JET_HARDWARE_EVENT(GATHER), JET_HARDWARE_EVENT(SCATTER), reads, writes);
    return events;
}

jet_events jet_instruction_events(LLVMValueRef instruction, const struct jet_shapes *shapes)
{
    if (!jet_accessed_pointer(instruction) && !LLVMIsACallInst(instruction))
        return 0;
    jet_events events = is_printf(instruction) ? JET_HARDWARE_EVENT(PRINTF) : 0;
    if (jet_is_kept(jet_callee(instruction)))
        events |= jet_call_summary(jet_callee(instruction)).events;
    if (jet_is_barrier(instruction))
        events |= JET_HARDWARE_EVENT(BARRIER);
    for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(instruction); k++)
        if (jet_is_kind(LLVMGetOperand(instruction, k), LLVMPointerTypeKind))
            events |= jet_operand_events(instruction, k, shapes);
    return events;
}

jet_events jet_function_events(LLVMValueRef function, const struct jet_shapes *shapes)
{
    jet_events events = 0;
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            events |= jet_instruction_events(instruction, shapes);
    return events;
}
