/* The addresses that the lanes of an access reach. */
#include "compiler/ir/kept.h"
#include "compiler/widen/wide_access.h"

enum {
    /* Enough for a long16; a larger access gets a dummy of its own. */
    DUMMY_SIZE = 128,
};

LLVMValueRef jet_divert_unless(const struct jet_access *a, LLVMValueRef condition, LLVMValueRef pointer)
{
    struct jet_widener *w = a->w;
    LLVMTypeRef type = jet_accessed_type(a->instruction);
    if (!w->dummy)
        w->dummy = jet_build_variable(w->ir, LLVMArrayType2(w->ir->i64, DUMMY_SIZE / 8), "dummy");
    LLVMValueRef dummy =
        jet_size_of(w->ir, type) > DUMMY_SIZE ? jet_build_variable(w->ir, type, "dummy") : w->dummy;
    dummy = LLVMBuildPointerCast(w->builder, dummy, LLVMTypeOf(pointer), "");
    return LLVMBuildSelect(w->builder, condition, pointer, dummy, "");
}

static LLVMValueRef offset_from(struct jet_widener *w, LLVMValueRef object, LLVMValueRef address)
{
    LLVMTypeRef type = jet_type_like(LLVMTypeOf(address), w->ir->i64);
    LLVMValueRef start = LLVMBuildPtrToInt(w->builder, object, w->ir->i64, "");
    if (type != w->ir->i64)
        start = jet_build_splat(w->ir, start, w->lanes);
    LLVMValueRef offset =
        LLVMBuildSub(w->builder, LLVMBuildPtrToInt(w->builder, address, type, ""), start, "");
    return LLVMBuildTrunc(w->builder, offset, jet_type_like(type, w->ir->i32), "");
}

LLVMValueRef jet_narrow_offsets(const struct jet_access *a, LLVMValueRef pointer, unsigned part)
{
    struct jet_widener *w = a->w;
    LLVMValueRef object = jet_scalar(w, a->plan.small_object, part);
    if (jet_is_lane_uniform(jet_shape_of(w->shapes, pointer)))
        return jet_build_splat(w->ir, offset_from(w, object, jet_scalar(w, pointer, part)), w->lanes);
    if (!LLVMIsAGetElementPtrInst(pointer) || LLVMGetNumOperands(pointer) != 2)
        return offset_from(w, object, jet_vector(w, pointer, part, 0));

    LLVMTypeRef type = LLVMVectorType(w->ir->i32, w->lanes);
    LLVMValueRef index =
        LLVMBuildIntCast2(w->builder, jet_vector(w, LLVMGetOperand(pointer, 1), part, 0), type, true, "");
    LLVMValueRef size = jet_constant(type, (int64_t)jet_size_of(w->ir, LLVMGetGEPSourceElementType(pointer)));
    return LLVMBuildAdd(w->builder, jet_narrow_offsets(a, LLVMGetOperand(pointer, 0), part),
                        LLVMBuildMul(w->builder, index, size, ""), "");
}

LLVMValueRef jet_address_at(const struct jet_access *a, unsigned part, LLVMValueRef offset, bool is_signed)
{
    struct jet_widener *w = a->w;
    LLVMValueRef object = LLVMBuildPointerCast(w->builder, jet_scalar(w, a->plan.small_object, part),
                                               LLVMTypeOf(a->pointer), "");
    LLVMTypeRef wide = jet_type_like(LLVMTypeOf(offset), w->ir->i64);
    return jet_build_offset(w->ir, object, LLVMBuildIntCast2(w->builder, offset, wide, is_signed, ""));
}

void jet_find_first_addresses(struct jet_access *a)
{
    struct jet_widener *w = a->w;
    struct jet_shape shape = jet_shape_of(w->shapes, a->pointer);
    for (unsigned part = 0; part < w->parts; part++) {
        unsigned source = jet_scalar_source(w, shape, part);
        int64_t step =
            shape.by_column ? 0 : (int64_t)((uint64_t)shape.stride * w->lanes * (part % w->columns));
        if (source != part) {
            a->first_addresses[part] = jet_build_step(w->ir, a->first_addresses[source], step);
            continue;
        }
        LLVMValueRef address = jet_scalar(w, a->pointer, part);
        if (a->plan.wraps)
            address = jet_address_at(
                a, part, offset_from(w, jet_scalar(w, a->plan.small_object, part), address), true);
        a->first_addresses[part] = address;
    }
}

LLVMValueRef jet_test_stride(struct jet_access *a)
{
    struct jet_widener *w = a->w;
    LLVMValueRef fits[w->parts];
    unsigned count = 0;
    for (unsigned part = 0; part < w->parts; part++) {
        if (!jet_is_part_emitted(a, part))
            continue;
        LLVMValueRef pointers = jet_vector(w, a->pointer, part, 0);
        LLVMValueRef places =
            a->plan.small_object
                ? jet_narrow_offsets(a, a->pointer, part)
                : LLVMBuildPtrToInt(w->builder, pointers, LLVMVectorType(w->ir->i64, w->lanes), "");
        places = LLVMBuildFreeze(w->builder, places, "");
        LLVMValueRef first = LLVMBuildExtractElement(w->builder, places, jet_i64(w->ir, 0), "");
        LLVMValueRef expected = LLVMBuildAdd(w->builder, jet_build_splat(w->ir, first, w->lanes),
                                             jet_lane_steps(w, LLVMTypeOf(first), 0, a->plan.stride), "");
        LLVMValueRef fit = LLVMBuildICmp(w->builder, LLVMIntEQ, places, expected, "");
        fits[count++] =
            a->mask ? LLVMBuildOr(w->builder, fit, LLVMBuildNot(w->builder, a->mask[part], ""), "") : fit;
        a->first_addresses[part] = a->plan.small_object
                                       ? jet_address_at(a, part, first, true)
                                       : LLVMBuildIntToPtr(w->builder, first, LLVMTypeOf(a->pointer), "");
    }
    return jet_all_lanes(w, fits, count);
}

/* Some lane reads as much from the object. A kept function's parameter may point anywhere in one. */
bool jet_reads_start_when_idle(const struct jet_access *a)
{
    return !a->stored && a->plan.kind == JET_ACCESS_SCATTERED && a->plan.small_object &&
           !jet_is_kept(a->w->shapes->function);
}

void jet_find_lane_addresses(const struct jet_access *a, unsigned part, LLVMValueRef *addresses)
{
    struct jet_widener *w = a->w;
    LLVMValueRef places = NULL;
    if (a->plan.kind == JET_ACCESS_SCATTERED)
        places = a->plan.small_object ? jet_narrow_offsets(a, a->pointer, part)
                                      : jet_vector(w, a->pointer, part, 0);
    bool spares_idle_lanes = a->mask && !jet_reads_start_when_idle(a);
    if (a->mask && !spares_idle_lanes)
        places = LLVMBuildSelect(w->builder, a->mask[part], places, LLVMConstNull(LLVMTypeOf(places)), "");
    /* An offset may be negative. With this bias it is extended by zeros, which takes no instruction. */
    bool is_biased = places && a->plan.small_object;
    if (is_biased)
        places = jet_build_step(w->ir, places, INT32_MIN);
    LLVMValueRef bits = spares_idle_lanes ? jet_mask_bits(w, a->mask[part]) : NULL;
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        LLVMValueRef address;
        if (places) {
            address = LLVMBuildExtractElement(w->builder, places, jet_i64(w->ir, lane), "");
            if (is_biased)
                address = jet_build_step(w->ir, jet_address_at(a, part, address, false), INT32_MIN);
        } else {
            address =
                jet_build_step(w->ir, a->first_addresses[part], (int64_t)(lane * (uint64_t)a->plan.stride));
        }
        if (bits) {
            LLVMValueRef bit = LLVMBuildAnd(w->builder, bits, jet_i32(w->ir, INT64_C(1) << lane), "");
            address = jet_divert_unless(a, LLVMBuildIsNotNull(w->builder, bit, ""), address);
        }
        addresses[lane] = address;
    }
}
