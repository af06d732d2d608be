/* Starts with everything uniform and weakens shapes until nothing changes. */
#include "compiler/analysis/shapes.h"

static const struct jet_shape uniform = {
    .trust = JET_EXACT, .no_signed_wrap = true, .no_unsigned_wrap = true, .never_wraps = true};

struct jet_shape jet_shape_of(const struct jet_shapes *shapes, LLVMValueRef value)
{
    const struct jet_shape *shape = jet_map_get(&shapes->by_value, value);
    return shape ? *shape : uniform;
}

bool jet_is_masked(const struct jet_shapes *shapes, LLVMValueRef instruction)
{
    return shapes->bundle.partial || jet_flow_block_of(&shapes->flow, instruction)->masked;
}

struct jet_shape jet_meet_shapes(struct jet_shape a, struct jet_shape b)
{
    enum jet_trust weaker = a.trust < b.trust ? a.trust : b.trust;
    return (struct jet_shape){
        .trust = a.stride == b.stride ? weaker : JET_VARYING,
        .stride = a.stride,
        .trailing_zeros = a.trailing_zeros < b.trailing_zeros ? a.trailing_zeros : b.trailing_zeros,
        .no_signed_wrap = a.no_signed_wrap && b.no_signed_wrap,
        .no_unsigned_wrap = a.no_unsigned_wrap && b.no_unsigned_wrap,
        .never_wraps = a.never_wraps && b.never_wraps,
        .by_column = a.by_column || b.by_column,
        .by_row = a.by_row || b.by_row,
    };
}

/* Gives what says nothing one spelling, so that shapes can be compared. */
static struct jet_shape normalize(const struct jet_shapes *shapes, struct jet_shape shape)
{
    bool by_column = shape.by_column && shapes->bundle.columns > 1;
    bool by_row = shape.by_row && shapes->bundle.rows > 1;
    if (jet_is_lane_uniform(shape))
        shape = uniform;
    else if (shape.trust <= JET_LIKELY)
        shape =
            (struct jet_shape){.trust = shape.trust, .stride = shape.trust == JET_LIKELY ? shape.stride : 0};
    shape.by_column = by_column && shape.trust != JET_VARYING;
    shape.by_row = by_row;
    return shape;
}

static bool same_shape(struct jet_shape a, struct jet_shape b)
{
    return a.trust == b.trust && a.stride == b.stride && a.trailing_zeros == b.trailing_zeros &&
           a.no_signed_wrap == b.no_signed_wrap && a.no_unsigned_wrap == b.no_unsigned_wrap &&
           a.never_wraps == b.never_wraps && a.by_column == b.by_column && a.by_row == b.by_row;
}

/* True if the value's shape has changed. */
static bool weaken(struct jet_shapes *shapes, LLVMValueRef value, struct jet_shape shape)
{
    struct jet_shape *known = jet_map_get(&shapes->by_value, value);
    if (!known) {
        known = JET_NEW(shapes->ir, struct jet_shape, 1);
        *known = normalize(shapes, shape);
        jet_map_put(shapes->ir, &shapes->by_value, value, known);
        return true;
    }
    struct jet_shape met = normalize(shapes, jet_meet_shapes(*known, shape));
    bool changed = !same_shape(*known, met);
    *known = met;
    return changed;
}

static struct jet_shape phi_shape(const struct jet_shapes *shapes, LLVMValueRef phi, bool at_join)
{
    struct jet_shape shape = uniform;
    bool first = true;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef incoming = LLVMGetIncomingValue(phi, i);
        bool not_seen_yet = LLVMIsAInstruction(incoming) && !jet_map_get(&shapes->by_value, incoming);
        if (not_seen_yet)
            continue;
        shape =
            first ? jet_shape_of(shapes, incoming) : jet_meet_shapes(shape, jet_shape_of(shapes, incoming));
        first = false;
    }
    if (at_join) {
        /* Lanes come by different edges, so even constants make this vary. */
        shape.trust = shape.trust != JET_VARYING && shape.stride != 0 ? JET_LIKELY : JET_VARYING;
        shape.by_row = true;
    }
    return shape;
}

static bool propagate(struct jet_shapes *shapes)
{
    bool changed = false;
    for (int i = 0; i < shapes->flow.count; i++) {
        const struct jet_block *block = &shapes->flow.blocks[i];
        JET_EACH_INSTRUCTION (instruction, block->ir)
            changed |= weaken(shapes, instruction,
                              LLVMIsAPHINode(instruction) ? phi_shape(shapes, instruction, block->join)
                                                          : jet_derive_shape(shapes, instruction));
    }
    return changed;
}

static bool mark_divergent_branches(struct jet_shapes *shapes)
{
    bool changed = false;
    for (int i = 0; i < shapes->flow.count; i++) {
        struct jet_block *block = &shapes->flow.blocks[i];
        if (block->successor_count < 2 || block->divergent)
            continue;
        block->divergent =
            !jet_is_uniform(jet_shape_of(shapes, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ir))));
        changed |= block->divergent;
    }
    return changed;
}

void jet_analyze_shapes(struct jet_ir *ir, struct jet_shapes *shapes, LLVMValueRef function,
                        const struct jet_bundle *bundle)
{
    *shapes = (struct jet_shapes){.ir = ir, .function = function, .bundle = *bundle};
    jet_flow_init(ir, &shapes->flow, function);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        const struct jet_seed *seed = &bundle->seeds[i];
        struct jet_shape shape = uniform;
        shape.trust = seed->varying ? JET_VARYING : JET_EXACT;
        shape.stride = seed->stride;
        shape.trailing_zeros = seed->trailing_zeros;
        shape.no_signed_wrap = shape.no_unsigned_wrap = shape.never_wraps = !seed->may_wrap;
        shape.by_column = seed->by_column;
        shape.by_row = seed->row_step != 0;
        weaken(shapes, LLVMGetParam(function, i), shape);
    }
    JET_EACH_VALUE (instruction, bundle->varying)
        weaken(shapes, instruction, (struct jet_shape){.trust = JET_VARYING});

    do {
        jet_flow_schedule(&shapes->flow);
        while (propagate(shapes)) {
        }
    } while (mark_divergent_branches(shapes));
}
