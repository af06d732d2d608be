#include "compiler/analysis/access.h"

#include "abi/check.h"
#include "abi/launch_facts.h"
#include "compiler/analysis/linear.h"
#include "compiler/analysis/objects.h"
#include "support/arith.h"

#include <limits.h>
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
    /* Without permutations of two registers, shuffling whole vectors costs more than transposing. */
    bool transposes = jet_is_transposed(shapes, type) &&
                      !(shapes->ir->target->unit.has_mask_registers && stride == count * size &&
                        shapes->bundle.lanes * size * 8 >= shapes->ir->target->unit.bits);
    if (LLVMIsAAtomicRMWInst(instruction) || transposes || stride % size != 0)
        return false;
    int64_t step = stride / size;
    bool leaves_gaps = LLVMIsALoadInst(instruction) || shapes->ir->target->unit.has_mask_registers;
    bool skips = leaves_gaps && step > count && step <= shapes->bundle.lanes;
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

bool jet_is_claim(LLVMValueRef instruction)
{
    return LLVMIsAAtomicRMWInst(instruction) &&
           LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpUSubCond;
}

static bool can_combine(const struct jet_shapes *shapes, LLVMValueRef update)
{
    if (!LLVMIsAAtomicRMWInst(update) || !jet_is_uniform(jet_shape_of(shapes, LLVMGetOperand(update, 0))))
        return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(update);
    return operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub || jet_is_claim(update) ||
           jet_is_floating_update(update) || (jet_reduction_for(update) && !LLVMGetFirstUse(update));
}

static bool can_merge(const struct jet_shapes *shapes, LLVMValueRef update, LLVMValueRef small_object)
{
    return LLVMIsAAtomicRMWInst(update) && !LLVMGetFirstUse(update) && shapes->bundle.lanes >= 4 &&
           small_object &&
           (LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpAdd ||
            LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpSub) &&
           jet_is_uniform(jet_shape_of(shapes, small_object)) &&
           jet_is_uniform(jet_shape_of(shapes, LLVMGetOperand(update, 1))) &&
           jet_shape_of(shapes, LLVMGetOperand(update, 0)).stride == 0;
}

/* The bits that may be set in the offset from its object of a pointer that is no sum. */
static uint64_t offset_bits_of(const struct jet_ir *ir, LLVMValueRef pointer)
{
    int64_t index;
    if (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr &&
        LLVMGetNumOperands(pointer) == 2 && jet_constant_value(LLVMGetOperand(pointer, 1), &index))
        return (uint64_t)index * jet_size_of(ir, LLVMGetGEPSourceElementType(pointer)) |
               offset_bits_of(ir, LLVMGetOperand(pointer, 0));
    return LLVMIsAArgument(pointer) || LLVMIsAAllocaInst(pointer) || LLVMIsAGlobalVariable(pointer)
               ? 0
               : UINT64_MAX;
}

/* An access's alignment may be a false claim, so this goes by the sum of its address. */
static bool is_offset_a_multiple(const struct jet_ir *ir, LLVMValueRef pointer, uint64_t size)
{
    struct jet_linear address = jet_linear_address(ir, pointer);
    uint64_t bits = (uint64_t)address.constant;
    for (unsigned i = 0; i < address.term_count; i++) {
        const struct jet_term *term = &address.terms[i];
        if (!jet_is_kind(term->value, LLVMPointerTypeKind))
            bits |= term->factor << __builtin_ctzll(~jet_llvm_known_bits(term->value, ir->layout).zeros |
                                                    UINT64_C(1) << 63);
        else
            bits |= offset_bits_of(ir, term->value);
    }
    return bits % size == 0;
}

/* The bytes of an object past whose end a whole register can be read, or 0. */
static uint64_t find_table(const struct jet_ir *ir, LLVMValueRef object, unsigned *start)
{
    if (LLVMIsAGlobalVariable(object) && jet_global_metadata(object, jet_margins_kind(ir))) {
        LLVMTypeRef type = LLVMGlobalGetValueType(object);
        *start = (unsigned)jet_size_of(ir, LLVMStructGetTypeAtIndex(type, 0));
        return jet_size_of(ir, LLVMStructGetTypeAtIndex(type, 1));
    }
    if (!LLVMIsAArgument(object) ||
        (jet_space_of(object) != JET_PORTABLE_CONSTANT && jet_space_of(object) != JET_PORTABLE_LOCAL))
        return 0;
    /* Checked code reaches the shadows of a local array from the array's own address. */
    if (jet_space_of(object) == JET_PORTABLE_LOCAL && LLVMGetNamedGlobal(ir->module, JET_CHECKS_SYMBOL))
        return 0;
    return jet_dereferenceable_size(object);
}

static bool plan_table(const struct jet_shapes *shapes, LLVMValueRef load, struct jet_access_plan *plan)
{
    const struct jet_ir *ir = shapes->ir;
    const struct jet_vector_unit *unit = &ir->target->unit;
    if (!LLVMIsALoadInst(load) || !plan->small_object || !unit->permute || shapes->bundle.lanes < 4)
        return false;
    LLVMTypeRef element = jet_element_type(jet_moved_type(ir, load));
    uint64_t registers =
        jet_divide_up(find_table(ir, plan->small_object, &plan->table_start), unit->bits / 8);
    plan->table_registers = (unsigned)registers;
    return registers > 0 && (double)registers <= ir->target->costs.table_registers * unit->bits / 512 &&
           jet_size_of(ir, element) <= 4 &&
           is_offset_a_multiple(ir, LLVMGetOperand(load, 0), jet_size_of(ir, element));
}

unsigned jet_count_private_choices(const struct jet_shapes *shapes, LLVMValueRef access)
{
    const struct jet_ir *ir = shapes->ir;
    LLVMValueRef variable = jet_accessed_pointer(access);
    bool varies = false;
    for (; LLVMIsAGetElementPtrInst(variable) && LLVMGetNumOperands(variable) == 2;
         variable = LLVMGetOperand(variable, 0))
        varies |= !jet_is_lane_uniform(jet_shape_of(shapes, LLVMGetOperand(variable, 1)));
    if (!varies)
        return 0;
    LLVMTypeRef type = jet_is_plain_access(access) ? jet_accessed_type(access) : ir->i1;
    if (!LLVMIsAAllocaInst(variable) || !has_vector_form(ir, type) || jet_element_count(type) > 1 ||
        !is_offset_a_multiple(ir, jet_accessed_pointer(access), jet_size_of(ir, type)))
        return UINT_MAX;
    int64_t copies;
    uint64_t count = jet_size_of(ir, LLVMGetAllocatedType(variable)) / jet_size_of(ir, type);
    return count > 0 && count <= ir->target->unit.registers / 2 &&
                   jet_constant_value(LLVMGetOperand(variable, 0), &copies) && copies == 1
               ? (unsigned)count
               : UINT_MAX;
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
    if (is_plain && LLVMIsAStoreInst(instruction) && jet_is_lane_uniform(shape)) {
        plan.kind = JET_ACCESS_LAST;
        return plan;
    }
    if (can_combine(shapes, instruction)) {
        plan.kind = JET_ACCESS_COMBINED;
        return plan;
    }
    /* Local memory belongs to one thread, so an update there is a load and a store. */
    bool is_local_update = LLVMIsAAtomicRMWInst(instruction) && jet_space_of(pointer) == JET_PORTABLE_LOCAL;
    plan.small_object = jet_find_small_object(shapes->ir, pointer);
    if (plan.small_object && !jet_is_lane_uniform(jet_shape_of(shapes, plan.small_object)))
        plan.small_object = NULL;
    if (!is_local_update && can_merge(shapes, instruction, plan.small_object))
        plan.kind = JET_ACCESS_MERGED;
    if (!(is_plain || is_local_update) || !has_vector_form(shapes->ir, jet_accessed_type(instruction)))
        return plan;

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
    if ((plan.kind != JET_ACCESS_DENSE || plan.tested) && plan_table(shapes, instruction, &plan)) {
        plan.kind = JET_ACCESS_TABLE;
        plan.tested = plan.wraps = false;
    }
    return plan;
}

bool jet_is_lane_by_lane(const struct jet_shapes *shapes, LLVMValueRef access)
{
    enum jet_access_kind kind = jet_plan_access(shapes, access).kind;
    return kind == JET_ACCESS_STRIDED || kind == JET_ACCESS_SCATTERED;
}
