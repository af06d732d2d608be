/*
 * Create the body (see kernel.h): a function that calls the kernel, with a parameter for all that the launch
 * or the work-item decides, and attributes for what the launch facts say of them.
 *
 * Needs:  one kernel with its builtins, and the size of its sub-groups.
 * Leaves: the body, and the places of local variables.
 */
#include "abi/image_view.h"
#include "compiler/analysis/objects.h"
#include "support/arith.h"
#include "support/storage.h"

#include "compiler/prepare/prepare.h"
#include <string.h>

static const char *const parameter_names[JET_FIRST_ARGUMENT] = {
    "local_id.x", "local_id.y", "local_id.z", "global_id.x",   "global_id.y",   "global_id.z",
    "group_id.x", "group_id.y", "group_id.z", "local_size.x",  "local_size.y",  "local_size.z",
    "enqueued.x", "enqueued.y", "enqueued.z", "global_size.x", "global_size.y", "global_size.z",
    "offset.x",   "offset.y",   "offset.z",   "group_count.x", "group_count.y", "group_count.z",
    "dimensions", "lane",       "region",     "private",       "state.in",      "state.out",
    "launch",
};

static bool is_bounded_by_group(unsigned parameter)
{
    return parameter < JET_GLOBAL_ID || (parameter >= JET_LOCAL_SIZE && parameter < JET_GLOBAL_SIZE) ||
           parameter >= JET_DIMENSIONS;
}

static void add_sized_attribute(struct jet_kernel *kernel, unsigned parameter, const char *name,
                                uint64_t value)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(kernel->body, parameter + 1,
                            LLVMCreateEnumAttribute(kernel->ir->context, kind, value));
}

static void add_range(struct jet_kernel *kernel, unsigned parameter)
{
    uint64_t lowest = 0;
    uint64_t limit =
        is_bounded_by_group(parameter) ? jet_largest_group(&kernel->asked.facts) + 1 : JET_SMALL_LIMIT;
    if (parameter < JET_GLOBAL_ID && kernel->asked.facts.local_size[parameter])
        limit = kernel->found.is_linear ? jet_known_tile_size(kernel, parameter)
                                        : kernel->asked.facts.local_size[parameter];
    if (parameter >= JET_GROUP_ID && parameter < JET_LOCAL_SIZE)
        limit = jet_divide_up(limit, kernel->asked.facts.local_size[parameter - JET_GROUP_ID] ?: 1);
    if ((parameter >= JET_LOCAL_SIZE && parameter < JET_GLOBAL_OFFSET) ||
        (parameter >= JET_GROUP_COUNT && parameter <= JET_DIMENSIONS))
        lowest = 1;
    unsigned kind = LLVMGetEnumAttributeKindForName("range", strlen("range"));
    LLVMAddAttributeAtIndex(kernel->body, parameter + 1,
                            LLVMCreateConstantRangeAttribute(kernel->ir->context, kind, 32, &lowest, &limit));
}

static void mark_scratch(struct jet_kernel *kernel, unsigned parameter)
{
    jet_add_attribute(kernel->ir, kernel->body, parameter + 1, JET_ATTRIBUTE_SMALL);
    jet_add_attribute(kernel->ir, kernel->body, parameter + 1, JET_ATTRIBUTE_PADDED);
}

static void describe_fixed_parameters(struct jet_kernel *kernel)
{
    for (unsigned i = 0; i < JET_FIRST_ARGUMENT; i++) {
        LLVMValueRef parameter = LLVMGetParam(kernel->body, i);
        LLVMSetValueName2(parameter, parameter_names[i], strlen(parameter_names[i]));
        jet_add_attribute(kernel->ir, kernel->body, i + 1, "noundef");
        if (LLVMTypeOf(parameter) == kernel->ir->i32 && i != JET_REGION)
            add_range(kernel, i);
    }
    mark_scratch(kernel, JET_PRIVATE);
    jet_add_attribute(kernel->ir, kernel->body, JET_STATE_IN + 1, JET_ATTRIBUTE_FIXED);
    jet_add_attribute(kernel->ir, kernel->body, JET_STATE_OUT + 1, JET_ATTRIBUTE_SHARED);
}

/* For memory that nothing writes while the kernel runs. */
static void mark_constant(struct jet_kernel *kernel, unsigned parameter, uint64_t size, uint64_t alignment)
{
    jet_add_attribute(kernel->ir, kernel->body, parameter + 1, "noalias");
    jet_add_attribute(kernel->ir, kernel->body, parameter + 1, "readonly");
    jet_add_attribute(kernel->ir, kernel->body, parameter + 1, JET_ATTRIBUTE_FIXED);
    add_sized_attribute(kernel, parameter, "align", alignment);
    if (size > 0)
        add_sized_attribute(kernel, parameter, "dereferenceable", size);
}

static void describe_argument(struct jet_kernel *kernel, unsigned index)
{
    const struct jet_arg_info *arg = &kernel->asked.info->args[index];
    unsigned parameter = JET_FIRST_ARGUMENT + index;
    LLVMValueRef value = LLVMGetParam(kernel->body, parameter);
    LLVMSetValueName2(value, arg->name, strlen(arg->name));
    jet_add_attribute(kernel->ir, kernel->body, parameter + 1, "noundef");
    if (!jet_is_kind(value, LLVMPointerTypeKind))
        return;
    if (arg->kind == JET_ARG_VALUE)
        mark_constant(kernel, parameter, arg->size, JET_STORAGE_ALIGNMENT);
    if (arg->kind == JET_ARG_IMAGE) {
        mark_constant(kernel, parameter, sizeof(struct jet_image_view), _Alignof(struct jet_image_view));
        jet_add_attribute(kernel->ir, kernel->body, parameter + 1, JET_ATTRIBUTE_IMAGE);
    }
    if (index < JET_KNOWN_VALUES && kernel->asked.facts.table_sizes[index] && !kernel->asked.checked)
        add_sized_attribute(kernel, parameter, "dereferenceable",
                            (uint64_t)kernel->asked.facts.table_sizes[index] * JET_TABLE_UNIT);
    if (arg->kind == JET_ARG_LOCAL)
        mark_scratch(kernel, parameter);
    else if (kernel->asked.facts.small_buffers || arg->kind == JET_ARG_VALUE)
        jet_add_attribute(kernel->ir, kernel->body, parameter + 1, JET_ATTRIBUTE_SMALL);
}

static struct jet_values find_local_variables(const struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef collective = LLVMGetNamedFunction(ir->module, "__jet_collective_memory");
    if (collective && LLVMGetFirstUse(collective)) {
        LLVMTypeRef slots = LLVMArrayType2(ir->i64, jet_largest_group(&kernel->asked.facts) + 1);
        LLVMValueRef memory =
            LLVMAddGlobalInAddressSpace(ir->module, slots, "collective", JET_PORTABLE_LOCAL);
        struct jet_values calls = jet_users(ir, collective);
        JET_EACH_VALUE (call, calls)
            jet_replace(call, memory);
    }
    struct jet_values variables = {0};
    for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module); global; global = LLVMGetNextGlobal(global))
        if (jet_space_of(global) == JET_PORTABLE_LOCAL)
            jet_values_add(ir, &variables, global);
    return variables;
}

static void lay_out_local_variables(struct jet_kernel *kernel, unsigned first_parameter)
{
    enum {
        CACHE_LINE = 64
    };
    size_t size = 0;
    kernel->traits.alignment = JET_STORAGE_ALIGNMENT;
    kernel->layout.local_offsets = JET_NEW(kernel->ir, uint32_t, kernel->local_variables.count);
    for (unsigned i = 0; i < kernel->local_variables.count; i++) {
        LLVMValueRef variable = kernel->local_variables.items[i];
        size_t variable_size = jet_size_of(kernel->ir, LLVMGlobalGetValueType(variable));
        size_t alignment = jet_max(LLVMGetAlignment(variable), variable_size >= CACHE_LINE ? CACHE_LINE : 8);
        kernel->traits.alignment = (uint32_t)jet_max(kernel->traits.alignment, alignment);
        size = jet_round_up(size + JET_SCRATCH_PADDING, alignment);
        kernel->layout.local_offsets[i] = (uint32_t)size;
        size += variable_size;
        mark_scratch(kernel, first_parameter + i);
        if (variable_size > 0)
            add_sized_attribute(kernel, first_parameter + i, "dereferenceable", variable_size);
    }
    kernel->traits.local_size = (uint32_t)jet_round_up(size + JET_SCRATCH_PADDING, JET_STORAGE_ALIGNMENT);
}

void jet_create_body(struct jet_kernel *kernel)
{
    LLVMValueRef original = kernel->original;
    struct jet_ir *ir = kernel->ir;
    if (LLVMCountParams(original) != kernel->asked.info->arg_count) {
        jet_ir_fail(ir, "the kernel's IR and its description disagree", NULL);
        return;
    }
    kernel->local_variables = find_local_variables(kernel);
    unsigned first_variable = JET_FIRST_ARGUMENT + kernel->asked.info->arg_count;
    unsigned count = first_variable + (unsigned)kernel->local_variables.count;

    LLVMTypeRef *types = JET_NEW(ir, LLVMTypeRef, count);
    for (unsigned i = 0; i < JET_PRIVATE; i++)
        types[i] = kernel->asked.facts.small_ids || is_bounded_by_group(i) ? ir->i32 : ir->i64;
    for (unsigned i = JET_PRIVATE; i < JET_FIRST_ARGUMENT; i++)
        types[i] = ir->pointer;
    LLVMGetParamTypes(LLVMGlobalGetValueType(original), types + JET_FIRST_ARGUMENT);
    for (unsigned i = first_variable; i < count; i++)
        types[i] = LLVMPointerTypeInContext(ir->context, JET_PORTABLE_LOCAL);

    kernel->body = LLVMAddFunction(ir->module, "body", LLVMFunctionType(ir->nothing, types, count, false));
    jet_add_attribute(ir, kernel->body, LLVMAttributeFunctionIndex, "nounwind");
    jet_add_attribute(ir, kernel->body, LLVMAttributeFunctionIndex, "no-builtins");
    describe_fixed_parameters(kernel);
    mark_constant(kernel, JET_LAUNCH, sizeof(struct jet_launch), _Alignof(struct jet_launch));
    for (unsigned i = 0; i < kernel->asked.info->arg_count; i++)
        describe_argument(kernel, i);
    lay_out_local_variables(kernel, first_variable);

    LLVMValueRef *parameters = JET_NEW(ir, LLVMValueRef, count);
    LLVMGetParams(kernel->body, parameters);
    LLVMPositionBuilderAtEnd(ir->builder, LLVMAppendBasicBlockInContext(ir->context, kernel->body, "entry"));
    jet_build_call(ir, original, parameters + JET_FIRST_ARGUMENT);
    LLVMBuildRetVoid(ir->builder);
    LLVMSetLinkage(original, LLVMInternalLinkage);
}
