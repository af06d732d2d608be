/* Widening of loads, stores and atomic updates. A lane that is off writes no memory of the kernel's, and
 * reads none but the start of an object that another lane reads. */
#include "compiler/widen/wide_access.h"

bool jet_is_part_emitted(const struct jet_access *a, unsigned part)
{
    return a->stored || jet_vector_source(a->w, a->shape, part) == part;
}

void jet_emit_each_part(const struct jet_access *a, jet_part_emitter emit, LLVMValueRef *results)
{
    for (unsigned part = 0; part < a->w->parts; part++)
        if (jet_is_part_emitted(a, part))
            emit(a, part, results + (size_t)part * a->components);
}

LLVMValueRef jet_stored_vector(const struct jet_access *a, unsigned part, unsigned component)
{
    return jet_pack_components(a->w, a->stored, part, a->element, component);
}

void jet_fork_access(const struct jet_access *a, LLVMValueRef condition, jet_access_emitter likely,
                     jet_access_emitter otherwise, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    unsigned count = w->parts * a->components;
    LLVMBasicBlockRef arms[2] = {jet_new_block(w->ir, "quick"), jet_new_block(w->ir, "general")};
    LLVMBasicBlockRef done = jet_new_block(w->ir, "");
    LLVMBuildCondBr(w->builder, jet_build_expectation(w->ir, condition, true), arms[0], arms[1]);

    LLVMValueRef *values[2];
    for (unsigned arm = 0; arm < 2; arm++) {
        values[arm] = JET_NEW(w->ir, LLVMValueRef, count);
        LLVMPositionBuilderAtEnd(w->builder, arms[arm]);
        (arm == 0 ? likely : otherwise)(*a, values[arm]);
        arms[arm] = LLVMGetInsertBlock(w->builder);
        LLVMBuildBr(w->builder, done);
    }
    LLVMPositionBuilderAtEnd(w->builder, done);
    for (unsigned i = 0; i < count; i++) {
        if (!values[0][i])
            continue;
        results[i] = LLVMBuildPhi(w->builder, LLVMTypeOf(values[0][i]), "");
        LLVMAddIncoming(results[i], (LLVMValueRef[]){values[0][i], values[1][i]}, arms, 2);
    }
}

static void emit_scattered(struct jet_access a, LLVMValueRef *results)
{
    a.plan.kind = JET_ACCESS_SCATTERED;
    jet_emit_apart(a, results);
}

/* The block has a lane on, but this part may have none. */
static LLVMValueRef part_address(const struct jet_access *a, unsigned part)
{
    bool may_be_off = a->mask && a->w->parts > 1 && !jet_is_uniform(a->shape);
    LLVMValueRef address = a->first_addresses[part];
    return may_be_off ? jet_divert_unless(a, jet_any_lane(a->w, &a->mask[part], 1), address) : address;
}

static void emit_broadcast_part(const struct jet_access *a, unsigned part, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    for (unsigned k = 0; k < a->components; k++) {
        LLVMValueRef address = jet_build_step(w->ir, part_address(a, part), (int64_t)k * a->element_size);
        results[k] = jet_build_splat(w->ir, jet_build_load(w->ir, a->element, address, 1), w->lanes);
    }
}

static void emit_broadcast(struct jet_access a, LLVMValueRef *results)
{
    jet_emit_each_part(&a, emit_broadcast_part, results);
}

/* Each component is going to be broadcast, which a load does for nothing. */
static LLVMValueRef load_uniform(struct jet_widener *w, LLVMTypeRef type, LLVMValueRef address)
{
    LLVMTypeRef element = jet_element_type(type);
    unsigned bits = jet_bits_of(w->ir, element);
    if (w->lanes == 1 || element == type || (bits != 32 && bits != 64))
        return jet_build_load(w->ir, type, address, 1);
    LLVMValueRef whole = LLVMGetPoison(type);
    for (unsigned k = 0; k < jet_element_count(type); k++) {
        LLVMValueRef component =
            jet_build_load(w->ir, element, jet_build_step(w->ir, address, k * bits / 8), 1);
        whole = LLVMBuildInsertElement(w->builder, whole, component, jet_i64(w->ir, k), "");
    }
    return whole;
}

static void emit_uniform(const struct jet_access *a, LLVMValueRef *scalars)
{
    struct jet_widener *w = a->w;
    for (unsigned part = 0; part < w->parts; part++) {
        if (jet_scalar_source(w, a->shape, part) != part)
            continue;
        LLVMValueRef address = part_address(a, part);
        LLVMValueRef stored = a->stored ? jet_scalar(w, a->stored, part) : NULL;
        scalars[part] = stored ? jet_build_store(w->ir, stored, address, 1)
                               : load_uniform(w, LLVMTypeOf(a->instruction), address);
    }
}

static void emit_last_lane(const struct jet_access *a, unsigned part)
{
    struct jet_widener *w = a->w;
    LLVMValueRef address = jet_scalar(w, a->pointer, part);
    LLVMValueRef lane = jet_i32(w->ir, w->lanes - 1);
    if (a->mask) {
        LLVMValueRef bits = LLVMBuildOr(w->builder, jet_mask_bits(w, a->mask[part]), jet_i32(w->ir, 1), "");
        LLVMValueRef above = jet_build_binary_intrinsic(w->ir, "llvm.ctlz", bits, jet_constant(w->ir->i1, 1));
        lane = LLVMBuildSub(w->builder, jet_i32(w->ir, 31), above, "");
        if (w->parts > 1)
            address = jet_divert_unless(a, jet_any_lane(w, &a->mask[part], 1), address);
    }
    jet_build_store(w->ir, jet_lane(w, a->stored, part, lane), address, 1);
}

static void emit_access(struct jet_access *a, LLVMValueRef *results)
{
    if (a->plan.kind == JET_ACCESS_TABLE) {
        jet_emit_each_part(a, jet_emit_table_part, results);
        return;
    }
    if (a->plan.tested) {
        LLVMValueRef holds = jet_test_stride(a);
        jet_fork_access(a, holds, a->plan.kind == JET_ACCESS_DENSE ? jet_emit_dense : emit_broadcast,
                        emit_scattered, results);
        return;
    }
    if (a->plan.kind != JET_ACCESS_SCATTERED)
        jet_find_first_addresses(a);
    if (a->plan.kind != JET_ACCESS_DENSE) {
        jet_emit_mostly_unmasked_apart(*a, results);
        return;
    }
    jet_prefetch_dense(a);
    jet_emit_dense(*a, results);
}

static void unpack_results(const struct jet_access *a, const LLVMValueRef *words, struct jet_wide *wide)
{
    LLVMTypeRef element = jet_element_type(jet_accessed_type(a->instruction));
    unsigned per_word = wide->components / a->components;
    for (unsigned i = 0; i < a->w->parts * wide->components; i++)
        if (words[i / per_word])
            wide->vectors[i] = jet_unpack_component(a->w, words[i / per_word], element, i % per_word);
}

void jet_widen_access(struct jet_widener *w, LLVMValueRef instruction)
{
    struct jet_access_plan plan = jet_plan_access(w->shapes, instruction);
    if (plan.kind == JET_ACCESS_COMBINED) {
        jet_widen_combined_update(w, instruction);
        return;
    }
    if (plan.kind == JET_ACCESS_SERIAL) {
        jet_widen_by_lanes(w, instruction);
        return;
    }

    struct jet_wide *wide = jet_wide_create(w, instruction);
    LLVMTypeRef moved = jet_moved_type(w->ir, instruction);
    unsigned value_operand = LLVMIsAAtomicRMWInst(instruction) ? 1 : 0;
    struct jet_access a = {
        .w = w,
        .instruction = instruction,
        .pointer = jet_accessed_pointer(instruction),
        .stored = LLVMIsALoadInst(instruction) ? NULL : LLVMGetOperand(instruction, value_operand),
        .moved = moved,
        .plan = plan,
        .shape = wide->shape,
        .element = jet_element_type(moved),
        .element_size = (unsigned)jet_size_of(w->ir, jet_element_type(moved)),
        .components = jet_element_count(moved),
        .uses_gathers = w->ir->target->unit.has_gather &&
                        (!w->shapes->bundle.avoids_gathers || (w->shapes->bundle.is_spare && plan.tested)),
        .mask = w->mask,
        .first_addresses = JET_NEW(w->ir, LLVMValueRef, w->parts),
    };
    if (plan.kind == JET_ACCESS_LAST) {
        for (unsigned part = 0; part < w->parts; part++)
            emit_last_lane(&a, part);
        return;
    }
    if (plan.kind == JET_ACCESS_MERGED) {
        jet_emit_merged_updates(&a);
        return;
    }
    if (plan.kind == JET_ACCESS_UNIFORM && !plan.tested) {
        jet_find_first_addresses(&a);
        emit_uniform(&a, wide->scalars);
        return;
    }
    LLVMValueRef *results = JET_NEW(w->ir, LLVMValueRef, (size_t)w->parts * a.components);
    emit_access(&a, results);
    if (wide->components)
        unpack_results(&a, results, wide);
}
