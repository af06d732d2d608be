/* Widening of everything that computes. */
#include "compiler/analysis/bundle_values.h"
#include "compiler/ir/sleef_calls.h"
#include "compiler/widen/widener.h"

/* One component of one part. */
struct slot {
    struct jet_widener *w;
    LLVMValueRef instruction;
    unsigned part;
    unsigned component;
};

static LLVMValueRef operand_component(const struct slot *at, unsigned index, unsigned component)
{
    return jet_vector(at->w, LLVMGetOperand(at->instruction, index), at->part, component);
}

/* A scalar operand of an operation on short vectors serves every component. */
static LLVMValueRef operand(const struct slot *at, unsigned index)
{
    bool is_split = jet_component_count(LLVMTypeOf(LLVMGetOperand(at->instruction, index))) > 1;
    return operand_component(at, index, is_split ? at->component : 0);
}

static bool has_lane_uniform_operand(const struct slot *at, unsigned index)
{
    return jet_is_lane_uniform(jet_shape_of(at->w->shapes, LLVMGetOperand(at->instruction, index)));
}

/* For places where LLVM takes a scalar in place of a vector. */
static LLVMValueRef scalar_or_operand(const struct slot *at, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(at->instruction, index);
    bool stays = has_lane_uniform_operand(at, index) && !jet_is_kind(value, LLVMVectorTypeKind);
    return stays ? jet_scalar(at->w, value, at->part) : operand(at, index);
}

static bool is_division(LLVMOpcode opcode)
{
    return opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem;
}

static LLVMValueRef as_integers(struct jet_widener *w, LLVMValueRef vector, unsigned bits)
{
    return LLVMBuildBitCast(w->builder, vector,
                            LLVMVectorType(LLVMIntTypeInContext(w->ir->context, bits), w->lanes), "");
}

/* Each component of the result is made of the bits of those components of the source that it overlaps. */
static LLVMValueRef widen_bitcast(const struct slot *at, LLVMTypeRef type)
{
    struct jet_widener *w = at->w;
    LLVMTypeRef source_type = LLVMTypeOf(LLVMGetOperand(at->instruction, 0));
    unsigned from = jet_bits_of(w->ir, jet_element_type(source_type));
    unsigned to = jet_bits_of(w->ir, jet_element_type(type));
    if (from == to)
        return LLVMBuildBitCast(w->builder, operand(at, 0), type, "");

    LLVMTypeRef integers = LLVMVectorType(LLVMIntTypeInContext(w->ir->context, to), w->lanes);
    unsigned start = at->component * to;
    LLVMValueRef result = NULL;
    for (unsigned k = start / from; k * from < start + to; k++) {
        LLVMValueRef piece = as_integers(w, operand_component(at, 0, k), from);
        /* A poison component, such as the fourth of a float3, must not spoil its neighbours. */
        if (from < to)
            piece = LLVMBuildFreeze(w->builder, piece, "");
        if (k * from < start)
            piece = LLVMBuildLShr(w->builder, piece, jet_constant(LLVMTypeOf(piece), start - k * from), "");
        piece = LLVMBuildIntCast2(w->builder, piece, integers, false, "");
        if (k * from > start)
            piece = LLVMBuildShl(w->builder, piece, jet_constant(integers, k * from - start), "");
        result = result ? LLVMBuildOr(w->builder, result, piece, "") : piece;
    }
    return LLVMBuildBitCast(w->builder, result, type, "");
}

static LLVMValueRef index_is(const struct slot *at, unsigned index_operand, unsigned component)
{
    LLVMValueRef index = scalar_or_operand(at, index_operand);
    return LLVMBuildICmp(at->w->builder, LLVMIntEQ, index, jet_constant(LLVMTypeOf(index), component), "");
}

static LLVMValueRef choose(struct jet_widener *w, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no)
{
    if (LLVMIsAConstantInt(condition))
        return LLVMIsNull(condition) ? no : yes;
    return LLVMBuildSelect(w->builder, condition, yes, no, "");
}

/* For what only moves components about. */
static LLVMValueRef widen_move(const struct slot *at, LLVMTypeRef type)
{
    unsigned count = jet_component_count(LLVMTypeOf(LLVMGetOperand(at->instruction, 0)));
    switch (jet_opcode(at->instruction)) {
    case LLVMExtractElement: {
        LLVMValueRef result = operand_component(at, 0, 0);
        for (unsigned k = 1; k < count; k++)
            result = choose(at->w, index_is(at, 1, k), operand_component(at, 0, k), result);
        return result;
    }
    case LLVMInsertElement:
        return choose(at->w, index_is(at, 2, at->component), operand(at, 1), operand(at, 0));
    case LLVMShuffleVector: {
        int source = LLVMGetMaskValue(at->instruction, at->component);
        return source < 0 ? LLVMGetPoison(type)
                          : operand_component(at, (unsigned)source / count, (unsigned)source % count);
    }
    case LLVMExtractValue:
        return operand_component(at, 0, LLVMGetIndices(at->instruction)[0]);
    default:
        return LLVMGetIndices(at->instruction)[0] == at->component ? operand(at, 1) : operand(at, 0);
    }
}

static LLVMValueRef widen_call(const struct slot *at, LLVMTypeRef type)
{
    LLVMValueRef callee = jet_callee(at->instruction);
    unsigned intrinsic = LLVMGetIntrinsicID(callee);
    unsigned count = LLVMGetNumArgOperands(at->instruction);
    LLVMValueRef arguments[count + 1];
    for (unsigned i = 0; i < count; i++) {
        bool stays = intrinsic && jet_llvm_operand_stays_scalar(intrinsic, i);
        arguments[i] =
            stays ? jet_scalar(at->w, LLVMGetOperand(at->instruction, i), at->part) : operand(at, i);
    }
    if (intrinsic)
        return jet_llvm_build_intrinsic(at->w->builder, intrinsic, type, arguments, count);
    return jet_build_call(at->w->ir, jet_declare_math_for(at->w->ir, callee, type), arguments);
}

static LLVMValueRef widen_address(const struct slot *at)
{
    unsigned count = (unsigned)LLVMGetNumOperands(at->instruction);
    LLVMValueRef operands[count];
    for (unsigned i = 0; i < count; i++)
        operands[i] = scalar_or_operand(at, i);
    return LLVMBuildGEP2(at->w->builder, LLVMGetGEPSourceElementType(at->instruction), operands[0],
                         operands + 1, count - 1, "");
}

static LLVMValueRef with_flags(const struct slot *at, LLVMValueRef result)
{
    jet_llvm_copy_flags(result, at->instruction);
    return result;
}

static LLVMValueRef widen_component(const struct slot *at)
{
    LLVMBuilderRef builder = at->w->builder;
    LLVMValueRef instruction = at->instruction;
    LLVMOpcode opcode = jet_opcode(instruction);
    LLVMTypeRef type = jet_component_type(at->w, LLVMTypeOf(instruction), at->component);
    switch (opcode) {
    case LLVMBitCast:
        return widen_bitcast(at, type);
    case LLVMICmp:
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), operand(at, 0), operand(at, 1), "");
    case LLVMFCmp:
        return with_flags(at, LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), operand(at, 0),
                                            operand(at, 1), ""));
    case LLVMSelect:
        return with_flags(
            at, LLVMBuildSelect(builder, scalar_or_operand(at, 0), operand(at, 1), operand(at, 2), ""));
    case LLVMFNeg:
        return with_flags(at, LLVMBuildFNeg(builder, operand(at, 0), ""));
    case LLVMFreeze:
        return LLVMBuildFreeze(builder, operand(at, 0), "");
    case LLVMGetElementPtr:
        return widen_address(at);
    case LLVMCall:
        return with_flags(at, widen_call(at, type));
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMExtractValue:
    case LLVMInsertValue:
        return widen_move(at, type);
    default:
        if (is_division(opcode))
            return jet_widen_division(at->w, instruction, at->part, at->component);
        if (LLVMIsACastInst(instruction))
            return with_flags(at, LLVMBuildCast(builder, opcode, operand(at, 0), type, ""));
        return with_flags(at, LLVMBuildBinOp(builder, opcode, operand(at, 0), operand(at, 1), ""));
    }
}

static bool is_elementwise_call(const struct jet_widener *w, LLVMValueRef call)
{
    LLVMValueRef callee = jet_callee(call);
    unsigned intrinsic = callee ? LLVMGetIntrinsicID(callee) : 0;
    if (!intrinsic)
        return callee && jet_is_math_primitive(callee);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (jet_llvm_operand_stays_scalar(intrinsic, i) &&
            !jet_is_lane_uniform(jet_shape_of(w->shapes, LLVMGetOperand(call, i))))
            return false;
    return jet_llvm_is_elementwise(intrinsic) && !jet_is_kind(call, LLVMStructTypeKind);
}

LLVMValueRef jet_build_lane_zero(struct jet_ir *ir, LLVMValueRef instruction)
{
    if (jet_opcode(instruction) == LLVMOr && LLVMGetIsDisjoint(instruction))
        return LLVMBuildAdd(ir->builder, LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1), "");
    LLVMValueRef copy = jet_build_copy(ir, instruction);
    jet_llvm_drop_poison_flags(copy);
    return copy;
}

static LLVMValueRef widen_scalar(struct jet_widener *w, LLVMValueRef instruction, struct jet_shape shape,
                                 unsigned part)
{
    unsigned count = (unsigned)LLVMGetNumOperands(instruction);
    LLVMValueRef operands[count + 1];
    for (unsigned i = 0; i < count; i++)
        operands[i] = jet_scalar(w, LLVMGetOperand(instruction, i), part);

    /* The block has a lane on, but this part may have none. */
    if (w->mask && !jet_is_uniform(shape) && is_division(jet_opcode(instruction)) &&
        !jet_llvm_is_speculatable(instruction))
        operands[1] = LLVMBuildSelect(w->builder, jet_any_lane(w, &w->mask[part], 1), operands[1],
                                      jet_constant(LLVMTypeOf(instruction), 1), "");

    bool keeps_flags = true;
    for (unsigned i = 0; i < count && jet_map_get(&w->exposed, instruction); i++)
        keeps_flags &= jet_is_lane_uniform(jet_shape_of(w->shapes, LLVMGetOperand(instruction, i)));
    LLVMValueRef copy =
        keeps_flags ? jet_build_copy(w->ir, instruction) : jet_build_lane_zero(w->ir, instruction);
    for (unsigned i = 0; i < count; i++)
        LLVMSetOperand(copy, i, operands[i]);
    return copy;
}

static void run_part_by_lanes(struct jet_widener *w, LLVMValueRef instruction, unsigned part,
                              LLVMValueRef *results, unsigned result_count)
{
    struct jet_ir *ir = w->ir;
    LLVMValueRef all = jet_mask_bits(w, w->mask ? w->mask[part] : LLVMConstAllOnes(w->mask_type));
    LLVMBasicBlockRef from[2] = {LLVMGetInsertBlock(w->builder), jet_new_block(ir, "lane")};
    LLVMBasicBlockRef header = jet_new_block(ir, "lanes");
    LLVMBasicBlockRef done = jet_new_block(ir, "");
    LLVMBuildBr(w->builder, header);

    LLVMPositionBuilderAtEnd(w->builder, header);
    LLVMValueRef left = LLVMBuildPhi(w->builder, ir->i32, "");
    LLVMValueRef updated[result_count + 1];
    for (unsigned k = 0; k < result_count; k++)
        updated[k] = results[k] =
            LLVMBuildPhi(w->builder, jet_component_type(w, LLVMTypeOf(instruction), k), "");
    LLVMBuildCondBr(w->builder, LLVMBuildIsNotNull(w->builder, left, ""), from[1], done);

    LLVMPositionBuilderAtEnd(w->builder, from[1]);
    LLVMValueRef lane = jet_build_binary_intrinsic(ir, "llvm.cttz", left, jet_constant(ir->i1, 1));
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
        LLVMSetOperand(copy, i, jet_lane(w, LLVMGetOperand(instruction, i), part, lane));
    LLVMInsertIntoBuilder(w->builder, copy);
    jet_set_lane(w, updated, lane, copy);
    LLVMValueRef rest = LLVMBuildAnd(w->builder, left, jet_build_step(ir, left, -1), "");
    LLVMBuildBr(w->builder, header);

    LLVMAddIncoming(left, (LLVMValueRef[]){all, rest}, from, 2);
    for (unsigned k = 0; k < result_count; k++)
        LLVMAddIncoming(results[k], (LLVMValueRef[]){LLVMConstNull(LLVMTypeOf(results[k])), updated[k]}, from,
                        2);
    LLVMPositionBuilderAtEnd(w->builder, done);
}

void jet_widen_by_lanes(struct jet_widener *w, LLVMValueRef instruction)
{
    struct jet_wide *wide = jet_wide_create(w, instruction);
    for (unsigned part = 0; part < w->parts; part++)
        if (jet_vector_source(w, wide->shape, part) == part)
            run_part_by_lanes(w, instruction, part, wide->vectors + (size_t)part * wide->components,
                              wide->components);
}

/* A call that may trap or write, in a part that may have no lane on. */
static void widen_guarded_scalar(struct jet_widener *w, LLVMValueRef call, struct jet_wide *wide,
                                 unsigned part)
{
    LLVMBasicBlockRef from[2] = {LLVMGetInsertBlock(w->builder), jet_new_block(w->ir, "")};
    LLVMBasicBlockRef done = jet_new_block(w->ir, "");
    LLVMBuildCondBr(w->builder, jet_any_lane(w, &w->mask[part], 1), from[1], done);
    LLVMPositionBuilderAtEnd(w->builder, from[1]);
    LLVMValueRef result = widen_scalar(w, call, wide->shape, part);
    LLVMBuildBr(w->builder, done);
    LLVMPositionBuilderAtEnd(w->builder, done);
    if (wide->components > 0) {
        wide->scalars[part] = LLVMBuildPhi(w->builder, LLVMTypeOf(call), "");
        LLVMAddIncoming(wide->scalars[part], (LLVMValueRef[]){LLVMConstNull(LLVMTypeOf(call)), result}, from,
                        2);
    }
}

static void widen_bundle_value(struct jet_widener *w, LLVMValueRef call)
{
    struct jet_wide *wide = jet_wide_create(w, call);
    LLVMValueRef operand = LLVMGetOperand(call, 0);
    if (jet_is_first_in_row(call)) {
        /* Simplification may have hidden the stride since. The first lane is still computed for a full
         * bundle. */
        bool is_exact = jet_shape_of(w->shapes, operand).trust == JET_EXACT;
        for (unsigned part = 0; part < w->parts; part += w->columns)
            wide->scalars[part] =
                is_exact ? jet_scalar(w, operand, part) : jet_lane(w, operand, part, jet_i64(w->ir, 0));
        return;
    }
    LLVMValueRef conditions[w->parts];
    for (unsigned part = 0; part < w->parts; part++)
        conditions[part] = jet_vector(w, operand, part, 0);
    wide->scalars[0] = jet_all_lanes(w, conditions, w->parts);
}

void jet_widen_operation(struct jet_widener *w, LLVMValueRef instruction)
{
    if (jet_is_first_in_row(instruction) || jet_is_in_all_lanes(instruction)) {
        widen_bundle_value(w, instruction);
        return;
    }
    struct jet_shape shape = jet_shape_of(w->shapes, instruction);
    bool is_opaque_call = LLVMIsACallInst(instruction) && !is_elementwise_call(w, instruction);
    if (is_opaque_call && !jet_is_lane_uniform(shape)) {
        jet_widen_by_lanes(w, instruction);
        return;
    }

    struct jet_wide *wide = jet_wide_create(w, instruction);
    for (unsigned part = 0; wide->scalars && part < w->parts; part++) {
        if (jet_scalar_source(w, shape, part) != part)
            continue;
        if (is_opaque_call && w->mask && !jet_is_uniform(shape) && !jet_llvm_is_speculatable(instruction))
            widen_guarded_scalar(w, instruction, wide, part);
        else
            wide->scalars[part] = widen_scalar(w, instruction, shape, part);
    }
    for (unsigned part = 0; wide->vectors && part < w->parts; part++) {
        if (jet_vector_source(w, shape, part) != part)
            continue;
        for (unsigned k = 0; k < wide->components; k++)
            wide->vectors[part * wide->components + k] =
                widen_component(&(struct slot){w, instruction, part, k});
    }
}
