/*
 * The widener's control flow: it follows the schedule of flow.h. A phi and a block's mask become variables
 * that each edge into the block writes, so that the order in which the bundle takes the edges does not
 * matter.
 */
#include "compiler/analysis/lane_calls.h"
#include "compiler/widen/widener.h"

#include "compiler/ir/kept.h"
#include <llvm-c/DebugInfo.h>

enum {
    /* A masked block with more instructions than this is worth a branch around it. */
    CHEAP_BLOCK_SIZE = 12,
};

struct block_state {
    LLVMBasicBlockRef start;
    const LLVMValueRef *mask;
    LLVMValueRef *mask_variables; /* NULL unless the block has a mask of its own */
    bool has_lanes;               /* at least one lane is on in its body */
};

struct control {
    struct jet_widener widener;
    const struct jet_flow *flow;
    struct block_state *blocks;
    struct jet_map phi_variables; /* to a jet_wide of allocas */
    const LLVMValueRef *entry_mask;
};

static void widen_parameters(struct jet_widener *w, LLVMValueRef function)
{
    unsigned taken = 0;
    for (unsigned i = 0; i < LLVMCountParams(w->shapes->function); i++) {
        const struct jet_seed *seed = &w->shapes->bundle.seeds[i];
        LLVMValueRef original = LLVMGetParam(w->shapes->function, i);
        if (seed->varying) {
            struct jet_wide *wide = jet_wide_create(w, original);
            for (unsigned k = 0; k < wide->components; k++)
                wide->vectors[k] = LLVMGetParam(function, taken++);
            continue;
        }
        LLVMValueRef first = LLVMGetParam(function, taken++);
        if (jet_has_attribute(w->shapes->function, i + 1, "noalias"))
            jet_add_attribute(w->ir, function, taken, "noalias");
        if (!LLVMGetFirstUse(original))
            continue;
        struct jet_wide *wide = jet_wide_create(w, original);
        for (unsigned part = 0; part < w->parts; part++) {
            int64_t step = part / w->columns * seed->row_step + part % w->columns * seed->column_step;
            if (jet_scalar_source(w, wide->shape, part) == part)
                wide->scalars[part] = jet_build_step(w->ir, first, step);
        }
    }
}

static void create_phi_variables(struct control *c, LLVMValueRef phi)
{
    struct jet_widener *w = &c->widener;
    const struct jet_wide *wide = jet_wide_create(w, phi);
    struct jet_wide *variables = JET_NEW(w->ir, struct jet_wide, 1);
    *variables = *wide;
    variables->scalars = JET_NEW(w->ir, LLVMValueRef, w->parts);
    variables->vectors = JET_NEW(w->ir, LLVMValueRef, (size_t)w->parts * wide->components);
    for (unsigned part = 0; part < w->parts; part++) {
        if (wide->scalars && jet_scalar_source(w, wide->shape, part) == part)
            variables->scalars[part] = jet_build_variable(w->ir, LLVMTypeOf(phi), "");
        if (wide->vectors && jet_vector_source(w, wide->shape, part) == part)
            for (unsigned k = 0; k < wide->components; k++)
                variables->vectors[part * wide->components + k] =
                    jet_build_variable(w->ir, jet_component_type(w, LLVMTypeOf(phi), k), "");
    }
    jet_map_put(w->ir, &c->phi_variables, phi, variables);
}

static void create_blocks(struct control *c)
{
    struct jet_widener *w = &c->widener;
    for (int i = 0; i < c->flow->count; i++) {
        const struct jet_block *block = &c->flow->blocks[i];
        struct block_state *state = &c->blocks[i];
        state->start = jet_new_block(w->ir, LLVMGetBasicBlockName(block->ir));
        JET_EACH_PHI (phi, block->ir)
            create_phi_variables(c, phi);
        if (!block->masked || block->same_lanes_as != JET_NO_BLOCK)
            continue;
        state->mask_variables = JET_NEW(w->ir, LLVMValueRef, w->parts);
        for (unsigned part = 0; part < w->parts; part++) {
            state->mask_variables[part] = jet_build_variable(w->ir, w->mask_type, "mask");
            LLVMBuildStore(w->builder, LLVMConstNull(w->mask_type), state->mask_variables[part]);
        }
    }
}

/* Resetting it ends its life, and leaves a mask empty for the next time round a loop. */
static LLVMValueRef take_variable(struct jet_widener *w, LLVMValueRef variable, bool is_mask)
{
    LLVMValueRef value = jet_build_read(w->ir, variable);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMBuildStore(w->builder, is_mask ? LLVMConstNull(type) : LLVMGetPoison(type), variable);
    return value;
}

static void read_phi(struct control *c, LLVMValueRef phi)
{
    struct jet_widener *w = &c->widener;
    const struct jet_wide *variables = jet_map_get(&c->phi_variables, phi);
    struct jet_wide *wide = jet_map_get(&w->values, phi);
    for (unsigned i = 0; i < w->parts; i++)
        if (variables->scalars[i])
            wide->scalars[i] = take_variable(w, variables->scalars[i], false);
    for (unsigned i = 0; i < w->parts * wide->components; i++)
        if (variables->vectors[i])
            wide->vectors[i] = take_variable(w, variables->vectors[i], false);
}

/* `blend` is the mask of the lanes that take the edge, if others may be waiting at the phi already. */
static void write_phi(struct control *c, LLVMValueRef phi, LLVMBasicBlockRef from, const LLVMValueRef *blend)
{
    struct jet_widener *w = &c->widener;
    unsigned edge = 0;
    while (LLVMGetIncomingBlock(phi, edge) != from)
        edge++;
    LLVMValueRef incoming = LLVMGetIncomingValue(phi, edge);

    const struct jet_wide *variables = jet_map_get(&c->phi_variables, phi);
    for (unsigned part = 0; part < w->parts; part++) {
        if (variables->scalars[part])
            LLVMBuildStore(w->builder, jet_scalar(w, incoming, part), variables->scalars[part]);
        for (unsigned k = 0; k < variables->components; k++) {
            LLVMValueRef variable = variables->vectors[part * variables->components + k];
            if (!variable)
                continue;
            LLVMValueRef value = jet_vector(w, incoming, part, k);
            if (blend)
                value = LLVMBuildSelect(w->builder, blend[part], value, jet_build_read(w->ir, variable), "");
            LLVMBuildStore(w->builder, value, variable);
        }
    }
}

static void take_edge(struct control *c, int from, int to, const LLVMValueRef *mask)
{
    struct jet_widener *w = &c->widener;
    bool others_may_wait = jet_flow_may_wait(c->flow, from, to);
    JET_EACH_PHI (phi, c->flow->blocks[to].ir)
        write_phi(c, phi, c->flow->blocks[from].ir, others_may_wait ? mask : NULL);

    LLVMValueRef *variables = c->blocks[to].mask_variables;
    for (unsigned part = 0; variables && part < w->parts; part++) {
        LLVMValueRef lanes = mask ? mask[part] : LLVMConstAllOnes(w->mask_type);
        if (others_may_wait)
            lanes = LLVMBuildOr(w->builder, jet_build_read(w->ir, variables[part]), lanes, "");
        LLVMBuildStore(w->builder, lanes, variables[part]);
    }
}

static void widen_divergent_branch(struct control *c, int index, LLVMValueRef condition)
{
    struct jet_widener *w = &c->widener;
    const struct jet_block *block = &c->flow->blocks[index];
    LLVMValueRef masks[2][w->parts];
    for (unsigned part = 0; part < w->parts; part++) {
        /* An idle lane may hold poison, which would spread to the mask. */
        masks[0][part] = jet_vector(w, condition, part, 0);
        if (w->mask)
            masks[0][part] = LLVMBuildFreeze(w->builder, masks[0][part], "");
        masks[1][part] = LLVMBuildNot(w->builder, masks[0][part], "");
        for (unsigned s = 0; s < 2 && w->mask; s++)
            masks[s][part] = LLVMBuildAnd(w->builder, w->mask[part], masks[s][part], "");
    }
    for (unsigned s = 0; s < 2; s++)
        take_edge(c, index, block->successors[s], masks[s]);

    LLVMBasicBlockRef forward = c->blocks[block->go_to[0]].start;
    unsigned back = block->successors[0] <= index ? 0 : 1;
    if (block->successors[back] <= index)
        LLVMBuildCondBr(w->builder, jet_any_lane(w, masks[back], w->parts),
                        c->blocks[block->successors[back]].start, forward);
    else
        LLVMBuildBr(w->builder, forward);
}

static void widen_return(struct jet_widener *w, LLVMValueRef terminator)
{
    if (LLVMGetNumOperands(terminator) == 0) {
        LLVMBuildRetVoid(w->builder);
        return;
    }
    LLVMValueRef value = LLVMGetOperand(terminator, 0);
    unsigned count = jet_component_count(LLVMTypeOf(value));
    LLVMValueRef components[count];
    for (unsigned k = 0; k < count; k++)
        components[k] = jet_vector(w, value, 0, k);
    LLVMBuildAggregateRet(w->builder, components, count);
}

static void widen_terminator(struct control *c, int index)
{
    struct jet_widener *w = &c->widener;
    const struct jet_block *block = &c->flow->blocks[index];
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->ir);
    if (!LLVMIsABranchInst(terminator) && !LLVMIsAReturnInst(terminator))
        jet_ir_fail(w->ir, "cannot vectorize this way out of a block", terminator);

    if (block->successor_count == 0) {
        /* Lanes can only be waiting here if they are bound for a loop without end. */
        if (block->masked)
            LLVMBuildBr(w->builder, c->blocks[block->skip_to].start);
        else
            widen_return(w, terminator);
        return;
    }
    if (block->divergent) {
        widen_divergent_branch(c, index, LLVMGetCondition(terminator));
        return;
    }

    LLVMBasicBlockRef edges[2] = {LLVMGetInsertBlock(w->builder)};
    if (block->successor_count == 2) {
        edges[0] = jet_new_block(w->ir, "");
        edges[1] = jet_new_block(w->ir, "");
        LLVMValueRef condition = jet_scalar(w, LLVMGetCondition(terminator), 0);
        bool first_is_rare = c->flow->blocks[block->successors[0]].is_rare;
        if (first_is_rare != c->flow->blocks[block->successors[1]].is_rare)
            condition = jet_build_expectation(w->ir, condition, !first_is_rare);
        LLVMBuildCondBr(w->builder, condition, edges[0], edges[1]);
    }
    for (unsigned s = 0; s < block->successor_count; s++) {
        LLVMPositionBuilderAtEnd(w->builder, edges[s]);
        take_edge(c, index, block->successors[s], w->mask);
        LLVMBuildBr(w->builder, c->blocks[block->go_to[s]].start);
    }
}

/* Whether the block must not, or had better not, run with no lane on. */
static bool needs_lanes(const struct control *c, int index)
{
    const struct jet_block *block = &c->flow->blocks[index];
    if (block->is_rare || (block->successor_count == 2 && !block->divergent))
        return true;
    if (block->successor_count == 1 && c->flow->blocks[block->successors[0]].loop == block->successors[0])
        return true;

    unsigned size = 0;
    JET_EACH_INSTRUCTION (instruction, block->ir) {
        if (LLVMIsAPHINode(instruction) || LLVMIsATerminatorInst(instruction) ||
            jet_llvm_is_hint(instruction))
            continue;
        if (!jet_llvm_is_speculatable(instruction) || jet_accessed_pointer(instruction))
            return true;
        size++;
    }
    return size > CHEAP_BLOCK_SIZE;
}

static void enter_block(struct control *c, int index)
{
    struct jet_widener *w = &c->widener;
    const struct jet_block *block = &c->flow->blocks[index];
    struct block_state *state = &c->blocks[index];
    LLVMPositionBuilderAtEnd(w->builder, state->start);
    JET_EACH_PHI (phi, block->ir)
        read_phi(c, phi);

    if (state->mask_variables) {
        LLVMValueRef *mask = JET_NEW(w->ir, LLVMValueRef, w->parts);
        for (unsigned part = 0; part < w->parts; part++)
            mask[part] = take_variable(w, state->mask_variables[part], true);
        state->mask = mask;
        state->has_lanes = block->loop == index;
    } else if (block->masked) {
        state->mask = c->blocks[block->same_lanes_as].mask;
        state->has_lanes = c->blocks[block->same_lanes_as].has_lanes;
    } else {
        state->mask = c->entry_mask;
        state->has_lanes = true;
    }
    w->mask = state->mask;

    if (!state->has_lanes && needs_lanes(c, index)) {
        LLVMBasicBlockRef body = jet_new_block(w->ir, "");
        LLVMMoveBasicBlockAfter(body, state->start);
        LLVMValueRef any = jet_any_lane(w, w->mask, w->parts);
        LLVMBuildCondBr(w->builder, block->is_rare ? jet_build_expectation(w->ir, any, false) : any, body,
                        c->blocks[block->skip_to].start);
        LLVMPositionBuilderAtEnd(w->builder, body);
        state->has_lanes = true;
    }
}

static void widen_block(struct control *c, int index)
{
    enter_block(c, index);
    JET_EACH_INSTRUCTION (instruction, c->flow->blocks[index].ir) {
        if (LLVMIsAPHINode(instruction) || LLVMIsATerminatorInst(instruction) ||
            jet_llvm_is_hint(instruction))
            continue;
        LLVMSetCurrentDebugLocation2(c->widener.builder, LLVMInstructionGetDebugLoc(instruction));
        if (jet_accessed_pointer(instruction))
            jet_widen_access(&c->widener, instruction);
        else if (jet_lane_call_kind(jet_callee(instruction)))
            jet_widen_lane_call(&c->widener, instruction);
        else if (jet_is_kept(jet_callee(instruction)) && c->widener.shapes->bundle.wide_versions)
            jet_widen_kept_call(&c->widener, instruction);
        else
            jet_widen_operation(&c->widener, instruction);
    }
    widen_terminator(c, index);
}

/* Short vectors and flat structs are split into components; nothing deeper is. */
static bool has_splittable_types(const struct jet_shapes *shapes)
{
    struct jet_values instructions = jet_instructions(shapes->ir, shapes->function);
    JET_EACH_VALUE (instruction, instructions) {
        LLVMTypeRef type = LLVMTypeOf(instruction);
        bool nested = LLVMGetTypeKind(type) == LLVMArrayTypeKind;
        for (unsigned k = 0; LLVMGetTypeKind(type) == LLVMStructTypeKind && k < jet_component_count(type);
             k++) {
            LLVMTypeKind kind = LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, k));
            nested |= kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind;
        }
        if (LLVMIsAAllocaInst(instruction) ||
            (nested && !jet_is_lane_uniform(jet_shape_of(shapes, instruction)))) {
            jet_ir_fail(shapes->ir, "cannot vectorize this value", instruction);
            return false;
        }
    }
    return true;
}

static void expose_operands(struct jet_widener *w, LLVMValueRef user, struct jet_values *pending)
{
    for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(user); k++) {
        LLVMValueRef operand = LLVMGetOperand(user, k);
        bool is_address = jet_is_plain_access(user) && k == (LLVMIsAStoreInst(user) ? 1 : 0);
        if (LLVMIsAInstruction(operand) && !(is_address && !jet_is_masked(w->shapes, user)) &&
            !jet_map_get(&w->exposed, operand)) {
            jet_map_put(w->ir, &w->exposed, operand, operand);
            jet_values_add(w->ir, pending, operand);
        }
    }
}

/*
 * All lanes of a strided value are made from lane 0, so that lane must not be poison unless the kernel is at
 * fault. Overflow flags, which help LLVM with loops, can only stay on what ends in addresses that all lanes
 * use.
 */
static void find_exposed_values(struct jet_widener *w)
{
    struct jet_values pending = {0};
    struct jet_values instructions = jet_instructions(w->ir, w->shapes->function);
    JET_EACH_VALUE (instruction, instructions) {
        struct jet_shape shape = jet_shape_of(w->shapes, instruction);
        if (jet_is_lane_uniform(shape))
            jet_map_put(w->ir, &w->exposed, instruction, instruction);
        if (shape.trust < JET_LOW_BITS || jet_is_lane_uniform(shape))
            expose_operands(w, instruction, &pending);
    }
    while (pending.count > 0)
        expose_operands(w, pending.items[--pending.count], &pending);
}

LLVMValueRef jet_widen(const struct jet_shapes *shapes, const char *suffix)
{
    struct jet_ir *ir = shapes->ir;
    const struct jet_bundle *bundle = &shapes->bundle;
    LLVMValueRef function = bundle->is_callee
                                ? jet_begin_wide_version(shapes)
                                : jet_begin_function_like(ir, shapes->function, ir->nothing, suffix);
    if (!has_splittable_types(shapes)) {
        LLVMBuildUnreachable(ir->builder);
        return function;
    }

    struct control c = {
        .widener = {.ir = ir,
                    .builder = ir->builder,
                    .shapes = shapes,
                    .lanes = bundle->lanes,
                    .columns = bundle->columns,
                    .parts = bundle->columns * bundle->rows,
                    .mask_type = LLVMVectorType(ir->i1, bundle->lanes)},
        .flow = &shapes->flow,
        .blocks = JET_NEW(ir, struct block_state, (size_t)shapes->flow.count),
    };
    struct jet_widener *w = &c.widener;
    find_exposed_values(w);

    widen_parameters(w, function);
    LLVMValueRef entry_mask = NULL;
    if (bundle->is_callee) {
        entry_mask = LLVMGetLastParam(function);
        c.entry_mask = &entry_mask;
    } else if (bundle->partial) {
        LLVMValueRef count = jet_build_splat(ir, LLVMGetLastParam(function), w->lanes);
        entry_mask = LLVMBuildICmp(ir->builder, LLVMIntSLT, jet_lane_steps(w, ir->i32, 0, 1), count, "mask");
        c.entry_mask = &entry_mask;
    }
    create_blocks(&c);
    LLVMBuildBr(ir->builder, c.blocks[0].start);
    for (int i = 0; i < c.flow->count; i++)
        widen_block(&c, i);
    return function;
}
