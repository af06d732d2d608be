/*
 * Carry values across barriers. One is recomputed if that is cheap, kept once if it is the same for the whole
 * group, and otherwise kept in each work-item's private memory.
 *
 * Leaves: no value used beyond a barrier, but allocas that are saved before each barrier and restored after
 * it.
 */
#include "compiler/analysis/objects.h"
#include "compiler/workgroup/barriers.h"
#include "compiler/workgroup/workgroup.h"

enum {
    MAX_RECOMPUTED_INSTRUCTIONS = 32,
    MAX_RELATIVES = 16,
};

struct slot {
    int64_t number;
    bool is_shared;
    LLVMTypeRef type;
    uint64_t place;
    bool *taken; /* by region: whether a value lies here when it starts */
};

static LLVMBasicBlockRef block_of_use(LLVMValueRef user, unsigned operand)
{
    return LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, operand) : LLVMGetInstructionParent(user);
}

static void mark_live(struct jet_split *s, LLVMBasicBlockRef block, LLVMBasicBlockRef home,
                      int *pending_count)
{
    int index = jet_flow_index(&s->group.flow, block);
    if (block == home || s->visited[index] == s->visit)
        return;
    s->visited[index] = s->visit;
    s->pending[(*pending_count)++] = index;
}

/* Marks as visited the blocks that the value is live into. True if a region starts with one of them. */
static bool crosses_barrier(struct jet_split *s, LLVMValueRef value)
{
    LLVMBasicBlockRef home = LLVMGetInstructionParent(value);
    int pending_count = 0;
    s->visit++;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(user); k++)
            if (LLVMGetOperand(user, k) == value)
                mark_live(s, block_of_use(user, k), home, &pending_count);
    }
    bool crosses = false;
    while (pending_count > 0) {
        int index = s->pending[--pending_count];
        crosses |= s->region_at[index] != 0;
        for (size_t i = 0; i < s->predecessors[index].count; i++)
            mark_live(s, LLVMValueAsBasicBlock(s->predecessors[index].items[i]), home, &pending_count);
    }
    return crosses;
}

typedef LLVMValueRef (*use_builder)(struct jet_split *s, LLVMValueRef value, LLVMValueRef context);

/* Gives each use outside the value's own block what `build` emits there. */
static void replace_distant_uses(struct jet_split *s, LLVMValueRef value, use_builder build,
                                 LLVMValueRef context)
{
    struct jet_values users = jet_users(s->ir, value);
    JET_EACH_VALUE (user, users) {
        for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(user); k++) {
            if (LLVMGetOperand(user, k) != value || block_of_use(user, k) == LLVMGetInstructionParent(value))
                continue;
            jet_position_for_operand(s->ir, user, k);
            LLVMValueRef replacement = build(s, value, context);
            /* A phi lists a block twice if both its branches lead there, and needs one value for both. */
            for (unsigned same = k; same < (unsigned)LLVMGetNumOperands(user); same++)
                if (LLVMGetOperand(user, same) == value && block_of_use(user, same) == block_of_use(user, k))
                    LLVMSetOperand(user, same, replacement);
        }
    }
}

static bool is_cheap(LLVMValueRef value)
{
    /* A second freeze could choose another value. */
    return LLVMIsAInstruction(value) && !LLVMIsAPHINode(value) && !LLVMIsAFreezeInst(value) &&
           jet_llvm_is_speculatable(value) && !jet_llvm_may_read_memory(value) &&
           (!LLVMIsACallInst(value) || jet_is_kind(value, LLVMIntegerTypeKind));
}

/* Whether the value is at hand after a barrier, or costs next to nothing to keep. */
static bool is_leaf(const struct jet_split *s, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return true;
    /* Copies made here have no shape, and are cheap. */
    const struct jet_shape *shape = jet_map_get(&s->group.by_value, value);
    return shape && jet_is_uniform(*shape) && !is_cheap(value);
}

static bool can_recompute(const struct jet_split *s, LLVMValueRef value, int *budget)
{
    /* Integer work on ids mostly ends up scalar or assumed away; other work is as dear as a load. */
    *budget -= jet_is_kind(value, LLVMIntegerTypeKind) || jet_is_kind(value, LLVMPointerTypeKind) ? 1 : 8;
    if (!is_cheap(value) || *budget < 0)
        return false;
    for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(value); k++)
        if (!is_leaf(s, LLVMGetOperand(value, k)) && !can_recompute(s, LLVMGetOperand(value, k), budget))
            return false;
    return true;
}

static bool is_recomputed(const struct jet_split *s, LLVMValueRef value)
{
    int budget = MAX_RECOMPUTED_INSTRUCTIONS;
    return can_recompute(s, value, &budget);
}

static LLVMValueRef build_again(struct jet_split *s, LLVMValueRef value, LLVMValueRef context)
{
    LLVMValueRef copy = LLVMInstructionClone(value);
    for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(value); k++)
        if (!is_leaf(s, LLVMGetOperand(value, k)))
            LLVMSetOperand(copy, k, build_again(s, LLVMGetOperand(value, k), context));
    LLVMInsertIntoBuilder(s->ir->builder, copy);
    return copy;
}

/* A pointer is kept as an offset from this, so that it is still seen to point into it. May be NULL. */
static LLVMValueRef object_for_offset(const struct jet_split *s, LLVMValueRef value)
{
    LLVMValueRef object = jet_map_get(&s->objects, value);
    return object && !LLVMIsAInstruction(object) ? object : NULL;
}

static LLVMValueRef encode(struct jet_split *s, LLVMValueRef value)
{
    LLVMBuilderRef builder = s->ir->builder;
    LLVMValueRef object = object_for_offset(s, value);
    if (object)
        return LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, value, s->ir->i64, ""),
                            LLVMBuildPtrToInt(builder, object, s->ir->i64, ""), "");
    if (jet_element_type(LLVMTypeOf(value)) == s->ir->i1)
        return LLVMBuildZExt(builder, value, jet_type_like(LLVMTypeOf(value), s->ir->i32), "");
    return value;
}

static LLVMValueRef build_decoded(struct jet_split *s, LLVMValueRef value, LLVMValueRef variable)
{
    LLVMValueRef kept = jet_build_read(s->ir, variable);
    if (LLVMTypeOf(kept) == LLVMTypeOf(value))
        return kept;
    if (!jet_is_kind(value, LLVMPointerTypeKind))
        return LLVMBuildTrunc(s->ir->builder, kept, LLVMTypeOf(value), "");
    LLVMValueRef object =
        LLVMBuildPointerCast(s->ir->builder, object_for_offset(s, value), LLVMTypeOf(value), "");
    return jet_build_offset(s->ir, object, kept);
}

/* For the value that crosses_barrier saw last. */
static bool is_live_into(const struct jet_split *s, unsigned region)
{
    return s->visited[jet_flow_index(&s->group.flow, s->starts[region])] == s->visit;
}

/* The values that phis join to this one, directly or not. */
static struct jet_values find_relatives(struct jet_ir *ir, LLVMValueRef value)
{
    struct jet_values relatives = {0};
    jet_values_add(ir, &relatives, value);
    for (size_t i = 0; i < relatives.count && relatives.count < MAX_RELATIVES; i++) {
        LLVMValueRef known = relatives.items[i];
        struct jet_values near = {0};
        for (LLVMUseRef use = LLVMGetFirstUse(known); use; use = LLVMGetNextUse(use))
            if (LLVMIsAPHINode(LLVMGetUser(use)))
                jet_values_add(ir, &near, LLVMGetUser(use));
        for (unsigned k = 0; LLVMIsAPHINode(known) && k < LLVMCountIncoming(known); k++)
            if (LLVMIsAInstruction(LLVMGetIncomingValue(known, k)))
                jet_values_add(ir, &near, LLVMGetIncomingValue(known, k));
        for (size_t k = 0; k < near.count; k++) {
            size_t at = 0;
            while (at < relatives.count && relatives.items[at] != near.items[k])
                at++;
            if (at == relatives.count)
                jet_values_add(ir, &relatives, near.items[k]);
        }
    }
    return relatives;
}

/* A relative's slot if it is free, so that a sum which goes round a loop is not copied from slot to slot. */
static struct slot *choose_slot(struct jet_split *s, LLVMValueRef value, const struct jet_values *relatives,
                                LLVMTypeRef type)
{
    struct jet_kernel *kernel = s->kernel;
    bool is_shared = jet_is_uniform(jet_shape_of(&s->group, value));
    for (size_t i = 0; i < relatives->count; i++) {
        struct slot *slot = jet_map_get(&s->slots, relatives->items[i]);
        bool fits = slot && slot->is_shared == is_shared && slot->type == type;
        for (unsigned region = 1; fits && region < s->count; region++)
            fits = !slot->taken[region] || !is_live_into(s, region);
        if (fits)
            return slot;
    }
    uint64_t size = jet_size_of(s->ir, type);
    struct slot *slot = JET_NEW(s->ir, struct slot, 1);
    *slot = (struct slot){(int64_t)s->slots.count, is_shared, type,
                          is_shared ? kernel->layout.state_size : jet_reserve_private(kernel, size, 4),
                          JET_NEW(s->ir, bool, s->count)};
    kernel->layout.state_size += is_shared ? size : 0;
    return slot;
}

static LLVMValueRef slot_address(const struct jet_split *s, const struct slot *slot, enum jet_parameter state)
{
    if (slot->is_shared)
        return jet_build_step(s->ir, LLVMGetParam(s->kernel->body, state), (int64_t)slot->place);
    return jet_build_private_address(s->kernel, s->kernel->body, slot->place, jet_size_of(s->ir, slot->type));
}

static void keep(struct jet_split *s, LLVMValueRef value, const struct jet_values *relatives)
{
    struct jet_kernel *kernel = s->kernel;
    struct jet_ir *ir = s->ir;
    kernel->found.pointers_escape |= jet_is_kind(value, LLVMPointerTypeKind) && !object_for_offset(s, value);
    jet_position_after(ir, value);
    LLVMValueRef encoded = encode(s, value);
    LLVMTypeRef type = LLVMTypeOf(encoded);
    LLVMValueRef variable = jet_build_variable(ir, type, "");
    LLVMBuildStore(ir->builder, encoded, variable);
    replace_distant_uses(s, value, build_decoded, variable);

    struct slot *slot = choose_slot(s, value, relatives, type);
    jet_map_put(ir, &s->slots, value, slot);
    struct jet_shape shape = jet_shape_of(&s->lanes, value);
    bool has_stride =
        !slot->is_shared && shape.trust != JET_VARYING && (shape.stride != 0 || jet_is_lane_uniform(shape));
    for (unsigned region = 1; region < s->count; region++) {
        if (!is_live_into(s, region))
            continue;
        slot->taken[region] = true;
        int start = jet_flow_index(&s->group.flow, s->starts[region]);
        LLVMBasicBlockRef before = LLVMValueAsBasicBlock(s->predecessors[start].items[0]);
        LLVMPositionBuilderBefore(ir->builder, LLVMGetBasicBlockTerminator(before));
        LLVMValueRef address = slot_address(s, slot, JET_STATE_OUT);
        jet_set_note(ir, jet_build_store(ir, jet_build_read(ir, variable), address, 1), JET_NOTE_SLOT,
                     slot->number);

        LLVMPositionBuilderBefore(ir->builder, LLVMGetFirstInstruction(s->starts[region]));
        LLVMValueRef restored = jet_build_load(ir, type, slot_address(s, slot, JET_STATE_IN), 1);
        jet_set_note(ir, restored, JET_NOTE_SLOT, slot->number);
        if (has_stride)
            jet_set_note(ir, restored, JET_NOTE_STRIDE, shape.stride);
        LLVMBuildStore(ir->builder, restored, variable);
    }
}

void jet_carry_values(struct jet_split *s)
{
    struct jet_values instructions = jet_instructions(s->ir, s->kernel->body);
    JET_EACH_VALUE (value, instructions) {
        if (is_recomputed(s, value) && crosses_barrier(s, value))
            replace_distant_uses(s, value, build_again, NULL);
    }
    /* What was recomputed may have left its operands unused. */
    for (size_t i = instructions.count; i-- > 0;) {
        if (is_cheap(instructions.items[i]) && !LLVMGetFirstUse(instructions.items[i])) {
            LLVMInstructionEraseFromParent(instructions.items[i]);
            instructions.items[i] = NULL;
        }
    }

    /* Keeping one value hides where others come from, so that is noted for all of them first. */
    struct jet_values kept = {0};
    for (size_t i = 0; i < instructions.count; i++)
        if (instructions.items[i] && crosses_barrier(s, instructions.items[i]))
            jet_values_add(s->ir, &kept, instructions.items[i]);
    struct jet_values *relatives = JET_NEW(s->ir, struct jet_values, kept.count);
    for (size_t i = 0; i < kept.count; i++) {
        relatives[i] = find_relatives(s->ir, kept.items[i]);
        if (jet_is_kind(kept.items[i], LLVMPointerTypeKind))
            jet_map_put(s->ir, &s->objects, kept.items[i], jet_find_object(kept.items[i]));
    }
    for (size_t i = 0; i < kept.count; i++)
        if (crosses_barrier(s, kept.items[i]))
            keep(s, kept.items[i], &relatives[i]);
}

void jet_drop_idle_saves(struct jet_ir *ir, const struct jet_region *region)
{
    LLVMValueRef state = LLVMGetParam(region->scalar, JET_STATE_OUT);
    struct jet_values instructions = jet_instructions(ir, region->scalar);
    JET_EACH_VALUE (store, instructions) {
        int64_t saved;
        int64_t restored;
        if (!LLVMIsAStoreInst(store) || !jet_get_note(ir, store, JET_NOTE_SLOT, &saved) ||
            !jet_get_note(ir, LLVMGetOperand(store, 0), JET_NOTE_SLOT, &restored) || saved != restored)
            continue;
        /* A room does not hold the state that the region found. */
        if (!region->is_parting || jet_find_object(LLVMGetOperand(store, 1)) != state)
            LLVMInstructionEraseFromParent(store);
    }
}
