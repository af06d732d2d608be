/* In a kernel with lane calls a part is a sub-group, so each becomes shuffles within one vector. */
#include "compiler/analysis/lane_calls.h"

#include "compiler/widen/widener.h"
#include "support/arith.h"

#include <math.h>
#include <string.h>

enum identity {
    ZERO,
    ONE,
    ALL_ONES,
    SIGNED_HIGHEST,
    SIGNED_LOWEST,
    PLUS_INFINITY,
    MINUS_INFINITY,
};

static const struct operation {
    const char *name;
    enum identity identity;
    LLVMOpcode opcode;
    const char *intrinsic;
} operations[] = {
    {"add", ZERO, LLVMAdd, NULL},
    {"mul", ONE, LLVMMul, NULL},
    {"and", ALL_ONES, LLVMAnd, NULL},
    {"or", ZERO, LLVMOr, NULL},
    {"xor", ZERO, LLVMXor, NULL},
    {"smin", SIGNED_HIGHEST, LLVMCall, "llvm.smin"},
    {"smax", SIGNED_LOWEST, LLVMCall, "llvm.smax"},
    {"umin", ALL_ONES, LLVMCall, "llvm.umin"},
    {"umax", ZERO, LLVMCall, "llvm.umax"},
    {"fadd", ZERO, LLVMFAdd, NULL},
    {"fmul", ONE, LLVMFMul, NULL},
    {"fmin", PLUS_INFINITY, LLVMCall, "llvm.minnum"},
    {"fmax", MINUS_INFINITY, LLVMCall, "llvm.maxnum"},
};

/* One part of a reduction or scan. */
struct combination {
    struct jet_widener *w;
    const struct operation *operation;
    LLVMValueRef identity; /* a vector */
};

/* NULL if the function's name does not end in one. */
static const struct operation *find_operation(LLVMValueRef function)
{
    size_t length;
    const char *name = jet_plain_name(function, &length);
    const char *suffix = (const char *)memrchr(name, '_', length) + 1;
    length -= (size_t)(suffix - name);
    for (size_t i = 0; i < JET_COUNT(operations); i++)
        if (strlen(operations[i].name) == length && memcmp(operations[i].name, suffix, length) == 0)
            return &operations[i];
    return NULL;
}

/* One that is `seen` as a result is the specification's. Otherwise it changes nothing, not even -0 or NaN. */
static LLVMValueRef identity_of(const struct jet_ir *ir, enum identity identity, LLVMTypeRef type, bool seen)
{
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind) {
        static const double reals[][2] = {[ZERO] = {-0.0, 0},
                                          [ONE] = {1, 1},
                                          [PLUS_INFINITY] = {NAN, INFINITY},
                                          [MINUS_INFINITY] = {NAN, -INFINITY}};
        return LLVMConstReal(type, reals[identity][seen]);
    }
    int64_t highest = INT64_MAX >> (64 - jet_bits_of(ir, type));
    const int64_t integers[MINUS_INFINITY + 1] = {
        [ONE] = 1, [ALL_ONES] = -1, [SIGNED_HIGHEST] = highest, [SIGNED_LOWEST] = -highest - 1};
    return jet_constant(type, integers[identity]);
}

static LLVMValueRef combine(const struct combination *c, LLVMValueRef a, LLVMValueRef b)
{
    if (c->operation->intrinsic)
        return jet_build_binary_intrinsic(c->w->ir, c->operation->intrinsic, a, b);
    return LLVMBuildBinOp(c->w->builder, c->operation->opcode, a, b, "");
}

/* The order is fixed, so that a sum of floats is the same on every CPU. */
static LLVMValueRef reduce_all(const struct combination *c, LLVMValueRef vector)
{
    struct jet_ir *ir = c->w->ir;
    for (unsigned half = c->w->lanes / 2; half > 0; half /= 2)
        vector = combine(c, jet_build_slice(ir, vector, 0, 1, half),
                         jet_build_slice(ir, vector, (int)half, 1, half));
    return LLVMBuildExtractElement(ir->builder, vector, jet_i64(ir, 0), "");
}

static LLVMValueRef reduce_clusters(const struct combination *c, LLVMValueRef vector, LLVMValueRef sizes)
{
    struct jet_widener *w = c->w;
    for (unsigned distance = w->lanes / 2; distance > 0; distance /= 2) {
        int partners[w->lanes];
        for (unsigned lane = 0; lane < w->lanes; lane++)
            partners[lane] = (int)(lane ^ distance);
        LLVMValueRef both = combine(c, vector, jet_build_shuffle(w->ir, vector, NULL, partners, w->lanes));
        LLVMValueRef reaches =
            LLVMBuildICmp(w->builder, LLVMIntUGT, sizes, jet_constant(LLVMTypeOf(sizes), distance), "");
        vector = LLVMBuildSelect(w->builder, reaches, both, vector, "");
    }
    return vector;
}

static LLVMValueRef shift_up(const struct combination *c, LLVMValueRef vector, unsigned distance)
{
    unsigned lanes = c->w->lanes;
    int sources[lanes];
    for (unsigned lane = 0; lane < lanes; lane++)
        sources[lane] = (int)(lane < distance ? lanes + lane : lane - distance);
    return jet_build_shuffle(c->w->ir, vector, c->identity, sources, lanes);
}

static LLVMValueRef scan(const struct combination *c, LLVMValueRef vector)
{
    for (unsigned distance = 1; distance < c->w->lanes; distance *= 2)
        vector = combine(c, shift_up(c, vector, distance), vector);
    return vector;
}

/* An operand with no poison, which in an idle lane would spread to the others. */
static LLVMValueRef frozen_operand(struct jet_widener *w, LLVMValueRef call, unsigned index, unsigned part)
{
    return LLVMBuildFreeze(w->builder, jet_vector(w, LLVMGetOperand(call, index), part, 0), "");
}

static LLVMValueRef active_values(struct jet_widener *w, LLVMValueRef call, unsigned part, LLVMValueRef idle)
{
    LLVMValueRef values = jet_vector(w, LLVMGetOperand(call, 0), part, 0);
    return w->mask ? LLVMBuildSelect(w->builder, w->mask[part], values, idle, "") : values;
}

static LLVMValueRef widen_combination(struct jet_widener *w, LLVMValueRef call, unsigned part,
                                      bool is_uniform)
{
    enum jet_lane_call kind = jet_lane_call_kind(jet_callee(call));
    struct combination c = {w, find_operation(jet_callee(call)), NULL};
    if (!c.operation) {
        jet_ir_fail(w->ir, "there is no such operation on lanes", call);
        c.operation = operations;
    }
    LLVMValueRef identity =
        identity_of(w->ir, c.operation->identity, LLVMTypeOf(call), kind == JET_LANES_PRESCAN);
    c.identity = jet_build_splat(w->ir, identity, w->lanes);
    LLVMValueRef values = active_values(w, call, part, c.identity);
    if (kind != JET_LANES_REDUCE)
        return scan(&c, kind == JET_LANES_PRESCAN ? shift_up(&c, values, 1) : values);
    if (is_uniform)
        return reduce_all(&c, values);
    return reduce_clusters(&c, values, jet_vector(w, LLVMGetOperand(call, 1), part, 0));
}

/* Code generation knows this form as a permutation of one register. */
static LLVMValueRef permute(struct jet_widener *w, LLVMValueRef values, LLVMValueRef places)
{
    unsigned count = jet_element_count(LLVMTypeOf(values));
    places = LLVMBuildAnd(w->builder, places, jet_constant(LLVMTypeOf(places), count - 1), "");
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(values));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef place = LLVMBuildExtractElement(w->builder, places, jet_i64(w->ir, i), "");
        LLVMValueRef value = LLVMBuildExtractElement(w->builder, values, place, "");
        result = LLVMBuildInsertElement(w->builder, result, value, jet_i64(w->ir, i), "");
    }
    return result;
}

/* Each register of the result is a blend of a permutation of each register of the source. */
static LLVMValueRef shuffle(struct jet_widener *w, LLVMValueRef values, LLVMValueRef sources)
{
    struct jet_ir *ir = w->ir;
    unsigned bits = jet_bits_of(ir, jet_element_type(LLVMTypeOf(values)));
    unsigned size = (unsigned)jet_min(w->lanes, ir->target->unit.bits / jet_max(bits, 32));
    sources = LLVMBuildAnd(w->builder, sources, jet_constant(LLVMTypeOf(sources), w->lanes - 1), "");
    LLVMValueRef results[w->lanes];
    for (unsigned to = 0; to < w->lanes / size; to++) {
        LLVMValueRef places = jet_build_slice(ir, sources, (int)(to * size), 1, size);
        for (unsigned from = 0; from < w->lanes; from += size) {
            LLVMValueRef moved = permute(w, jet_build_slice(ir, values, (int)from, 1, size), places);
            LLVMValueRef applies =
                LLVMBuildICmp(w->builder, LLVMIntSGE, places, jet_constant(LLVMTypeOf(places), from), "");
            results[to] = from == 0 ? moved : LLVMBuildSelect(w->builder, applies, moved, results[to], "");
        }
    }
    return jet_build_concatenation(ir, results, w->lanes / size);
}

/* With AVX-512, only values as wide as their places become a permutation: see widen_subscripted.c. */
static LLVMValueRef shuffle_as_words(struct jet_widener *w, LLVMValueRef values, LLVMValueRef sources)
{
    LLVMTypeRef type = LLVMTypeOf(values);
    unsigned bits = jet_bits_of(w->ir, jet_element_type(type));
    if (bits >= 32)
        return shuffle(w, values, sources);
    LLVMTypeRef integers = LLVMVectorType(LLVMIntTypeInContext(w->ir->context, bits), w->lanes);
    LLVMValueRef words = LLVMBuildZExt(w->builder, LLVMBuildBitCast(w->builder, values, integers, ""),
                                       LLVMVectorType(w->ir->i32, w->lanes), "");
    return LLVMBuildBitCast(w->builder, LLVMBuildTrunc(w->builder, shuffle(w, words, sources), integers, ""),
                            type, "");
}

static LLVMValueRef widen_shuffle(struct jet_widener *w, LLVMValueRef call, unsigned part, bool is_uniform)
{
    if (!is_uniform)
        return shuffle_as_words(w, frozen_operand(w, call, 0, part), frozen_operand(w, call, 1, part));
    if (jet_has_uniform_operand(w->shapes, call, 0))
        return jet_scalar(w, LLVMGetOperand(call, 0), part);
    LLVMValueRef lane = LLVMBuildFreeze(w->builder, jet_scalar(w, LLVMGetOperand(call, 1), part), "");
    lane = LLVMBuildAnd(w->builder, lane, jet_i32(w->ir, w->lanes - 1), "");
    return LLVMBuildExtractElement(w->builder, frozen_operand(w, call, 0, part), lane, "");
}

void jet_widen_lane_call(struct jet_widener *w, LLVMValueRef call)
{
    enum jet_lane_call kind = jet_lane_call_kind(jet_callee(call));
    if (kind == JET_LANES_FENCE)
        return;
    struct jet_wide *wide = jet_wide_create(w, call);
    bool is_uniform = jet_is_lane_uniform(wide->shape);
    LLVMValueRef *results = is_uniform ? wide->scalars : wide->vectors;
    for (unsigned part = 0; part < w->parts; part++) {
        if (kind == JET_LANES_BALLOT)
            results[part] = jet_mask_bits(w, active_values(w, call, part, LLVMConstNull(w->mask_type)));
        else if (kind == JET_LANES_SHUFFLE)
            results[part] = widen_shuffle(w, call, part, is_uniform);
        else
            results[part] = widen_combination(w, call, part, is_uniform);
    }
}
