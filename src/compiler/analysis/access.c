#include "compiler/analysis/access.h"

#include "compiler/analysis/objects.h"
#include "support/arith.h"

#include <stdlib.h>

enum {
    /* In elements. Past this, loading whole vectors and dropping most of them does not pay. */
    MAX_DENSE_STRIDE = 4,
    /* In bytes. A bundle with such strides stays well inside the margin of JET_SMALL_LIMIT. */
    MAX_SMALL_STRIDE = 1 << 15,
};

LLVMTypeRef jet_moved_type(const struct jet_ir *ir, LLVMValueRef access)
{
    LLVMTypeRef type = jet_accessed_type(access);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return type;
    unsigned bits = jet_bits_of(ir, jet_element_type(type));
    unsigned total = bits * jet_element_count(type);
    if ((bits != 8 && bits != 16) || (total != 16 && total % 32 != 0))
        return type;
    return total <= 32 ? LLVMIntTypeInContext(ir->context, total) : LLVMVectorType(ir->i32, total / 32);
}

bool jet_is_transposed(const struct jet_shapes *shapes, LLVMTypeRef type)
{
    return jet_element_count(type) >= 3 && jet_bits_of(shapes->ir, jet_element_type(type)) == 32 &&
           shapes->bundle.lanes % 4 == 0;
}

static bool has_vector_form(const struct jet_ir *ir, LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    unsigned bits = jet_bits_of(ir, jet_element_type(type));
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && jet_is_power_of_two(bits) &&
           bits >= 8 && bits <= 64;
}

static bool is_dense(const struct jet_shapes *shapes, LLVMValueRef instruction, int64_t stride)
{
    LLVMTypeRef type = jet_moved_type(shapes->ir, instruction);
    int64_t count = jet_element_count(type);
    int64_t size = (int64_t)jet_size_of(shapes->ir, jet_element_type(type));
    if (LLVMIsAAtomicRMWInst(instruction) || jet_is_transposed(shapes, type) || stride % size != 0)
        return false;
    int64_t step = stride / size;
    bool skips = LLVMIsALoadInst(instruction) && step > count && step <= shapes->bundle.lanes;
    return (step == -1 && count == 1) || (step <= MAX_DENSE_STRIDE && (step == count || skips));
}

const char *jet_reduction_for(LLVMValueRef update)
{
    static const char *const reductions[] = {
        [LLVMAtomicRMWBinOpAnd] = "llvm.vector.reduce.and",
        [LLVMAtomicRMWBinOpOr] = "llvm.vector.reduce.or",
        [LLVMAtomicRMWBinOpMax] = "llvm.vector.reduce.smax",
        [LLVMAtomicRMWBinOpMin] = "llvm.vector.reduce.smin",
        [LLVMAtomicRMWBinOpUMax] = "llvm.vector.reduce.umax",
        [LLVMAtomicRMWBinOpUMin] = "llvm.vector.reduce.umin",
    };
    size_t operation = LLVMGetAtomicRMWBinOp(update);
    return operation < JET_COUNT(reductions) ? reductions[operation] : NULL;
}

bool jet_is_floating_update(LLVMValueRef update)
{
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(update);
    return operation == LLVMAtomicRMWBinOpFAdd || operation == LLVMAtomicRMWBinOpFSub ||
           operation == LLVMAtomicRMWBinOpFMin || operation == LLVMAtomicRMWBinOpFMax;
}

static bool can_combine(const struct jet_shapes *shapes, LLVMValueRef update)
{
    if (!LLVMIsAAtomicRMWInst(update) || !jet_is_uniform(jet_shape_of(shapes, LLVMGetOperand(update, 0))))
        return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(update);
    return operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub ||
           jet_is_floating_update(update) || (jet_reduction_for(update) && !LLVMGetFirstUse(update));
}

struct jet_access_plan jet_plan_access(const struct jet_shapes *shapes, LLVMValueRef instruction)
{
    LLVMValueRef pointer = jet_accessed_pointer(instruction);
    struct jet_shape shape = jet_shape_of(shapes, pointer);
    struct jet_access_plan plan = {.kind = JET_ACCESS_SERIAL, .stride = shape.stride};
    bool is_plain = jet_is_plain_access(instruction);
    if (is_plain && jet_is_lane_uniform(jet_shape_of(shapes, instruction))) {
        plan.kind = JET_ACCESS_UNIFORM;
        return plan;
    }
    if (can_combine(shapes, instruction)) {
        plan.kind = JET_ACCESS_COMBINED;
        return plan;
    }
    /* Local memory belongs to one thread, so an update there is a load and a store. */
    bool is_local_update = LLVMIsAAtomicRMWInst(instruction) && jet_space_of(pointer) == JET_PORTABLE_LOCAL;
    if (!(is_plain || is_local_update) || !has_vector_form(shapes->ir, jet_accessed_type(instruction)))
        return plan;

    plan.small_object = jet_find_small_object(shapes->ir, pointer);
    if (plan.small_object && !jet_is_lane_uniform(jet_shape_of(shapes, plan.small_object)))
        plan.small_object = NULL;
    bool holds =
        shape.trust == JET_EXACT || (shape.trust == JET_WHEN_ALL_ON && !jet_is_masked(shapes, instruction));
    plan.wraps =
        !holds && shape.trust >= JET_LOW_BITS && plan.small_object && llabs(shape.stride) <= MAX_SMALL_STRIDE;

    plan.kind = JET_ACCESS_SCATTERED;
    if (holds || plan.wraps) {
        plan.kind = is_dense(shapes, instruction, shape.stride) ? JET_ACCESS_DENSE : JET_ACCESS_STRIDED;
    } else if (shape.trust != JET_VARYING && is_dense(shapes, instruction, shape.stride)) {
        plan.kind = JET_ACCESS_DENSE;
        plan.tested = true;
    } else if (shape.trust != JET_VARYING && shape.stride == 0 && LLVMIsALoadInst(instruction)) {
        plan.kind = JET_ACCESS_UNIFORM;
        plan.tested = true;
    }
    return plan;
}

bool jet_is_lane_by_lane(const struct jet_shapes *shapes, LLVMValueRef access)
{
    enum jet_access_kind kind = jet_plan_access(shapes, access).kind;
    return kind == JET_ACCESS_STRIDED || kind == JET_ACCESS_SCATTERED;
}
