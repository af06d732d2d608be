/* Accesses whose lanes lie side by side, and move as whole vectors. */
#include "abi/kernel.h"
#include "compiler/analysis/objects.h"
#include "compiler/widen/wide_access.h"

/* The lane whose data lies at this element of a dense access's memory, or -1 for a gap. */
static int lane_at(const struct jet_access *a, int step, int place)
{
    if (step < 0)
        return (int)a->w->lanes - 1 - place;
    return place % step < (int)a->components ? place / step : -1;
}

static LLVMValueRef chunk_mask(const struct jet_access *a, unsigned part, int step, int chunk)
{
    int lanes = (int)a->w->lanes;
    int indices[lanes];
    for (int i = 0; i < lanes; i++) {
        int lane = lane_at(a, step, chunk * lanes + i);
        indices[i] = lane < 0 ? lanes : lane;
    }
    LLVMValueRef mask = a->mask ? a->mask[part] : LLVMConstAllOnes(a->w->mask_type);
    return jet_build_shuffle(a->w->ir, mask, LLVMConstNull(a->w->mask_type), indices, a->w->lanes);
}

static LLVMValueRef interleave_chunk(const struct jet_access *a, LLVMValueRef components, int step, int chunk)
{
    int lanes = (int)a->w->lanes;
    int indices[lanes];
    for (int i = 0; i < lanes; i++) {
        int place = chunk * lanes + i;
        int lane = lane_at(a, step, place);
        indices[i] = lane < 0 ? 0 : (step < 0 ? 0 : place % step) * lanes + lane;
    }
    return jet_build_shuffle(a->w->ir, components, NULL, indices, a->w->lanes);
}

static LLVMValueRef build_masked_load(struct jet_widener *w, LLVMTypeRef type, LLVMValueRef address,
                                      LLVMValueRef mask)
{
    LLVMValueRef arguments[] = {address, mask, LLVMConstNull(type)};
    LLVMValueRef loaded = jet_build_intrinsic(w->ir, "llvm.masked.load", type, arguments, 3);
    return jet_works_around(JET_WORKAROUND_FREEZE_MASKED_LOADS) ? LLVMBuildFreeze(w->builder, loaded, "")
                                                                : loaded;
}

/* Memory is moved in chunks of one vector each. */
static void emit_dense_part(const struct jet_access *a, unsigned part, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    int lanes = (int)w->lanes;
    int step = (int)(a->plan.stride / a->element_size);
    int chunk_count = step < 0 ? 1 : step;
    bool is_masked = a->mask || (a->stored && step > (int)a->components);
    /* An unmasked load must end with the last lane's data, so its last chunk starts earlier. */
    int overlap = is_masked || step < 0 ? 0 : step - (int)a->components;
    LLVMTypeRef type = LLVMVectorType(a->element, w->lanes);

    LLVMValueRef vectors[chunk_count];
    for (unsigned k = 0; a->stored && k < a->components; k++)
        vectors[k] = jet_stored_vector(a, part, k);
    LLVMValueRef all = a->stored ? jet_build_concatenation(w->ir, vectors, a->components) : NULL;
    for (int chunk = 0; chunk < chunk_count; chunk++) {
        int place = step < 0 ? 1 - lanes : chunk * lanes - (chunk == chunk_count - 1 ? overlap : 0);
        LLVMValueRef address =
            jet_build_step(w->ir, a->first_addresses[part], (int64_t)place * a->element_size);
        LLVMValueRef mask = is_masked ? chunk_mask(a, part, step, chunk) : NULL;
        LLVMValueRef value = all ? interleave_chunk(a, all, step, chunk) : NULL;
        if (value && mask)
            jet_build_intrinsic(w->ir, "llvm.masked.store", w->ir->nothing,
                                (LLVMValueRef[]){value, address, mask}, 3);
        else if (value)
            jet_build_store(w->ir, value, address, 1);
        else if (mask)
            vectors[chunk] = build_masked_load(w, type, address, mask);
        else
            vectors[chunk] = jet_build_load(w->ir, type, address, 1);
    }
    if (a->stored)
        return;

    all = jet_build_concatenation(w->ir, vectors, (unsigned)chunk_count);
    for (int k = 0; k < (int)a->components; k++) {
        int indices[lanes];
        for (int lane = 0; lane < lanes; lane++) {
            int place = step < 0 ? lanes - 1 - lane : lane * step + k;
            indices[lane] = place + (place >= (chunk_count - 1) * lanes ? overlap : 0);
        }
        results[k] = jet_build_shuffle(w->ir, all, NULL, indices, w->lanes);
    }
}

static void emit_unmasked_dense(struct jet_access a, LLVMValueRef *results)
{
    a.mask = NULL;
    jet_emit_each_part(&a, emit_dense_part, results);
}

static bool has_masked_instruction(const struct jet_access *a)
{
    unsigned narrowest = a->w->ir->target->unit.narrowest_masked_bits;
    return narrowest && a->element_size * 8 >= narrowest;
}

static void emit_masked_dense(struct jet_access a, LLVMValueRef *results)
{
    if (has_masked_instruction(&a))
        jet_emit_each_part(&a, emit_dense_part, results);
    else
        jet_emit_apart(a, results);
}

/* Scratch memory belongs to this thread and is padded, so beside a lane that is on, it can be rewritten. */
static bool may_touch_idle_lanes(const struct jet_access *a)
{
    return jet_parameter_has(a->plan.small_object, JET_ATTRIBUTE_PADDED) && a->w->parts == 1 &&
           a->components == 1 && a->plan.stride == a->element_size &&
           a->element_size * a->w->lanes <= JET_SCRATCH_PADDING;
}

static void emit_blend(const struct jet_access *a, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    LLVMValueRef found =
        jet_build_load(w->ir, LLVMVectorType(a->element, w->lanes), a->first_addresses[0], 1);
    if (!a->stored) {
        results[0] = found;
        return;
    }
    LLVMValueRef blend = LLVMBuildSelect(w->builder, a->mask[0], jet_stored_vector(a, 0, 0), found, "");
    LLVMSetVolatile(jet_build_store(w->ir, blend, a->first_addresses[0], 1),
                    jet_works_around(JET_WORKAROUND_KEEP_BLENDS));
}

void jet_emit_dense(struct jet_access a, LLVMValueRef *results)
{
    /* Without mask registers, a masked store is many times slower than a plain one. */
    bool masking_is_cheap =
        has_masked_instruction(&a) && (!a.stored || a.w->ir->target->unit.has_mask_registers);
    if (a.mask && may_touch_idle_lanes(&a) && !a.w->ir->target->unit.has_mask_registers)
        emit_blend(&a, results);
    else if (!a.mask || masking_is_cheap)
        jet_emit_each_part(&a, emit_dense_part, results);
    else
        jet_fork_access(&a, jet_all_lanes(a.w, a.mask, a.w->parts), emit_unmasked_dense, emit_masked_dense,
                        results);
}
