/*
 * Give each pointer that is accessed an offset, and the size and number of its object, as values that follow
 * it through arithmetic, phis and selects. Making a pointer that is out of range is no fault; using it is.
 *
 * A pointer from memory has an unknown object of no size, so that the run time looks at each access. One made
 * from an integer is guessed to stay in the object that the integer came from.
 *
 * Indices are frozen, so that the check and the address agree even where an index has overflowed.
 */
#include "compiler/check/checker.h"

#include <stddef.h>

enum {
    INTEGER_DEPTH = 6,
};

static struct jet_bounds bounds_of(struct jet_checker *c, LLVMValueRef pointer);

static struct jet_bounds remember(struct jet_checker *c, LLVMValueRef pointer, struct jet_bounds bounds)
{
    struct jet_bounds *kept = JET_NEW(c->ir, struct jet_bounds, 1);
    *kept = bounds;
    jet_map_put(c->ir, &c->bounds, pointer, kept);
    return bounds;
}

static struct jet_bounds fixed_bounds(const struct jet_ir *ir, unsigned object, uint64_t size,
                                      bool is_writable)
{
    return (struct jet_bounds){jet_i64(ir, 0), jet_i64(ir, (int64_t)size),
                               jet_i64(ir, is_writable ? (int64_t)size : 0), jet_i32(ir, object)};
}

static uint64_t size_of_variable(const struct jet_checker *c, LLVMValueRef variable)
{
    if (LLVMIsAAllocaInst(variable))
        return jet_size_of(c->ir, LLVMGetAllocatedType(variable));
    if (LLVMIsAGlobalVariable(variable))
        return jet_size_of(c->ir, LLVMGlobalGetValueType(variable));
    LLVMAttributeRef size = LLVMGetEnumAttributeAtIndex(
        c->kernel->body, jet_parameter_index(variable) + 1,
        LLVMGetEnumAttributeKindForName("dereferenceable", sizeof "dereferenceable" - 1));
    return size ? LLVMGetEnumAttributeValue(size) : 0;
}

void jet_describe_variable(struct jet_checker *c, LLVMValueRef variable, int64_t name)
{
    uint64_t size = size_of_variable(c, variable);
    unsigned object = jet_list_variable(c, variable, size, name);
    remember(c, variable, fixed_bounds(c->ir, object, size, jet_space_of(variable) != JET_PORTABLE_CONSTANT));
}

static struct jet_bounds bounds_of_argument(struct jet_checker *c, unsigned index)
{
    const struct jet_arg_info *arg = &c->kernel->asked.info->args[index];
    struct jet_bounds bounds = fixed_bounds(c->ir, JET_FIRST_ARGUMENT_OBJECT + index, arg->size, true);
    if (arg->kind == JET_ARG_VALUE)
        return bounds;

    size_t extent = offsetof(struct jet_checked_launch, extents) + index * sizeof(struct jet_reach);
    LLVMPositionBuilderBefore(c->ir->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(c->kernel->body)));
    bounds.size = bounds.writable_size = jet_build_launch_field(c, extent + offsetof(struct jet_reach, size));
    if (arg->kind == JET_ARG_LOCAL)
        return bounds;
    bounds.writable_size = jet_build_launch_field(c, extent + offsetof(struct jet_reach, writable_size));
    if (!c->kernel->asked.facts.small_buffers)
        bounds.offset = jet_build_launch_field(c, extent + offsetof(struct jet_reach, before));
    return bounds;
}

/* The freeze goes below extensions and scaling, where it hides no narrow index. */
static LLVMValueRef build_frozen_index(struct jet_ir *ir, LLVMValueRef index)
{
    int64_t factor;
    LLVMOpcode opcode = jet_opcode(index);
    if (jet_constant_value(index, &factor))
        return index;
    if (opcode == LLVMSExt || opcode == LLVMZExt)
        return LLVMBuildCast(ir->builder, opcode, LLVMBuildFreeze(ir->builder, LLVMGetOperand(index, 0), ""),
                             ir->i64, "");
    if ((opcode == LLVMMul || opcode == LLVMShl) && jet_constant_value(LLVMGetOperand(index, 1), &factor))
        return LLVMBuildMul(ir->builder, build_frozen_index(ir, LLVMGetOperand(index, 0)),
                            jet_i64(ir, opcode == LLVMMul ? factor : (int64_t)(UINT64_C(1) << (factor & 63))),
                            "");
    return LLVMBuildFreeze(ir->builder, index, "");
}

static struct jet_bounds bounds_of_element(struct jet_checker *c, LLVMValueRef address)
{
    struct jet_ir *ir = c->ir;
    struct jet_bounds bounds = bounds_of(c, LLVMGetOperand(address, 0));
    /* In a loop, that may have come round to this address already. */
    const struct jet_bounds *known = jet_map_get(&c->bounds, address);
    if (known)
        return *known;
    LLVMPositionBuilderBefore(ir->builder, address);
    LLVMValueRef index = build_frozen_index(ir, LLVMGetOperand(address, 1));
    LLVMSetOperand(address, 1, index);
    jet_llvm_drop_poison_flags(address);
    LLVMValueRef size = jet_i64(ir, (int64_t)jet_size_of(ir, LLVMGetGEPSourceElementType(address)));
    bounds.offset = LLVMBuildAdd(ir->builder, bounds.offset, LLVMBuildMul(ir->builder, index, size, ""), "");
    return bounds;
}

static struct jet_bounds bounds_of_phi(struct jet_checker *c, LLVMValueRef phi)
{
    struct jet_ir *ir = c->ir;
    LLVMPositionBuilderBefore(ir->builder, phi);
    struct jet_bounds merged;
    merged.offset = LLVMBuildPhi(ir->builder, ir->i64, "");
    merged.size = LLVMBuildPhi(ir->builder, ir->i64, "");
    merged.writable_size = LLVMBuildPhi(ir->builder, ir->i64, "");
    merged.object = LLVMBuildPhi(ir->builder, ir->i32, "");
    remember(c, phi, merged);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        struct jet_bounds incoming = bounds_of(c, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(merged.offset, &incoming.offset, &from, 1);
        LLVMAddIncoming(merged.size, &incoming.size, &from, 1);
        LLVMAddIncoming(merged.writable_size, &incoming.writable_size, &from, 1);
        LLVMAddIncoming(merged.object, &incoming.object, &from, 1);
    }
    return merged;
}

static struct jet_bounds bounds_of_select(struct jet_checker *c, LLVMValueRef select)
{
    LLVMBuilderRef builder = c->ir->builder;
    struct jet_bounds a = bounds_of(c, LLVMGetOperand(select, 1));
    struct jet_bounds b = bounds_of(c, LLVMGetOperand(select, 2));
    LLVMPositionBuilderBefore(builder, select);
    LLVMValueRef is_a = LLVMBuildFreeze(builder, LLVMGetOperand(select, 0), "");
    LLVMSetOperand(select, 0, is_a);
    a.offset = LLVMBuildSelect(builder, is_a, a.offset, b.offset, "");
    a.size = LLVMBuildSelect(builder, is_a, a.size, b.size, "");
    a.writable_size = LLVMBuildSelect(builder, is_a, a.writable_size, b.writable_size, "");
    a.object = LLVMBuildSelect(builder, is_a, a.object, b.object, "");
    return a;
}

/* Counts the pointers that an integer is made of, and keeps the last. */
static unsigned find_sources(LLVMValueRef integer, unsigned depth, LLVMValueRef *source)
{
    if (LLVMIsAPtrToIntInst(integer)) {
        *source = LLVMGetOperand(integer, 0);
        return 1;
    }
    if (!LLVMIsABinaryOperator(integer) || depth == 0)
        return 0;
    unsigned left = find_sources(LLVMGetOperand(integer, 0), depth - 1, source);
    unsigned right = find_sources(LLVMGetOperand(integer, 1), depth - 1, source);
    /* What is subtracted or mixed in is no origin of the result, and makes the others doubtful. */
    LLVMOpcode opcode = jet_opcode(integer);
    bool keeps = opcode == LLVMAdd || opcode == LLVMAnd || opcode == LLVMOr || (opcode == LLVMSub && !right);
    return (keeps ? 1 : 2) * (left + right);
}

static struct jet_bounds guess_bounds(struct jet_checker *c, LLVMValueRef cast, LLVMValueRef source)
{
    LLVMBuilderRef builder = c->ir->builder;
    struct jet_bounds bounds = bounds_of(c, source);
    LLVMPositionBuilderBefore(builder, cast);
    LLVMValueRef address = LLVMBuildFreeze(builder, LLVMGetOperand(cast, 0), "");
    LLVMSetOperand(cast, 0, address);
    LLVMValueRef moved =
        LLVMBuildSub(builder, address, LLVMBuildPtrToInt(builder, source, c->ir->i64, ""), "");
    bounds.offset = LLVMBuildAdd(builder, bounds.offset, moved, "");
    bounds.object = LLVMBuildOr(builder, bounds.object, jet_i32(c->ir, JET_GUESSED_OBJECT), "");
    return bounds;
}

static bool is_same_pointer(LLVMValueRef pointer)
{
    return LLVMIsAAddrSpaceCastInst(pointer) || LLVMIsAFreezeInst(pointer);
}

static struct jet_bounds find_bounds(struct jet_checker *c, LLVMValueRef pointer)
{
    LLVMValueRef source = NULL;
    if (is_same_pointer(pointer))
        return bounds_of(c, LLVMGetOperand(pointer, 0));
    if (LLVMIsAGetElementPtrInst(pointer))
        return bounds_of_element(c, pointer);
    if (LLVMIsAPHINode(pointer))
        return bounds_of_phi(c, pointer);
    if (LLVMIsASelectInst(pointer))
        return bounds_of_select(c, pointer);
    if (LLVMIsAArgument(pointer))
        return bounds_of_argument(c, jet_parameter_index(pointer) - JET_FIRST_ARGUMENT);
    if (LLVMIsAIntToPtrInst(pointer) && LLVMTypeOf(LLVMGetOperand(pointer, 0)) == c->ir->i64 &&
        find_sources(LLVMGetOperand(pointer, 0), INTEGER_DEPTH, &source) == 1)
        return guess_bounds(c, pointer, source);
    unsigned object = LLVMIsUndef(pointer)                  ? JET_UNSET_OBJECT
                      : LLVMIsAConstantPointerNull(pointer) ? JET_NULL_OBJECT
                                                            : JET_UNKNOWN_OBJECT | JET_GUESSED_OBJECT;
    return fixed_bounds(c->ir, object, 0, false);
}

static struct jet_bounds bounds_of(struct jet_checker *c, LLVMValueRef pointer)
{
    if (LLVMIsAAllocaInst(pointer) && !jet_map_get(&c->bounds, pointer)) {
        int64_t name = -1;
        jet_get_note(c->ir, pointer, JET_NOTE_NAME, &name);
        jet_describe_variable(c, pointer, name);
    }
    const struct jet_bounds *known = jet_map_get(&c->bounds, pointer);
    return known ? *known : remember(c, pointer, find_bounds(c, pointer));
}

struct origins {
    struct jet_map merges;
    LLVMValueRef last;
    bool are_several;
};

static void visit_origins(struct jet_checker *c, struct jet_checked_access *access, LLVMValueRef pointer,
                          struct origins *origins)
{
    while (is_same_pointer(pointer) || LLVMIsAGetElementPtrInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    if (LLVMIsAPHINode(pointer) || LLVMIsASelectInst(pointer)) {
        if (jet_map_get(&origins->merges, pointer))
            return;
        jet_map_put(c->ir, &origins->merges, pointer, pointer);
        for (int i = LLVMIsASelectInst(pointer) != NULL; i < LLVMGetNumOperands(pointer); i++)
            visit_origins(c, access, LLVMGetOperand(pointer, (unsigned)i), origins);
        return;
    }
    if (LLVMIsUndef(pointer) || LLVMIsAConstantPointerNull(pointer))
        return;
    bool is_object = LLVMIsAArgument(pointer) || LLVMIsAAllocaInst(pointer) || LLVMIsAGlobalVariable(pointer);
    access->may_be_guessed |= !is_object;
    access->may_be_local |=
        jet_space_of(pointer) == JET_PORTABLE_LOCAL || jet_space_of(pointer) == JET_PORTABLE_GENERIC;
    access->spaces |= 1U << jet_space_of(pointer);
    origins->are_several |= origins->last && origins->last != pointer;
    origins->last = pointer;
}

void jet_find_bounds(struct jet_checker *c, struct jet_checked_access *access)
{
    access->bounds = bounds_of(c, jet_pointer_of(access));
    struct origins origins = {0};
    visit_origins(c, access, jet_pointer_of(access), &origins);
    access->only_object = origins.are_several || access->may_be_guessed ? NULL : origins.last;
}
