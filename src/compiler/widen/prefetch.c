/*
 * A group that works on a square of a matrix takes a cache line or two from each of many rows, which the
 * CPU's prefetchers do not follow. So each access asks for what it will reach a few groups further on or, if
 * the group walks along the rows, a few turns.
 */
#include "compiler/widen/wide_access.h"

#include "compiler/analysis/objects.h"
#include "compiler/ir/portable.h"
#include "compiler/kernel/kernel.h"

#include <stdlib.h>

enum {
    GROUPS_AHEAD = 4,
    BYTES_AHEAD = 256,
    MAX_STEPS = 48,
    MAX_DEPTH = 8,
};

struct slope_search {
    struct jet_widener *w;
    unsigned steps;
};

static LLVMValueRef slope_of(struct slope_search *search, LLVMValueRef value);

static LLVMValueRef operand_slope(struct slope_search *search, LLVMValueRef user, unsigned index)
{
    return slope_of(search, LLVMGetOperand(user, index));
}

static LLVMValueRef add(const struct jet_widener *w, LLVMValueRef a, LLVMValueRef b)
{
    return a && b ? LLVMBuildAdd(w->builder, a, b, "") : a ?: b;
}

static LLVMValueRef scale(const struct jet_widener *w, LLVMValueRef slope, int64_t factor)
{
    return slope ? LLVMBuildMul(w->builder, slope, jet_i64(w->ir, factor), "") : NULL;
}

/* The share of one operand in a product or shift, if the other is the same for all. */
static LLVMValueRef product_slope(struct slope_search *search, LLVMValueRef product, unsigned index)
{
    struct jet_widener *w = search->w;
    LLVMValueRef other = LLVMGetOperand(product, !index);
    LLVMValueRef slope =
        jet_is_uniform(jet_shape_of(w->shapes, other)) ? operand_slope(search, product, index) : NULL;
    if (!slope)
        return NULL;
    other = LLVMBuildIntCast2(w->builder, jet_scalar(w, other, 0), w->ir->i64, true, "");
    return LLVMBuildBinOp(w->builder, jet_opcode(product), slope, other, "");
}

/* How much the value grows from one group to the next, as far as that can be seen. NULL stands for 0. */
static LLVMValueRef slope_of(struct slope_search *search, LLVMValueRef value)
{
    struct jet_widener *w = search->w;
    if (LLVMIsAArgument(value)) {
        int64_t step = w->shapes->bundle.seeds[jet_parameter_index(value)].group_step;
        return step ? jet_i64(w->ir, step) : NULL;
    }
    bool is_scalar = jet_is_kind(value, LLVMIntegerTypeKind) || jet_is_kind(value, LLVMPointerTypeKind);
    if (!LLVMIsAInstruction(value) || !is_scalar || ++search->steps > MAX_STEPS)
        return NULL;
    switch (jet_opcode(value)) {
    case LLVMAdd:
    case LLVMOr:
    case LLVMSub: {
        LLVMValueRef left = operand_slope(search, value, 0);
        LLVMValueRef right = operand_slope(search, value, 1);
        return add(w, left, jet_opcode(value) == LLVMSub ? scale(w, right, -1) : right);
    }
    case LLVMGetElementPtr: {
        if (LLVMGetNumOperands(value) != 2)
            return NULL;
        LLVMValueRef base = operand_slope(search, value, 0);
        int64_t size = (int64_t)jet_size_of(w->ir, LLVMGetGEPSourceElementType(value));
        return add(w, base, scale(w, operand_slope(search, value, 1), size));
    }
    case LLVMMul:
        return product_slope(search, value, 0) ?: product_slope(search, value, 1);
    case LLVMShl:
        return product_slope(search, value, 0);
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMFreeze:
    case LLVMAddrSpaceCast:
        return operand_slope(search, value, 0);
    default:
        return NULL;
    }
}

/* Whether the counter of a loop with a barrier moves the address, by steps that no pitch multiplies. */
static bool walks_along_row(LLVMValueRef value, unsigned depth)
{
    if (LLVMIsALoadInst(value)) {
        LLVMValueRef object = jet_find_object(jet_accessed_pointer(value));
        return LLVMIsAArgument(object) && jet_parameter_index(object) == JET_STATE_IN;
    }
    LLVMOpcode opcode = jet_opcode(value);
    bool adds = opcode == LLVMAdd || opcode == LLVMOr || LLVMIsAGetElementPtrInst(value);
    bool scales =
        LLVMIsACastInst(value) || (LLVMIsABinaryOperator(value) && LLVMIsConstant(LLVMGetOperand(value, 1)));
    if (!LLVMIsAInstruction(value) || depth == MAX_DEPTH || !(adds || scales))
        return false;
    for (int k = 0; k < LLVMGetNumOperands(value); k++)
        if (walks_along_row(LLVMGetOperand(value, (unsigned)k), depth + 1))
            return true;
    return false;
}

static bool may_prefetch(const struct jet_access *a)
{
    return a->w->shapes->bundle.prefetches && jet_space_of(a->pointer) == JET_PORTABLE_GLOBAL;
}

static void prefetch(struct jet_ir *ir, LLVMValueRef address, LLVMValueRef distance)
{
    /* For reading, into the second-level cache, as data. */
    LLVMValueRef arguments[] = {jet_build_offset(ir, address, distance), jet_i32(ir, 0), jet_i32(ir, 2),
                                jet_i32(ir, 1)};
    jet_build_intrinsic(ir, "llvm.prefetch", ir->nothing, arguments, 4);
}

void jet_prefetch_dense(const struct jet_access *a)
{
    struct jet_widener *w = a->w;
    if (!may_prefetch(a))
        return;
    LLVMValueRef distance =
        walks_along_row(a->pointer, 0)
            ? jet_i64(w->ir, BYTES_AHEAD)
            : scale(w, slope_of(&(struct slope_search){.w = w}, a->pointer), GROUPS_AHEAD);
    for (unsigned part = 0; distance && part < w->parts; part++)
        if (jet_is_part_emitted(a, part))
            prefetch(w->ir, a->first_addresses[part], distance);
}

void jet_prefetch_lanes(const struct jet_access *a, const LLVMValueRef *addresses)
{
    /* Lanes that are nearer than that would fetch what their neighbours have. */
    bool lie_apart = a->plan.kind == JET_ACCESS_SCATTERED || llabs(a->plan.stride) >= BYTES_AHEAD;
    if (!may_prefetch(a) || a->stored || !lie_apart || !walks_along_row(a->pointer, 0))
        return;
    for (unsigned lane = 0; lane < a->w->lanes; lane++)
        prefetch(a->w->ir, addresses[lane], jet_i64(a->w->ir, BYTES_AHEAD));
}
