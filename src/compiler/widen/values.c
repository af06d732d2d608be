/* The forms that a value takes in a bundle, and going from one to another. */
#include "compiler/widen/widener.h"

unsigned jet_component_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        return 0;
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    default:
        return jet_element_count(type);
    }
}

LLVMTypeRef jet_component_type(const struct jet_widener *w, LLVMTypeRef type, unsigned component)
{
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    return LLVMVectorType(is_struct ? LLVMStructGetTypeAtIndex(type, component) : jet_element_type(type),
                          w->lanes);
}

static LLVMValueRef component_of(struct jet_widener *w, LLVMValueRef value, unsigned component)
{
    if (jet_is_kind(value, LLVMStructTypeKind))
        return LLVMBuildExtractValue(w->builder, value, component, "");
    if (jet_is_kind(value, LLVMVectorTypeKind))
        return LLVMBuildExtractElement(w->builder, value, jet_i64(w->ir, component), "");
    return value;
}

struct jet_wide *jet_wide_create(struct jet_widener *w, LLVMValueRef value)
{
    struct jet_wide *wide = JET_NEW(w->ir, struct jet_wide, 1);
    wide->shape = jet_shape_of(w->shapes, value);
    wide->components = jet_component_count(LLVMTypeOf(value));
    if (wide->shape.trust >= JET_LOW_BITS)
        wide->scalars = JET_NEW(w->ir, LLVMValueRef, w->parts);
    if (wide->shape.trust < JET_EXACT)
        wide->vectors = JET_NEW(w->ir, LLVMValueRef, (size_t)w->parts * wide->components);
    jet_map_put(w->ir, &w->values, value, wide);
    return wide;
}

unsigned jet_vector_source(const struct jet_widener *w, struct jet_shape shape, unsigned part)
{
    return shape.by_row ? part : part % w->columns;
}

unsigned jet_scalar_source(const struct jet_widener *w, struct jet_shape shape, unsigned part)
{
    return jet_vector_source(w, shape, part) - (shape.by_column ? 0 : part % w->columns);
}

/* How far the part's lane 0 is from that of its scalar source. */
static int64_t column_offset(const struct jet_widener *w, struct jet_shape shape, unsigned part)
{
    return shape.by_column ? 0 : (int64_t)((uint64_t)shape.stride * (part % w->columns) * w->lanes);
}

LLVMValueRef jet_scalar(struct jet_widener *w, LLVMValueRef value, unsigned part)
{
    const struct jet_wide *wide = jet_map_get(&w->values, value);
    if (!wide)
        return value;
    LLVMValueRef source = wide->scalars[jet_scalar_source(w, wide->shape, part)];
    return jet_build_step(w->ir, source, column_offset(w, wide->shape, part));
}

LLVMValueRef jet_lane_steps(const struct jet_widener *w, LLVMTypeRef integer, int64_t first, int64_t stride)
{
    LLVMValueRef steps[w->lanes];
    for (unsigned lane = 0; lane < w->lanes; lane++)
        steps[lane] = jet_constant(integer, (int64_t)((uint64_t)first + lane * (uint64_t)stride));
    return LLVMConstVector(steps, w->lanes);
}

LLVMValueRef jet_vector(struct jet_widener *w, LLVMValueRef value, unsigned part, unsigned component)
{
    const struct jet_wide *wide = jet_map_get(&w->values, value);
    if (wide && wide->vectors)
        return wide->vectors[jet_vector_source(w, wide->shape, part) * wide->components + component];
    if (!wide || wide->shape.stride == 0)
        return jet_build_splat(w->ir, component_of(w, jet_scalar(w, value, part), component), w->lanes);

    LLVMValueRef first = wide->scalars[jet_scalar_source(w, wide->shape, part)];
    int64_t offset = column_offset(w, wide->shape, part);
    if (jet_is_kind(value, LLVMPointerTypeKind))
        return jet_build_offset(w->ir, first, jet_lane_steps(w, w->ir->i64, offset, wide->shape.stride));
    return LLVMBuildAdd(w->builder, jet_build_splat(w->ir, first, w->lanes),
                        jet_lane_steps(w, LLVMTypeOf(value), offset, wide->shape.stride), "");
}

LLVMValueRef jet_lane(struct jet_widener *w, LLVMValueRef value, unsigned part, LLVMValueRef lane)
{
    if (jet_is_lane_uniform(jet_shape_of(w->shapes, value)))
        return jet_scalar(w, value, part);

    struct jet_shape shape = jet_shape_of(w->shapes, value);
    if (shape.trust == JET_EXACT && jet_is_kind(value, LLVMIntegerTypeKind)) {
        LLVMValueRef steps = LLVMBuildIntCast2(w->builder, lane, LLVMTypeOf(value), false, "");
        LLVMValueRef offset =
            LLVMBuildMul(w->builder, steps, jet_constant(LLVMTypeOf(value), shape.stride), "");
        return LLVMBuildAdd(w->builder, jet_scalar(w, value, part), offset, "");
    }

    LLVMValueRef whole = LLVMGetPoison(LLVMTypeOf(value));
    for (unsigned k = 0; k < jet_component_count(LLVMTypeOf(value)); k++) {
        LLVMValueRef component = LLVMBuildExtractElement(w->builder, jet_vector(w, value, part, k), lane, "");
        if (jet_is_kind(value, LLVMStructTypeKind))
            whole = LLVMBuildInsertValue(w->builder, whole, component, k, "");
        else if (jet_is_kind(value, LLVMVectorTypeKind))
            whole = LLVMBuildInsertElement(w->builder, whole, component, jet_i64(w->ir, k), "");
        else
            whole = component;
    }
    return whole;
}

void jet_set_lane(struct jet_widener *w, LLVMValueRef *components, LLVMValueRef lane, LLVMValueRef value)
{
    for (unsigned k = 0; k < jet_component_count(LLVMTypeOf(value)); k++)
        components[k] =
            LLVMBuildInsertElement(w->builder, components[k], component_of(w, value, k), lane, "");
}

LLVMValueRef jet_mask_bits(struct jet_widener *w, LLVMValueRef mask)
{
    LLVMValueRef bits =
        LLVMBuildBitCast(w->builder, mask, LLVMIntTypeInContext(w->ir->context, w->lanes), "");
    return LLVMBuildZExtOrBitCast(w->builder, bits, w->ir->i32, "");
}

static LLVMValueRef combine_masks(struct jet_widener *w, LLVMOpcode opcode, const LLVMValueRef *masks,
                                  unsigned count)
{
    LLVMValueRef combined = masks[0];
    for (unsigned i = 1; i < count; i++)
        combined = LLVMBuildBinOp(w->builder, opcode, combined, masks[i], "");
    return jet_mask_bits(w, combined);
}

LLVMValueRef jet_any_lane(struct jet_widener *w, const LLVMValueRef *masks, unsigned count)
{
    return LLVMBuildIsNotNull(w->builder, combine_masks(w, LLVMOr, masks, count), "any");
}

LLVMValueRef jet_all_lanes(struct jet_widener *w, const LLVMValueRef *masks, unsigned count)
{
    return LLVMBuildICmp(w->builder, LLVMIntEQ, combine_masks(w, LLVMAnd, masks, count),
                         jet_i32(w->ir, (INT64_C(1) << w->lanes) - 1), "all");
}
