/*
 * Replace the calls that builtins/primitives.h declares with launch facts or the body's parameters.
 *
 * Needs:  the calls to be in the body, or those about the work-item in a kept function with its context.
 * Leaves: barriers, and whether the kernel can tell its groups apart.
 */
#include "support/arith.h"

#include "compiler/ir/kept.h"
#include "compiler/prepare/prepare.h"
#include <stddef.h>

typedef LLVMValueRef (*lowering)(struct jet_kernel *kernel, LLVMValueRef call, unsigned parameter);

struct primitive {
    const char *name;
    lowering lower;
    unsigned parameter;
};

/* The launch fact for an image or sampler, or NULL. */
static LLVMValueRef known_handle(const struct jet_kernel *kernel, LLVMValueRef handle)
{
    /* A sampler from SPIR-V points into another address space. */
    while (LLVMIsAAddrSpaceCastInst(handle))
        handle = LLVMGetOperand(handle, 0);
    unsigned count = 0;
    for (unsigned i = 0;
         kernel->asked.facts.knows_handles && i < kernel->asked.info->arg_count && count < JET_KNOWN_HANDLES;
         i++) {
        enum jet_arg_kind kind = kernel->asked.info->args[i].kind;
        /* A block from SPIR-V has its images as mere pointers. */
        if (kind != JET_ARG_IMAGE && kind != JET_ARG_SAMPLER)
            continue;
        if (handle == LLVMGetParam(kernel->body, JET_FIRST_ARGUMENT + i))
            return jet_i32(kernel->ir, kernel->asked.facts.handles[count]);
        count++;
    }
    return NULL;
}

static LLVMValueRef lower_image_view(struct jet_kernel *kernel, LLVMValueRef call, unsigned parameter)
{
    (void)parameter;
    return LLVMBuildPointerCast(kernel->ir->builder, LLVMGetOperand(call, 0), LLVMTypeOf(call), "");
}

static LLVMValueRef lower_image_format(struct jet_kernel *kernel, LLVMValueRef call, unsigned parameter)
{
    (void)parameter;
    LLVMValueRef known = known_handle(kernel, LLVMGetOperand(call, 0));
    return known ? known : jet_build_load(kernel->ir, kernel->ir->i32, LLVMGetOperand(call, 0), 4);
}

static LLVMValueRef lower_sampler_literal(struct jet_kernel *kernel, LLVMValueRef call, unsigned parameter)
{
    (void)parameter;
    return LLVMBuildIntToPtr(kernel->ir->builder, LLVMGetOperand(call, 0), LLVMTypeOf(call), "");
}

static LLVMValueRef lower_sampler_bits(struct jet_kernel *kernel, LLVMValueRef call, unsigned parameter)
{
    (void)parameter;
    LLVMValueRef known = known_handle(kernel, LLVMGetOperand(call, 0));
    return known ? known
                 : LLVMBuildPtrToInt(kernel->ir->builder, LLVMGetOperand(call, 0), kernel->ir->i32, "");
}

static LLVMValueRef lower_has_fma(struct jet_kernel *kernel, LLVMValueRef call, unsigned parameter)
{
    (void)parameter;
    return jet_constant(LLVMTypeOf(call), kernel->ir->target->unit.has_fma);
}

static LLVMValueRef lower_has_avx512(struct jet_kernel *kernel, LLVMValueRef call, unsigned parameter)
{
    (void)parameter;
    return jet_constant(LLVMTypeOf(call), kernel->ir->target->unit.has_mask_registers);
}

static LLVMValueRef lower_take(struct jet_kernel *kernel, LLVMValueRef call, unsigned parameter)
{
    (void)parameter;
    return LLVMBuildAtomicRMW(kernel->ir->builder, LLVMAtomicRMWBinOpUSubCond, LLVMGetOperand(call, 0),
                              LLVMGetOperand(call, 1), LLVMAtomicOrderingAcquire, false);
}

/* The launch fact for a parameter, or -1. */
static int64_t known_parameter(const struct jet_launch_facts *facts, unsigned parameter, unsigned dimension)
{
    int64_t local_size = facts->local_size[dimension] ? facts->local_size[dimension] : -1;
    bool is_flat = facts->flat[dimension];
    switch (parameter) {
    case JET_LOCAL_ID:
        return is_flat || local_size == 1 ? 0 : -1;
    case JET_GLOBAL_ID:
        return is_flat && facts->no_offset ? 0 : -1;
    case JET_GROUP_ID:
        return is_flat ? 0 : -1;
    case JET_LOCAL_SIZE:
        return is_flat ? 1 : local_size;
    case JET_ENQUEUED_LOCAL_SIZE:
        return local_size;
    case JET_GLOBAL_OFFSET:
        return facts->no_offset ? 0 : -1;
    default:
        return is_flat ? 1 : -1;
    }
}

/* Groups too small to fill a vector run as one with their neighbours, if nothing but ids tells them apart. */
static bool merges_groups(const struct jet_kernel *kernel)
{
    const uint16_t *size = kernel->asked.facts.local_size;
    unsigned lanes = kernel->ir->target->unit.bits / 32;
    return kernel->found.shares_nothing && kernel->asked.facts.no_offset && size[0] > 0 && size[0] < lanes &&
           size[1] < lanes && size[2] < lanes;
}

/* Of the body or the kept function that the builder is in. */
static LLVMValueRef fixed_parameter(const struct jet_kernel *kernel, unsigned parameter)
{
    return LLVMGetParam(LLVMGetBasicBlockParent(LLVMGetInsertBlock(kernel->ir->builder)), parameter);
}

static LLVMValueRef build_narrow(struct jet_kernel *kernel, unsigned parameter, unsigned dimension)
{
    return LLVMBuildTrunc(kernel->ir->builder, jet_build_parameter(kernel, parameter, dimension),
                          kernel->ir->i32, "");
}

/* A local or global id, from the linear one. */
static LLVMValueRef build_unfolded_id(struct jet_kernel *kernel, unsigned parameter, unsigned dimension)
{
    LLVMBuilderRef builder = kernel->ir->builder;
    LLVMValueRef id = fixed_parameter(kernel, JET_LOCAL_ID);
    for (unsigned d = 0; d < dimension; d++)
        id = LLVMBuildUDiv(builder, id, build_narrow(kernel, JET_LOCAL_SIZE, d), "");
    id = LLVMBuildURem(builder, id, build_narrow(kernel, JET_LOCAL_SIZE, dimension), "");
    id = LLVMBuildZExt(builder, id, kernel->ir->i64, "");
    if (parameter == JET_LOCAL_ID)
        return id;
    LLVMValueRef first = LLVMBuildMul(builder, jet_build_parameter(kernel, JET_GROUP_ID, dimension),
                                      jet_build_parameter(kernel, JET_ENQUEUED_LOCAL_SIZE, dimension), "");
    first = LLVMBuildAdd(builder, first, jet_build_parameter(kernel, JET_GLOBAL_OFFSET, dimension), "");
    return LLVMBuildAdd(builder, first, id, "");
}

LLVMValueRef jet_build_parameter(struct jet_kernel *kernel, unsigned parameter, unsigned dimension)
{
    struct jet_ir *ir = kernel->ir;
    int64_t known = known_parameter(&kernel->asked.facts, parameter, dimension);
    if (known >= 0)
        return jet_i64(ir, known);
    if (kernel->found.is_linear && parameter < JET_GROUP_ID)
        return build_unfolded_id(kernel, parameter, dimension);
    LLVMValueRef value = fixed_parameter(kernel, parameter + dimension);
    if (merges_groups(kernel) && (parameter == JET_LOCAL_ID || parameter == JET_GROUP_ID)) {
        LLVMValueRef id = fixed_parameter(kernel, JET_GLOBAL_ID + dimension);
        value = LLVMBuildBinOp(ir->builder, parameter == JET_LOCAL_ID ? LLVMURem : LLVMUDiv, id,
                               jet_constant(LLVMTypeOf(id), kernel->asked.facts.local_size[dimension]), "");
    }
    return LLVMBuildZExtOrBitCast(ir->builder, value, ir->i64, "");
}

static LLVMValueRef lower_by_dimension(struct jet_kernel *kernel, LLVMValueRef call, unsigned parameter)
{
    struct jet_ir *ir = kernel->ir;
    if (parameter != JET_GLOBAL_ID && parameter != JET_GLOBAL_SIZE && parameter != JET_GLOBAL_OFFSET)
        kernel->traits.any_local_size = false;

    /* Optimising the library may have merged calls for several dimensions into one. */
    LLVMValueRef dimension = LLVMGetOperand(call, 0);
    LLVMValueRef result = NULL;
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef value = jet_build_parameter(kernel, parameter, d);
        LLVMValueRef is_this = LLVMBuildICmp(ir->builder, LLVMIntEQ, dimension, jet_i32(ir, d), "");
        result = result ? LLVMBuildSelect(ir->builder, is_this, value, result, "") : value;
    }
    return result;
}

static LLVMValueRef lower_sub_group_width(struct jet_kernel *kernel, LLVMValueRef call, unsigned parameter)
{
    (void)parameter;
    return jet_constant(LLVMTypeOf(call), kernel->found.sub_group_size);
}

static LLVMValueRef lower_sub_group_lane(struct jet_kernel *kernel, LLVMValueRef call, unsigned parameter)
{
    LLVMBuilderRef builder = kernel->ir->builder;
    LLVMValueRef id = fixed_parameter(kernel, parameter);
    if (!kernel->found.in_lock_step) {
        kernel->traits.any_local_size = false;
        id = build_narrow(kernel, JET_LOCAL_ID, 2);
        for (unsigned d = 2; d-- > 0;)
            id = LLVMBuildAdd(builder, LLVMBuildMul(builder, id, build_narrow(kernel, JET_LOCAL_SIZE, d), ""),
                              build_narrow(kernel, JET_LOCAL_ID, d), "");
    }
    return LLVMBuildAnd(builder, id, jet_constant(LLVMTypeOf(call), kernel->found.sub_group_size - 1), "");
}

static LLVMValueRef lower_to_parameter(struct jet_kernel *kernel, LLVMValueRef call, unsigned parameter)
{
    (void)call;
    return fixed_parameter(kernel, parameter);
}

static LLVMValueRef launch_field(struct jet_kernel *kernel, size_t offset)
{
    LLVMValueRef launch = fixed_parameter(kernel, JET_LAUNCH);
    return jet_build_load(kernel->ir, kernel->ir->i64, jet_build_step(kernel->ir, launch, (int64_t)offset),
                          8);
}

static LLVMValueRef lower_is_in_space(struct jet_kernel *kernel, LLVMValueRef call, unsigned space)
{
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef pointer = LLVMGetOperand(call, 0);
    bool is_local = space == JET_PORTABLE_LOCAL;
    LLVMValueRef start = launch_field(kernel, is_local ? offsetof(struct jet_launch, local_memory)
                                                       : offsetof(struct jet_launch, private_memory));
    LLVMValueRef size = launch_field(kernel, is_local ? offsetof(struct jet_launch, local_memory_size)
                                                      : offsetof(struct jet_launch, private_memory_size));
    LLVMValueRef offset =
        LLVMBuildSub(ir->builder, LLVMBuildPtrToInt(ir->builder, pointer, ir->i64, ""), start, "");
    return LLVMBuildICmp(ir->builder, LLVMIntULT, offset, size, "");
}

static void lower_all(struct jet_kernel *kernel, const struct primitive *primitives, size_t count,
                      bool body_only)
{
    struct jet_ir *ir = kernel->ir;
    for (size_t i = 0; i < count; i++) {
        JET_EACH_FUNCTION (function, ir->module) {
            if (!LLVMIsDeclaration(function) || !jet_is_named(function, primitives[i].name))
                continue;
            struct jet_values calls = jet_users(ir, function);
            JET_EACH_VALUE (call, calls) {
                LLVMValueRef caller = jet_function_of(call);
                if (body_only && caller != kernel->body && !jet_is_kept(caller))
                    continue;
                LLVMPositionBuilderBefore(ir->builder, call);
                jet_replace(call, primitives[i].lower(kernel, call, primitives[i].parameter));
            }
        }
    }
}

void jet_lower_handles(struct jet_kernel *kernel)
{
    static const struct primitive everywhere[] = {
        {"__jet_has_fma", lower_has_fma, 0},
        {"__jet_has_scaling", lower_has_avx512, 0},
        {"__jet_has_estimates", lower_has_avx512, 0},
        {"__jet_sub_group_width", lower_sub_group_width, 0},
        {"__jet_take", lower_take, 0},
        {"__translate_sampler_initializer", lower_sampler_literal, 0},
    };
    static const struct primitive in_body[] = {
        {"__jet_image_view", lower_image_view, 0},
        {"__jet_image_format", lower_image_format, 0},
        {"__jet_sampler_bits", lower_sampler_bits, 0},
    };
    lower_all(kernel, everywhere, JET_COUNT(everywhere), false);
    lower_all(kernel, in_body, JET_COUNT(in_body), true);
}

void jet_lower_work_item_primitives(struct jet_kernel *kernel)
{
    static const struct primitive primitives[] = {
        {"__jet_local_id", lower_by_dimension, JET_LOCAL_ID},
        {"__jet_global_id", lower_by_dimension, JET_GLOBAL_ID},
        {"__jet_group_id", lower_by_dimension, JET_GROUP_ID},
        {"__jet_local_size", lower_by_dimension, JET_LOCAL_SIZE},
        {"__jet_enqueued_local_size", lower_by_dimension, JET_ENQUEUED_LOCAL_SIZE},
        {"__jet_global_size", lower_by_dimension, JET_GLOBAL_SIZE},
        {"__jet_global_offset", lower_by_dimension, JET_GLOBAL_OFFSET},
        {"__jet_group_count", lower_by_dimension, JET_GROUP_COUNT},
        {"__jet_work_dimensions", lower_to_parameter, JET_DIMENSIONS},
        {"__jet_sub_group_lane", lower_sub_group_lane, JET_LANE},
        {"__jet_is_local", lower_is_in_space, JET_PORTABLE_LOCAL},
        {"__jet_is_private", lower_is_in_space, JET_PORTABLE_PRIVATE},
    };
    LLVMValueRef barrier = LLVMGetNamedFunction(kernel->ir->module, "__jet_barrier");
    kernel->found.has_barriers = barrier && LLVMGetFirstUse(barrier);
    if (kernel->found.has_barriers) {
        /* Each copy of a barrier would be one more region. */
        jet_add_attribute(kernel->ir, barrier, LLVMAttributeFunctionIndex, "convergent");
        jet_add_attribute(kernel->ir, barrier, LLVMAttributeFunctionIndex, "noduplicate");
    }

    bool has_local_memory = kernel->local_variables.count > 0;
    for (unsigned i = 0; i < kernel->asked.info->arg_count; i++)
        has_local_memory |= kernel->asked.info->args[i].kind == JET_ARG_LOCAL;
    kernel->found.shares_nothing =
        !kernel->found.has_barriers && !has_local_memory && !kernel->found.in_lock_step;
    kernel->traits.any_local_size = kernel->found.shares_nothing;
    lower_all(kernel, primitives, JET_COUNT(primitives), true);
    kernel->traits.ignores_groups = kernel->traits.any_local_size || merges_groups(kernel);
}
