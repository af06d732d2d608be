/* Widening of loads, stores and atomic updates. A lane that is off touches no memory of the kernel's. */
#include "compiler/abi.h"
#include "compiler/vectorize/access.h"
#include "compiler/vectorize/objects.h"
#include "compiler/vectorize/widener.h"
#include "support/arith.h"

enum {
    /* Enough for a long16; a larger access gets a dummy of its own. */
    DUMMY_SIZE = 128,
};

struct access {
    struct jet_widener *w;
    LLVMValueRef instruction;
    LLVMValueRef pointer;
    LLVMValueRef stored; /* NULL for a load */
    LLVMTypeRef moved;   /* what the element and components below are of */

    struct jet_access_plan plan;
    struct jet_shape shape;
    LLVMTypeRef element;
    unsigned element_size;
    unsigned components;
    const LLVMValueRef *mask;
    LLVMValueRef *first_addresses; /* per part; not for a scattered access */
};

/* Emits one part. A load fills in a vector for each component. */
typedef void (*part_emitter)(const struct access *a, unsigned part, LLVMValueRef *results);
typedef void (*emitter)(struct access a, LLVMValueRef *results);

static bool is_emitted(const struct access *a, unsigned part)
{
    return a->stored || jet_vector_source(a->w, a->shape, part) == part;
}

static void each_part(const struct access *a, part_emitter emit, LLVMValueRef *results)
{
    for (unsigned part = 0; part < a->w->parts; part++)
        if (is_emitted(a, part))
            emit(a, part, results + (size_t)part * a->components);
}

static LLVMValueRef stored_vector(const struct access *a, unsigned part, unsigned component)
{
    return jet_pack_components(a->w, a->stored, part, a->element, component);
}

static void fork_access(const struct access *a, LLVMValueRef condition, emitter likely, emitter otherwise,
                        LLVMValueRef *results)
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

/* Sends what must not happen to memory of our own, which needs no branch. */
static LLVMValueRef divert_unless(const struct access *a, LLVMValueRef condition, LLVMValueRef pointer)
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

/* Each lane's offset from the small object, computed in 32 bits wherever the address is a sum. */
static LLVMValueRef narrow_offsets(const struct access *a, LLVMValueRef pointer, unsigned part)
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
    return LLVMBuildAdd(w->builder, narrow_offsets(a, LLVMGetOperand(pointer, 0), part),
                        LLVMBuildMul(w->builder, index, size, ""), "");
}

/* The small object plus one offset, or a vector of them. */
static LLVMValueRef address_at(const struct access *a, unsigned part, LLVMValueRef offset, bool is_signed)
{
    struct jet_widener *w = a->w;
    LLVMValueRef object = LLVMBuildPointerCast(w->builder, jet_scalar(w, a->plan.small_object, part),
                                               LLVMTypeOf(a->pointer), "");
    LLVMTypeRef wide = jet_type_like(LLVMTypeOf(offset), w->ir->i64);
    return jet_build_offset(w->ir, object, LLVMBuildIntCast2(w->builder, offset, wide, is_signed, ""));
}

static void find_first_addresses(struct access *a)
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
            address =
                address_at(a, part, offset_from(w, jet_scalar(w, a->plan.small_object, part), address), true);
        a->first_addresses[part] = address;
    }
}

/* Whether the lanes that are on have the likely stride. Sets the first addresses for when they do. */
static LLVMValueRef test_stride(struct access *a)
{
    struct jet_widener *w = a->w;
    LLVMValueRef fits[w->parts];
    unsigned count = 0;
    for (unsigned part = 0; part < w->parts; part++) {
        if (!is_emitted(a, part))
            continue;
        LLVMValueRef pointers = jet_vector(w, a->pointer, part, 0);
        LLVMValueRef places =
            a->plan.small_object
                ? narrow_offsets(a, a->pointer, part)
                : LLVMBuildPtrToInt(w->builder, pointers, LLVMVectorType(w->ir->i64, w->lanes), "");
        places = LLVMBuildFreeze(w->builder, places, "");
        LLVMValueRef first = LLVMBuildExtractElement(w->builder, places, jet_i64(w->ir, 0), "");
        LLVMValueRef expected = LLVMBuildAdd(w->builder, jet_build_splat(w->ir, first, w->lanes),
                                             jet_lane_steps(w, LLVMTypeOf(first), 0, a->plan.stride), "");
        LLVMValueRef fit = LLVMBuildICmp(w->builder, LLVMIntEQ, places, expected, "");
        fits[count++] =
            a->mask ? LLVMBuildOr(w->builder, fit, LLVMBuildNot(w->builder, a->mask[part], ""), "") : fit;
        a->first_addresses[part] = a->plan.small_object
                                       ? address_at(a, part, first, true)
                                       : LLVMBuildIntToPtr(w->builder, first, LLVMTypeOf(a->pointer), "");
    }
    return jet_all_lanes(w, fits, count);
}

static void find_lane_addresses(const struct access *a, unsigned part, LLVMValueRef *addresses)
{
    struct jet_widener *w = a->w;
    LLVMValueRef places = NULL;
    if (a->plan.kind == JET_ACCESS_SCATTERED)
        places =
            a->plan.small_object ? narrow_offsets(a, a->pointer, part) : jet_vector(w, a->pointer, part, 0);
    LLVMValueRef bits = a->mask ? jet_mask_bits(w, a->mask[part]) : NULL;
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        LLVMValueRef address;
        if (places) {
            address = LLVMBuildExtractElement(w->builder, places, jet_i64(w->ir, lane), "");
            address = a->plan.small_object ? address_at(a, part, address, false) : address;
        } else {
            address =
                jet_build_step(w->ir, a->first_addresses[part], (int64_t)(lane * (uint64_t)a->plan.stride));
        }
        if (bits) {
            LLVMValueRef bit = LLVMBuildAnd(w->builder, bits, jet_i32(w->ir, INT64_C(1) << lane), "");
            address = divert_unless(a, LLVMBuildIsNotNull(w->builder, bit, ""), address);
        }
        addresses[lane] = address;
    }
}

/* Transposes each 4 x 4 square across four vectors, which takes only shuffles within 128 bits. */
static void transpose(struct jet_widener *w, LLVMValueRef vectors[4])
{
    static const int patterns[4][4] = {{0, -1, 1, -2}, {2, -3, 3, -4}, {0, 1, -1, -2}, {2, 3, -3, -4}};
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
}

/* Moves up to four components, starting at `first`, as one short vector per lane. */
static void move_transposed(const struct access *a, unsigned part, const LLVMValueRef *addresses,
                            unsigned first, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    unsigned count = (unsigned)jet_min(4, a->components - first);
    LLVMValueRef vectors[4];
    if (a->stored) {
        for (unsigned k = 0; k < 4; k++)
            vectors[k] = stored_vector(a, part, first + (k < count ? k : 0));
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

static void emit_lanes(const struct access *a, unsigned part, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    LLVMValueRef addresses[w->lanes];
    find_lane_addresses(a, part, addresses);
    if (jet_is_transposed(w->shapes, a->moved)) {
        for (unsigned first = 0; first < a->components; first += 4)
            move_transposed(a, part, addresses, first, results);
        return;
    }

    bool is_update = LLVMIsAAtomicRMWInst(a->instruction);
    for (unsigned k = 0; k < a->components; k++) {
        LLVMValueRef values = a->stored ? stored_vector(a, part, k) : NULL;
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

static void emit_gather_or_scatter(const struct access *a, unsigned part, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    LLVMTypeRef type = LLVMVectorType(a->element, w->lanes);
    LLVMValueRef mask = a->mask ? a->mask[part] : LLVMConstAllOnes(w->mask_type);
    LLVMValueRef places =
        a->plan.small_object ? narrow_offsets(a, a->pointer, part) : jet_vector(w, a->pointer, part, 0);
    for (unsigned k = 0; k < a->components; k++) {
        LLVMValueRef pointers = jet_build_step(w->ir, places, (int64_t)k * a->element_size);
        if (a->plan.small_object)
            pointers = address_at(a, part, pointers, true);
        if (a->stored)
            jet_build_intrinsic(w->ir, "llvm.masked.scatter", w->ir->nothing,
                                (LLVMValueRef[]){stored_vector(a, part, k), pointers, mask}, 3);
        else
            results[k] = jet_build_intrinsic(w->ir, "llvm.masked.gather", type,
                                             (LLVMValueRef[]){pointers, mask, LLVMConstNull(type)}, 3);
    }
}

/* The aligned word that each lane's byte lies in, which is in no other page. `within` gets its place there.
 */
static LLVMValueRef gather_words_around(const struct access *a, unsigned part, LLVMValueRef offsets,
                                        LLVMValueRef *within)
{
    struct jet_widener *w = a->w;
    LLVMTypeRef words = LLVMTypeOf(offsets);
    LLVMValueRef start =
        LLVMBuildPtrToInt(w->builder, jet_scalar(w, a->plan.small_object, part), w->ir->i32, "");
    *within = LLVMBuildAdd(w->builder, offsets, jet_build_splat(w->ir, start, w->lanes), "");
    *within = LLVMBuildAnd(w->builder, *within, jet_constant(words, 3), "");
    LLVMValueRef pointers = address_at(a, part, LLVMBuildSub(w->builder, offsets, *within, ""), true);
    return jet_build_intrinsic(w->ir, "llvm.masked.gather", words,
                               (LLVMValueRef[]){pointers, a->mask[part], LLVMConstNull(words)}, 3);
}

/* Takes up to four bytes at a time, from the words around the first and the last of them. */
static void emit_narrow_gather(const struct access *a, unsigned part, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    LLVMValueRef offsets = narrow_offsets(a, a->pointer, part);
    LLVMTypeRef words = LLVMTypeOf(offsets);
    for (unsigned k = 0; k < a->components;) {
        unsigned count = (unsigned)jet_min(4 / a->element_size, a->components - k);
        unsigned first = k * a->element_size;
        unsigned last = first + count * a->element_size - 1;
        LLVMValueRef within;
        LLVMValueRef high = LLVMConstNull(words);
        if (last > first)
            high = gather_words_around(a, part, jet_build_step(w->ir, offsets, last), &within);
        LLVMValueRef low = gather_words_around(a, part, jet_build_step(w->ir, offsets, first), &within);
        LLVMValueRef shift = LLVMBuildShl(w->builder, within, jet_constant(words, 3), "");
        LLVMValueRef found =
            jet_build_intrinsic(w->ir, "llvm.fshr", words, (LLVMValueRef[]){high, low, shift}, 3);
        for (unsigned i = 0; i < count; i++)
            results[k++] = jet_unpack_component(w, found, a->element, i);
    }
}

/* With all lanes on, plain loads are quicker. */
static bool can_gather_narrow(const struct access *a)
{
    return a->mask && !a->stored && a->element_size < 4 && a->plan.small_object &&
           a->w->ir->target->unit.has_gather && a->w->lanes >= 4;
}

static void emit_unmasked_lanes(struct access a, LLVMValueRef *results)
{
    a.mask = NULL;
    each_part(&a, emit_lanes, results);
}

static void emit_masked_lanes(struct access a, LLVMValueRef *results)
{
    each_part(&a, emit_lanes, results);
}

static void emit_apart(struct access a, LLVMValueRef *results)
{
    const struct jet_vector_unit *unit = &a.w->ir->target->unit;
    bool is_update = LLVMIsAAtomicRMWInst(a.instruction);
    bool has_instruction = (a.stored ? unit->has_scatter && !is_update : unit->has_gather) &&
                           a.element_size >= 4 && a.w->lanes >= 4 && !jet_is_transposed(a.w->shapes, a.moved);
    if (has_instruction && (a.mask || a.plan.kind == JET_ACCESS_SCATTERED))
        each_part(&a, emit_gather_or_scatter, results);
    else if (can_gather_narrow(&a))
        each_part(&a, emit_narrow_gather, results);
    else
        each_part(&a, emit_lanes, results);
}

static void emit_scattered(struct access a, LLVMValueRef *results)
{
    a.plan.kind = JET_ACCESS_SCATTERED;
    emit_apart(a, results);
}

/* The lane whose data lies at this element of a dense access's memory, or -1 for a gap. */
static int lane_at(const struct access *a, int step, int place)
{
    if (step < 0)
        return (int)a->w->lanes - 1 - place;
    return place % step < (int)a->components ? place / step : -1;
}

static LLVMValueRef chunk_mask(const struct access *a, unsigned part, int step, int chunk)
{
    int lanes = (int)a->w->lanes;
    int indices[lanes];
    for (int i = 0; i < lanes; i++) {
        int lane = lane_at(a, step, chunk * lanes + i);
        indices[i] = lane < 0 ? lanes : lane;
    }
    return jet_build_shuffle(a->w->ir, a->mask[part], LLVMConstNull(a->w->mask_type), indices, a->w->lanes);
}

static LLVMValueRef interleave_chunk(const struct access *a, LLVMValueRef components, int step, int chunk)
{
    int lanes = (int)a->w->lanes;
    int indices[lanes];
    for (int i = 0; i < lanes; i++) {
        int place = chunk * lanes + i;
        indices[i] = (step < 0 ? 0 : place % step) * lanes + lane_at(a, step, place);
    }
    return jet_build_shuffle(a->w->ir, components, NULL, indices, a->w->lanes);
}

/* Frozen, since LLVM 22 folds a masked load into a select on the same mask, and so moves it past stores. */
static LLVMValueRef build_masked_load(struct jet_widener *w, LLVMTypeRef type, LLVMValueRef address,
                                      LLVMValueRef mask)
{
    LLVMValueRef arguments[] = {address, mask, LLVMConstNull(type)};
    return LLVMBuildFreeze(w->builder, jet_build_intrinsic(w->ir, "llvm.masked.load", type, arguments, 3),
                           "");
}

/* Memory is moved in chunks of one vector each. */
static void emit_dense_part(const struct access *a, unsigned part, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    int lanes = (int)w->lanes;
    int step = (int)(a->plan.stride / a->element_size);
    int chunk_count = step < 0 ? 1 : step;
    /* An unmasked load must end with the last lane's data, so its last chunk starts earlier. */
    int overlap = a->mask || step < 0 ? 0 : step - (int)a->components;
    LLVMTypeRef type = LLVMVectorType(a->element, w->lanes);

    LLVMValueRef vectors[chunk_count];
    for (unsigned k = 0; a->stored && k < a->components; k++)
        vectors[k] = stored_vector(a, part, k);
    LLVMValueRef all = a->stored ? jet_build_concatenation(w->ir, vectors, a->components) : NULL;
    for (int chunk = 0; chunk < chunk_count; chunk++) {
        int place = step < 0 ? 1 - lanes : chunk * lanes - (chunk == chunk_count - 1 ? overlap : 0);
        LLVMValueRef address =
            jet_build_step(w->ir, a->first_addresses[part], (int64_t)place * a->element_size);
        LLVMValueRef mask = a->mask ? chunk_mask(a, part, step, chunk) : NULL;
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

static void emit_unmasked_dense(struct access a, LLVMValueRef *results)
{
    a.mask = NULL;
    each_part(&a, emit_dense_part, results);
}

static bool has_masked_instruction(const struct access *a)
{
    unsigned narrowest = a->w->ir->target->unit.narrowest_masked_bits;
    return narrowest && a->element_size * 8 >= narrowest;
}

static void emit_masked_dense(struct access a, LLVMValueRef *results)
{
    if (has_masked_instruction(&a))
        each_part(&a, emit_dense_part, results);
    else
        each_part(&a, can_gather_narrow(&a) ? emit_narrow_gather : emit_lanes, results);
}

/* Scratch memory belongs to this thread and is padded, so beside a lane that is on, it can be rewritten. */
static bool may_touch_idle_lanes(const struct access *a)
{
    return jet_parameter_has(a->plan.small_object, JET_ATTRIBUTE_PADDED) && a->w->parts == 1 &&
           a->components == 1 && a->plan.stride == a->element_size &&
           a->element_size * a->w->lanes <= JET_SCRATCH_PADDING;
}

static void emit_blend(const struct access *a, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    LLVMValueRef found =
        jet_build_load(w->ir, LLVMVectorType(a->element, w->lanes), a->first_addresses[0], 1);
    if (!a->stored) {
        results[0] = found;
        return;
    }
    LLVMValueRef blend = LLVMBuildSelect(w->builder, a->mask[0], stored_vector(a, 0, 0), found, "");
    /* Volatile, or code generation would make it a masked store again. */
    LLVMSetVolatile(jet_build_store(w->ir, blend, a->first_addresses[0], 1), true);
}

static void emit_dense(struct access a, LLVMValueRef *results)
{
    /* Without mask registers, a masked store is many times slower than a plain one. */
    bool masking_is_cheap =
        has_masked_instruction(&a) && (!a.stored || a.w->ir->target->unit.has_mask_registers);
    if (a.mask && may_touch_idle_lanes(&a) && !a.w->ir->target->unit.has_mask_registers)
        emit_blend(&a, results);
    else if (!a.mask || masking_is_cheap)
        each_part(&a, emit_dense_part, results);
    else
        fork_access(&a, jet_all_lanes(a.w, a.mask, a.w->parts), emit_unmasked_dense, emit_masked_dense,
                    results);
}

/* The block has a lane on, but this part may have none. */
static LLVMValueRef part_address(const struct access *a, unsigned part)
{
    bool may_be_off = a->mask && a->w->parts > 1 && !jet_is_uniform(a->shape);
    LLVMValueRef address = a->first_addresses[part];
    return may_be_off ? divert_unless(a, jet_any_lane(a->w, &a->mask[part], 1), address) : address;
}

static void emit_broadcast_part(const struct access *a, unsigned part, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    for (unsigned k = 0; k < a->components; k++) {
        LLVMValueRef address = jet_build_step(w->ir, part_address(a, part), (int64_t)k * a->element_size);
        results[k] = jet_build_splat(w->ir, jet_build_load(w->ir, a->element, address, 1), w->lanes);
    }
}

static void emit_broadcast(struct access a, LLVMValueRef *results)
{
    each_part(&a, emit_broadcast_part, results);
}

static void emit_uniform(const struct access *a, LLVMValueRef *scalars)
{
    struct jet_widener *w = a->w;
    for (unsigned part = 0; part < w->parts; part++) {
        if (jet_scalar_source(w, a->shape, part) != part)
            continue;
        LLVMValueRef address = part_address(a, part);
        LLVMValueRef stored = a->stored ? jet_scalar(w, a->stored, part) : NULL;
        scalars[part] = stored ? jet_build_store(w->ir, stored, address, 1)
                               : jet_build_load(w->ir, LLVMTypeOf(a->instruction), address, 1);
    }
}

static void emit_access(struct access *a, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    if (a->plan.tested) {
        LLVMValueRef holds = test_stride(a);
        fork_access(a, holds, a->plan.kind == JET_ACCESS_DENSE ? emit_dense : emit_broadcast, emit_scattered,
                    results);
        return;
    }
    if (a->plan.kind != JET_ACCESS_SCATTERED)
        find_first_addresses(a);
    if (a->plan.kind == JET_ACCESS_DENSE)
        emit_dense(*a, results);
    else if (a->mask && (LLVMIsAAtomicRMWInst(a->instruction) || jet_is_transposed(w->shapes, a->moved)))
        fork_access(a, jet_all_lanes(w, a->mask, w->parts), emit_unmasked_lanes, emit_masked_lanes, results);
    else
        emit_apart(*a, results);
}

static void unpack_results(const struct access *a, const LLVMValueRef *words, struct jet_wide *wide)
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
    struct access a = {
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
        .mask = w->mask,
        .first_addresses = JET_NEW(w->ir, LLVMValueRef, w->parts),
    };
    if (plan.kind == JET_ACCESS_UNIFORM && !plan.tested) {
        find_first_addresses(&a);
        emit_uniform(&a, wide->scalars);
        return;
    }
    LLVMValueRef *results = JET_NEW(w->ir, LLVMValueRef, (size_t)w->parts * a.components);
    emit_access(&a, results);
    if (wide->components)
        unpack_results(&a, results, wide);
}
