/*
 * Cut the body into regions: all that can be reached from the start, or from one barrier, without crossing
 * another. Regions may share blocks. Each runs for the whole group, and leaves the number of the next.
 *
 * A value that lives across a barrier is recomputed if that is cheap, kept once if it is the same for the
 * whole group, and otherwise kept in each work-item's private memory.
 *
 * Needs: jet_place_private_memory.
 */
#include "compiler/backend/kernel.h"
#include "compiler/passes/passes.h"
#include "compiler/vectorize/objects.h"
#include "support/arith.h"

enum {
    MAX_RECOMPUTED_INSTRUCTIONS = 12,
    /* Code that regions share is copied into each, unless this many instructions follow it. */
    MAX_SHARED_INSTRUCTIONS = 200,
};

#define NOTE_SLOT "jet.slot"

struct split {
    struct jet_kernel *kernel;
    struct jet_ir *ir;
    struct jet_shapes group; /* with the whole group as one bundle */
    struct jet_shapes lanes;
    /* The first block of each region but region 0. Its only predecessor ends in the barrier. */
    LLVMBasicBlockRef *starts;
    unsigned count;
    unsigned *region_at; /* by place in the flow: the region that starts there, or 0 */
    struct jet_values *predecessors;
    unsigned *visited;
    unsigned visit;
    int *pending;
    struct jet_map objects; /* what each pointer points into */
};

static void analyze_group(struct split *s)
{
    struct jet_seed *seeds = JET_NEW(s->ir, struct jet_seed, LLVMCountParams(s->kernel->body));
    for (unsigned i = JET_LOCAL_ID; i < JET_GROUP_ID; i++)
        seeds[i].varying = true;
    seeds[JET_LANE].varying = seeds[JET_PRIVATE].varying = true;
    struct jet_bundle bundle = {.lanes = JET_MAX_GROUP_SIZE, .columns = 1, .rows = 1, .seeds = seeds};
    jet_analyze_shapes(s->ir, &s->group, s->kernel->body, &bundle);
}

static bool is_barrier(LLVMValueRef instruction)
{
    return jet_is_named(jet_callee(instruction), "__jet_barrier");
}

/*
 * Where paths from different barriers meet with the whole group, one more barrier changes no result. Without
 * it, a row of optional barriers would copy the rest of the kernel once for each.
 */
static void add_barriers_at_meetings(struct split *s, LLVMValueRef barrier)
{
    const struct jet_flow *flow = &s->group.flow;
    unsigned *following = JET_NEW(s->ir, unsigned, (size_t)flow->count);
    bool *has_barrier = JET_NEW(s->ir, bool, (size_t)flow->count);
    for (int i = flow->count - 1; i >= 0; i--) {
        const struct jet_block *block = &flow->blocks[i];
        for (LLVMValueRef at = LLVMGetFirstInstruction(block->ir); at && !has_barrier[i];
             at = LLVMGetNextInstruction(at)) {
            has_barrier[i] = is_barrier(at);
            following[i]++;
        }
        unsigned longest = 0;
        for (unsigned k = 0; k < block->successor_count && !has_barrier[i]; k++)
            longest =
                (unsigned)jet_max(longest, block->successors[k] > i ? following[block->successors[k]] : 0);
        following[i] += longest;
    }

    /* The block after whose barrier each block runs: 0 at first, and -1 if there are several. */
    int *owner = JET_NEW(s->ir, int, (size_t)flow->count);
    bool *reached = JET_NEW(s->ir, bool, (size_t)flow->count);
    for (int i = 0; i < flow->count; i++) {
        const struct jet_block *block = &flow->blocks[i];
        if (owner[i] < 0 && !block->masked && following[i] > MAX_SHARED_INSTRUCTIONS) {
            LLVMValueRef first = LLVMGetFirstInstruction(block->ir);
            while (LLVMIsAPHINode(first))
                first = LLVMGetNextInstruction(first);
            LLVMPositionBuilderBefore(s->ir->builder, first);
            jet_build_call(s->ir, barrier, NULL);
            has_barrier[i] = true;
        }
        int leaving = has_barrier[i] ? i + 1 : owner[i];
        for (unsigned k = 0; k < block->successor_count; k++) {
            int next = block->successors[k];
            owner[next] = reached[next] && owner[next] != leaving ? -1 : leaving;
            reached[next] = true;
        }
    }
}

static void cut_blocks(struct split *s)
{
    struct jet_values instructions = jet_instructions(s->ir, s->kernel->body);
    s->starts = JET_NEW(s->ir, LLVMBasicBlockRef, instructions.count);
    s->count = 1;
    JET_EACH_VALUE (instruction, instructions) {
        if (!is_barrier(instruction))
            continue;
        s->starts[s->count++] = jet_llvm_split_block(instruction);
        LLVMInstructionEraseFromParent(instruction);
    }
}

static void index_blocks(struct split *s)
{
    const struct jet_flow *flow = &s->group.flow;
    size_t count = (size_t)flow->count;
    s->region_at = JET_NEW(s->ir, unsigned, count);
    s->predecessors = JET_NEW(s->ir, struct jet_values, count);
    s->visited = JET_NEW(s->ir, unsigned, count);
    s->pending = JET_NEW(s->ir, int, count);
    for (unsigned region = 1; region < s->count; region++)
        s->region_at[jet_flow_index(flow, s->starts[region])] = region;
    for (int i = 0; i < flow->count; i++)
        for (unsigned k = 0; k < flow->blocks[i].successor_count; k++)
            jet_values_add(s->ir, &s->predecessors[flow->blocks[i].successors[k]],
                           LLVMBasicBlockAsValue(flow->blocks[i].ir));
}

static LLVMBasicBlockRef block_of_use(LLVMValueRef user, unsigned operand)
{
    return LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, operand) : LLVMGetInstructionParent(user);
}

static void mark_live(struct split *s, LLVMBasicBlockRef block, LLVMBasicBlockRef home, int *pending_count)
{
    int index = jet_flow_index(&s->group.flow, block);
    if (block == home || s->visited[index] == s->visit)
        return;
    s->visited[index] = s->visit;
    s->pending[(*pending_count)++] = index;
}

/* Marks as visited the blocks that the value is live into. True if a region starts with one of them. */
static bool crosses_barrier(struct split *s, LLVMValueRef value)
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

typedef LLVMValueRef (*use_builder)(struct split *s, LLVMValueRef value, LLVMValueRef context);

/* Gives each use outside the value's own block what `build` emits there. */
static void replace_distant_uses(struct split *s, LLVMValueRef value, use_builder build, LLVMValueRef context)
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
static bool is_leaf(const struct split *s, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return true;
    /* Copies made here have no shape, and are cheap. */
    const struct jet_shape *shape = jet_map_get(&s->group.by_value, value);
    return shape && jet_is_uniform(*shape) && !is_cheap(value);
}

static bool can_recompute(const struct split *s, LLVMValueRef value, int *budget)
{
    if (!is_cheap(value) || --*budget < 0)
        return false;
    for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(value); k++)
        if (!is_leaf(s, LLVMGetOperand(value, k)) && !can_recompute(s, LLVMGetOperand(value, k), budget))
            return false;
    return true;
}

static LLVMValueRef build_again(struct split *s, LLVMValueRef value, LLVMValueRef context)
{
    LLVMValueRef copy = LLVMInstructionClone(value);
    for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(value); k++)
        if (!is_leaf(s, LLVMGetOperand(value, k)))
            LLVMSetOperand(copy, k, build_again(s, LLVMGetOperand(value, k), context));
    LLVMInsertIntoBuilder(s->ir->builder, copy);
    return copy;
}

/* A pointer is kept as an offset from this, so that it is still seen to point into it. May be NULL. */
static LLVMValueRef object_for_offset(const struct split *s, LLVMValueRef value)
{
    LLVMValueRef object = jet_map_get(&s->objects, value);
    return object && !LLVMIsAInstruction(object) ? object : NULL;
}

static LLVMValueRef encode(struct split *s, LLVMValueRef value)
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

static LLVMValueRef build_decoded(struct split *s, LLVMValueRef value, LLVMValueRef variable)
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

static void keep(struct split *s, LLVMValueRef value, int64_t slot)
{
    struct jet_kernel *kernel = s->kernel;
    struct jet_ir *ir = s->ir;
    kernel->pointers_escape |= jet_is_kind(value, LLVMPointerTypeKind) && !object_for_offset(s, value);
    jet_position_after(ir, value);
    LLVMValueRef encoded = encode(s, value);
    LLVMTypeRef type = LLVMTypeOf(encoded);
    LLVMValueRef variable = jet_build_variable(ir, type, "");
    LLVMBuildStore(ir->builder, encoded, variable);
    replace_distant_uses(s, value, build_decoded, variable);

    bool is_shared = jet_is_uniform(jet_shape_of(&s->group, value));
    struct jet_shape shape = jet_shape_of(&s->lanes, value);
    uint64_t size = jet_size_of(ir, type);
    uint64_t place = is_shared ? kernel->state_size : jet_reserve_private(kernel, size, 4);
    kernel->state_size += is_shared ? size : 0;
    for (unsigned region = 1; region < s->count; region++) {
        int start = jet_flow_index(&s->group.flow, s->starts[region]);
        if (s->visited[start] != s->visit)
            continue;
        LLVMBasicBlockRef before = LLVMValueAsBasicBlock(s->predecessors[start].items[0]);
        LLVMPositionBuilderBefore(ir->builder, LLVMGetBasicBlockTerminator(before));
        LLVMValueRef address =
            is_shared ? jet_build_step(ir, LLVMGetParam(kernel->body, JET_STATE_OUT), (int64_t)place)
                      : jet_build_private_address(kernel, place, size);
        jet_set_note(ir, jet_build_store(ir, jet_build_read(ir, variable), address, 1), NOTE_SLOT, slot);

        LLVMPositionBuilderBefore(ir->builder, LLVMGetFirstInstruction(s->starts[region]));
        address = is_shared ? jet_build_step(ir, LLVMGetParam(kernel->body, JET_STATE_IN), (int64_t)place)
                            : jet_build_private_address(kernel, place, size);
        LLVMValueRef restored = jet_build_load(ir, type, address, 1);
        jet_set_note(ir, restored, NOTE_SLOT, slot);
        if (!is_shared && shape.trust != JET_VARYING && (shape.stride != 0 || jet_is_lane_uniform(shape)))
            jet_set_note(ir, restored, JET_NOTE_STRIDE, shape.stride);
        LLVMBuildStore(ir->builder, restored, variable);
    }
}

static void carry_values(struct split *s)
{
    struct jet_values instructions = jet_instructions(s->ir, s->kernel->body);
    JET_EACH_VALUE (value, instructions) {
        int budget = MAX_RECOMPUTED_INSTRUCTIONS;
        if (can_recompute(s, value, &budget) && crosses_barrier(s, value))
            replace_distant_uses(s, value, build_again, NULL);
    }
    /* What was recomputed may have left its operands unused. */
    for (size_t i = instructions.count; i-- > 0;) {
        if (is_cheap(instructions.items[i]) && !LLVMGetFirstUse(instructions.items[i])) {
            LLVMInstructionEraseFromParent(instructions.items[i]);
            instructions.items[i] = NULL;
        }
    }
    for (size_t i = instructions.count; i-- > 0;)
        if (instructions.items[i] && jet_is_kind(instructions.items[i], LLVMPointerTypeKind))
            jet_map_put(s->ir, &s->objects, instructions.items[i], jet_find_object(instructions.items[i]));
    for (size_t i = 0; i < instructions.count; i++)
        if (instructions.items[i] && crosses_barrier(s, instructions.items[i]))
            keep(s, instructions.items[i], (int64_t)i);
}

static void find_successors(struct split *s, struct jet_region *region, int start)
{
    const struct jet_flow *flow = &s->group.flow;
    region->successors = JET_NEW(s->ir, unsigned, s->count + 1);
    int pending_count = 0;
    s->visit++;
    s->pending[pending_count++] = start;
    while (pending_count > 0) {
        const struct jet_block *block = &flow->blocks[s->pending[--pending_count]];
        if (block->successor_count == 0)
            region->successors[region->successor_count++] = 0;
        for (unsigned k = 0; k < block->successor_count; k++) {
            int next = block->successors[k];
            if (s->visited[next] == s->visit)
                continue;
            s->visited[next] = s->visit;
            if (s->region_at[next])
                region->successors[region->successor_count++] = s->region_at[next];
            else
                s->pending[pending_count++] = next;
        }
    }
}

/* Makes each barrier a return, and the body start at the region that its parameter names. */
static void rewire(struct split *s)
{
    struct jet_ir *ir = s->ir;
    LLVMValueRef body = s->kernel->body;
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(body);
    for (unsigned region = 1; region < s->count; region++) {
        LLVMValueRef branch = LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(s->starts[region])));
        LLVMPositionBuilderBefore(ir->builder, branch);
        jet_build_store(ir, jet_i32(ir, region), LLVMGetParam(body, JET_STATE_OUT), 1);
        LLVMBuildRetVoid(ir->builder);
        LLVMInstructionEraseFromParent(branch);
    }

    LLVMValueRef first = LLVMGetFirstInstruction(entry);
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    LLVMBasicBlockRef start = jet_llvm_split_block(first);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(entry));
    LLVMPositionBuilderAtEnd(ir->builder, entry);
    LLVMValueRef choice = LLVMBuildSwitch(ir->builder, LLVMGetParam(body, JET_REGION), start, s->count - 1);
    for (unsigned region = 1; region < s->count; region++)
        LLVMAddCase(choice, jet_i32(ir, region), s->starts[region]);
}

static void drop_idle_saves(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (store, instructions) {
        int64_t saved;
        int64_t restored;
        if (LLVMIsAStoreInst(store) && jet_get_note(ir, store, NOTE_SLOT, &saved) &&
            jet_get_note(ir, LLVMGetOperand(store, 0), NOTE_SLOT, &restored) && saved == restored)
            LLVMInstructionEraseFromParent(store);
    }
}

static void analyze(struct split *s)
{
    struct jet_kernel *kernel = s->kernel;
    jet_canonicalize_flow(s->ir, kernel->body);
    jet_normalize_addresses(s->ir, kernel->body);
    LLVMValueRef barrier = LLVMGetNamedFunction(s->ir->module, "__jet_barrier");
    if (jet_users(s->ir, barrier).count > 2) {
        analyze_group(s);
        add_barriers_at_meetings(s, barrier);
    }
    cut_blocks(s);
    analyze_group(s);
    if (kernel->traits.lanes > 1) {
        struct jet_bundle bundle = jet_describe_bundle(kernel, 1, 1);
        jet_analyze_shapes(s->ir, &s->lanes, kernel->body, &bundle);
    }
    index_blocks(s);
}

void jet_split_at_barriers(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    if (!kernel->has_barriers) {
        kernel->region_count = 1;
        kernel->regions = JET_NEW(ir, struct jet_region, 1);
        kernel->regions[0].scalar = kernel->body;
        return;
    }

    struct split s = {.kernel = kernel, .ir = ir};
    kernel->traits.keeps_group_slots = true;
    kernel->state_size = sizeof(uint32_t);
    analyze(&s);
    carry_values(&s);
    kernel->region_count = s.count;
    kernel->regions = JET_NEW(ir, struct jet_region, s.count);
    for (unsigned i = 0; i < s.count; i++)
        find_successors(&s, &kernel->regions[i], i ? jet_flow_index(&s.group.flow, s.starts[i]) : 0);
    rewire(&s);

    for (unsigned i = 0; i < s.count; i++) {
        LLVMValueRef function =
            jet_llvm_specialize(kernel->body, LLVMGetParam(kernel->body, JET_REGION), jet_i32(ir, i));
        LLVMSetValueName2(function, "region", sizeof "region" - 1);
        jet_run_passes(ir, function, "mem2reg");
        drop_idle_saves(ir, function);
        kernel->regions[i].scalar = function;
    }
}
