/* Accesses whose lanes lie apart: one by one, transposed, or by gather and scatter. */
#include "compiler/widen/wide_access.h"
#include "support/arith.h"

#include <string.h>

/* Transposes each 4 x 4 square across four vectors, which takes only shuffles within 128 bits. */
static void transpose(struct jet_widener *w, LLVMValueRef vectors[4])
{
    static const int patterns[4][4] = {{0, -1, 1, -2}, {2, -3, 3, -4}, {0, 1, -1, -2}, {2, 3, -3, -4}};
    /* What is only copied goes back as it came. */
    LLVMValueRef *before = jet_map_get(&w->transposed, vectors[0]);
    if (before && memcmp(before + 4, vectors, 4 * sizeof(LLVMValueRef)) == 0) {
        memcpy(vectors, before, 4 * sizeof(LLVMValueRef));
        return;
    }
    before = memcpy(JET_NEW(w->ir, LLVMValueRef, 8), vectors, 4 * sizeof(LLVMValueRef));
    int indices[4][w->lanes];
    for (unsigned p = 0; p < 4; p++) {
        for (unsigned i = 0; i < w->lanes; i++) {
            int place = patterns[p][i % 4]; /* negative: from the second vector */
            indices[p][i] = (int)(i - i % 4) + (place < 0 ? (int)w->lanes - place - 1 : place);
        }
    }
    LLVMValueRef pairs[4];
    for (unsigned i = 0; i < 4; i++)
        pairs[i] = jet_build_shuffle(w->ir, vectors[i & 2], vectors[(i & 2) + 1], indices[i & 1], w->lanes);
    for (unsigned i = 0; i < 4; i++)
        vectors[i] = jet_build_shuffle(w->ir, pairs[i / 2], pairs[i / 2 + 2], indices[2 + (i & 1)], w->lanes);
    memcpy(before + 4, vectors, 4 * sizeof(LLVMValueRef));
    jet_map_put(w->ir, &w->transposed, vectors[0], before);
}

/* Moves up to four components, starting at `first`, as one short vector per lane. */
static void move_transposed(const struct jet_access *a, unsigned part, const LLVMValueRef *addresses,
                            unsigned first, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    unsigned count = (unsigned)jet_min(4, a->components - first);
    LLVMValueRef vectors[4];
    if (a->stored) {
        for (unsigned k = 0; k < 4; k++)
            vectors[k] = jet_stored_vector(a, part, first + (k < count ? k : 0));
        transpose(w, vectors);
    }
    for (unsigned i = 0; i < 4; i++) {
        LLVMValueRef pieces[w->lanes / 4];
        for (unsigned lane = i; lane < w->lanes; lane += 4) {
            LLVMValueRef address = jet_build_step(w->ir, addresses[lane], (int64_t)first * a->element_size);
            if (a->stored) {
                jet_build_store(w->ir, jet_build_slice(w->ir, vectors[i], (int)(lane - i), 1, count), address,
                                1);
            } else {
                LLVMValueRef loaded = jet_build_load(w->ir, LLVMVectorType(a->element, count), address, 1);
                pieces[lane / 4] = jet_build_slice(w->ir, loaded, 0, 1, 4);
            }
        }
        if (!a->stored)
            vectors[i] = jet_build_concatenation(w->ir, pieces, w->lanes / 4);
    }
    if (a->stored)
        return;
    transpose(w, vectors);
    for (unsigned k = 0; k < count; k++)
        results[first + k] = vectors[k];
}

static void emit_lanes(const struct jet_access *a, unsigned part, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    LLVMValueRef addresses[w->lanes];
    jet_find_lane_addresses(a, part, addresses);
    if (jet_is_transposed(w->shapes, a->moved)) {
        jet_prefetch_lanes(a, addresses);
        for (unsigned first = 0; first < a->components; first += 4)
            move_transposed(a, part, addresses, first, results);
        return;
    }

    bool is_update = LLVMIsAAtomicRMWInst(a->instruction);
    for (unsigned k = 0; k < a->components; k++) {
        LLVMValueRef values = a->stored ? jet_stored_vector(a, part, k) : NULL;
        LLVMValueRef result = LLVMGetPoison(LLVMVectorType(a->element, w->lanes));
        for (unsigned lane = 0; lane < w->lanes; lane++) {
            LLVMValueRef index = jet_i64(w->ir, lane);
            LLVMValueRef address = jet_build_step(w->ir, addresses[lane], (int64_t)k * a->element_size);
            LLVMValueRef value = values ? LLVMBuildExtractElement(w->builder, values, index, "") : NULL;
            if (is_update)
                value = LLVMBuildAtomicRMW(w->builder, LLVMGetAtomicRMWBinOp(a->instruction), address, value,
                                           LLVMAtomicOrderingMonotonic, false);
            else if (value)
                jet_build_store(w->ir, value, address, 1);
            else
                value = jet_build_load(w->ir, a->element, address, 1);
            if (is_update || !values)
                result = LLVMBuildInsertElement(w->builder, result, value, index, "");
        }
        results[k] = is_update || !values ? result : NULL;
    }
}

static void emit_gather_or_scatter(const struct jet_access *a, unsigned part, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    LLVMTypeRef type = LLVMVectorType(a->element, w->lanes);
    LLVMValueRef mask = a->mask ? a->mask[part] : LLVMConstAllOnes(w->mask_type);
    LLVMValueRef places =
        a->plan.small_object ? jet_narrow_offsets(a, a->pointer, part) : jet_vector(w, a->pointer, part, 0);
    for (unsigned k = 0; k < a->components; k++) {
        LLVMValueRef pointers = jet_build_step(w->ir, places, (int64_t)k * a->element_size);
        if (a->plan.small_object)
            pointers = jet_address_at(a, part, pointers, true);
        if (a->stored)
            jet_build_intrinsic(w->ir, "llvm.masked.scatter", w->ir->nothing,
                                (LLVMValueRef[]){jet_stored_vector(a, part, k), pointers, mask}, 3);
        else
            results[k] = jet_build_intrinsic(w->ir, "llvm.masked.gather", type,
                                             (LLVMValueRef[]){pointers, mask, LLVMConstNull(type)}, 3);
    }
}

/*
 * Takes up to four bytes at a time, as part of a word. That starts with them in the first half of an aligned
 * 8 bytes, and ends with them in the second, so it lies in no other page.
 */
static void emit_narrow_gather(const struct jet_access *a, unsigned part, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef offsets = jet_narrow_offsets(a, a->pointer, part);
    LLVMTypeRef words = LLVMTypeOf(offsets);
    LLVMValueRef start =
        LLVMBuildPtrToInt(builder, jet_scalar(w, a->plan.small_object, part), w->ir->i32, "");
    for (unsigned k = 0; k < a->components;) {
        unsigned count = (unsigned)jet_min(4 / a->element_size, a->components - k);
        LLVMValueRef first = jet_build_step(w->ir, offsets, (int64_t)k * a->element_size);
        LLVMValueRef half = LLVMBuildAdd(builder, first, jet_build_splat(w->ir, start, w->lanes), "");
        half = LLVMBuildAnd(builder, half, jet_constant(words, 4), "");
        LLVMValueRef back = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, half, ""), LLVMConstNull(words),
                                            jet_constant(words, 4 - count * a->element_size), "");
        LLVMValueRef pointers = jet_address_at(a, part, LLVMBuildSub(builder, first, back, ""), true);
        LLVMValueRef found =
            jet_build_intrinsic(w->ir, "llvm.masked.gather", words,
                                (LLVMValueRef[]){pointers, a->mask[part], LLVMConstNull(words)}, 3);
        found = LLVMBuildLShr(builder, found, LLVMBuildShl(builder, back, jet_constant(words, 3), ""), "");
        for (unsigned i = 0; i < count; i++)
            results[k++] = jet_unpack_component(w, found, a->element, i);
    }
}

/* With all lanes on, plain loads are quicker. */
static bool can_gather_narrow(const struct jet_access *a)
{
    return a->mask && !a->stored && a->element_size < 4 && a->plan.small_object && a->uses_gathers &&
           a->w->lanes >= 4;
}

static void emit_unmasked_lanes(struct jet_access a, LLVMValueRef *results)
{
    a.mask = NULL;
    jet_emit_each_part(&a, emit_lanes, results);
}

static void emit_masked_lanes(struct jet_access a, LLVMValueRef *results)
{
    jet_emit_each_part(&a, emit_lanes, results);
}

void jet_emit_apart(struct jet_access a, LLVMValueRef *results)
{
    const struct jet_vector_unit *unit = &a.w->ir->target->unit;
    bool is_update = LLVMIsAAtomicRMWInst(a.instruction);
    bool has_instruction =
        (a.stored ? unit->has_scatter && !is_update && (a.mask || a.uses_gathers) : a.uses_gathers) &&
        a.element_size >= 4 && a.w->lanes >= 4 && !jet_is_transposed(a.w->shapes, a.moved);
    if (has_instruction && (a.mask || a.plan.kind == JET_ACCESS_SCATTERED))
        jet_emit_each_part(&a, emit_gather_or_scatter, results);
    else if (can_gather_narrow(&a))
        jet_emit_each_part(&a, emit_narrow_gather, results);
    else
        jet_emit_each_part(&a, emit_lanes, results);
}

void jet_emit_mostly_unmasked_apart(struct jet_access a, LLVMValueRef *results)
{
    bool goes_by_lanes = LLVMIsAAtomicRMWInst(a.instruction) || jet_is_transposed(a.w->shapes, a.moved) ||
                         (!a.stored && a.w->shapes->bundle.avoids_gathers);
    if (a.mask && goes_by_lanes && !jet_reads_start_when_idle(&a))
        jet_fork_access(&a, jet_all_lanes(a.w, a.mask, a.w->parts), emit_unmasked_lanes, emit_masked_lanes,
                        results);
    else
        jet_emit_apart(a, results);
}
