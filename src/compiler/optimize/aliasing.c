/*
 * Tell LLVM which parameters point to memory that nothing else reaches.
 *
 * That lets it keep `c[i] += ...` in a register. It is untrue across a barrier, where other work-items write,
 * so a kernel with barriers gets it region by region.
 *
 * Needs: a flat body, and the events of its arguments.
 */
#include "compiler/analysis/objects.h"
#include "compiler/optimize/optimize.h"

static bool holds_pointers(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMPointerTypeKind:
    case LLVMStructTypeKind:
    case LLVMArrayTypeKind:
        return true;
    default:
        return LLVMGetTypeKind(jet_element_type(type)) == LLVMPointerTypeKind;
    }
}

/* A device address can be a number in the source, too. */
static bool makes_pointer_of_number(LLVMValueRef value)
{
    if (LLVMIsAIntToPtrInst(value) ||
        (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMIntToPtr))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, (unsigned)i);
        if (LLVMIsAConstant(operand) && !LLVMIsAGlobalValue(operand) && makes_pointer_of_number(operand))
            return true;
    }
    return false;
}

static bool hides_pointer(LLVMValueRef instruction)
{
    if (makes_pointer_of_number(instruction))
        return true;
    return LLVMIsALoadInst(instruction) && holds_pointers(LLVMTypeOf(instruction)) &&
           !jet_parameter_has(jet_find_object(LLVMGetOperand(instruction, 0)), JET_ATTRIBUTE_IMAGE);
}

/* Whether it may order this work-item's plain accesses with those of another group. */
static bool synchronizes(LLVMValueRef instruction)
{
    LLVMValueRef pointer = jet_accessed_pointer(instruction);
    if (!pointer)
        return LLVMIsAFenceInst(instruction);
    if (jet_is_plain_access(instruction) || jet_space_of(pointer) == JET_PORTABLE_LOCAL ||
        jet_space_of(pointer) == JET_PORTABLE_PRIVATE)
        return false;
    /* An update whose result nobody reads is a counter, and orders nothing. */
    return !LLVMIsAAtomicRMWInst(instruction) || LLVMGetFirstUse(instruction) ||
           LLVMGetOrdering(instruction) != LLVMAtomicOrderingMonotonic;
}

static bool lets_pointers_escape(LLVMValueRef function)
{
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            if (hides_pointer(instruction) || synchronizes(instruction))
                return true;
    return false;
}

void jet_find_escapes(struct jet_kernel *kernel)
{
    kernel->found.pointers_escape |= lets_pointers_escape(kernel->body);
    JET_EACH_VALUE (function, kernel->kept)
        kernel->found.pointers_escape |= lets_pointers_escape(function);
}

/* Arguments that overlap are no trouble while all of them are only read. */
static bool is_disjoint_buffer(const struct jet_kernel *kernel, unsigned index)
{
    uint32_t overlapping = kernel->asked.facts.overlapping;
    if (index >= JET_KNOWN_VALUES || !(overlapping >> index & 1))
        return kernel->asked.facts.disjoint_buffers;
    for (; overlapping; overlapping &= overlapping - 1)
        if (kernel->found.argument_events[__builtin_ctz(overlapping)] &
            (JET_HARDWARE_EVENT(GLOBAL_WRITE) | JET_HARDWARE_EVENT(IMAGE_WRITE)))
            return false;
    return kernel->asked.facts.disjoint_buffers;
}

void jet_mark_disjoint_parameters(const struct jet_kernel *kernel, LLVMValueRef function)
{
    jet_add_attribute(kernel->ir, function, JET_STATE_IN + 1, "noalias");
    jet_add_attribute(kernel->ir, function, JET_STATE_OUT + 1, "noalias");
    if (kernel->found.pointers_escape)
        return;
    jet_add_attribute(kernel->ir, function, JET_PRIVATE + 1, "noalias");
    for (unsigned i = JET_FIRST_ARGUMENT; i < LLVMCountParams(function); i++) {
        unsigned index = i - JET_FIRST_ARGUMENT;
        enum jet_arg_kind kind =
            index < kernel->asked.info->arg_count ? kernel->asked.info->args[index].kind : JET_ARG_LOCAL;
        if (kind == JET_ARG_LOCAL || (kind == JET_ARG_POINTER && is_disjoint_buffer(kernel, index)))
            jet_add_attribute(kernel->ir, function, i + 1, "noalias");
    }
}
