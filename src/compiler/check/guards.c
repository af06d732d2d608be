/*
 * Put each access under its check. A load that fails gives zero.
 *
 *     x = load p    =>    if (p is inside) x = load p; else { report; x = 0; }
 *
 * Where the address is a small object plus one 32-bit index, that index is compared with a count of elements.
 * This keeps lanes narrow, and is the kind of guard that the fast copy of a region assumes away.
 */
#include "abi/image_view.h"
#include "compiler/analysis/objects.h"
#include "compiler/check/checker.h"

#include <stddef.h>

enum {
    /* Within the margin of JET_SMALL_LIMIT, so that no index wraps around to a valid one. */
    MAX_NARROW_CONSTANT = 1 << 20,
};

static bool is_modest(int64_t constant)
{
    return constant > -MAX_NARROW_CONSTANT && constant < MAX_NARROW_CONSTANT;
}

static bool add_term(const struct jet_ir *ir, struct jet_narrow_address *narrow, LLVMValueRef term,
                     int64_t scale)
{
    int64_t constant;
    if (!is_modest(scale))
        return false;
    if (jet_constant_value(term, &constant))
        return is_modest(constant) && is_modest(narrow->rest += constant * scale);
    if (jet_opcode(term) == LLVMMul && jet_constant_value(LLVMGetOperand(term, 1), &constant))
        return is_modest(constant) && add_term(ir, narrow, LLVMGetOperand(term, 0), constant * scale);
    /* An id is an extended parameter, which needs no freeze. */
    if (LLVMIsAFreezeInst(term) && LLVMIsAZExtInst(LLVMGetOperand(term, 0)) &&
        LLVMIsAArgument(LLVMGetOperand(LLVMGetOperand(term, 0), 0)))
        term = LLVMGetOperand(term, 0);
    if (narrow->index || scale <= 0 || !(LLVMIsASExtInst(term) || LLVMIsAZExtInst(term)))
        return false;
    narrow->index = LLVMGetOperand(term, 0);
    narrow->is_signed = LLVMIsASExtInst(term);
    narrow->scale = scale;
    return jet_bits_of(ir, LLVMTypeOf(narrow->index)) <= 32;
}

bool jet_is_narrow(const struct jet_checker *c, const struct jet_checked_access *access,
                   struct jet_narrow_address *narrow)
{
    LLVMValueRef pointer = jet_pointer_of(access);
    for (; pointer != access->only_object; pointer = LLVMGetOperand(pointer, 0)) {
        if (LLVMIsAAddrSpaceCastInst(pointer))
            continue;
        if (!LLVMIsAGetElementPtrInst(pointer) ||
            !add_term(c->ir, narrow, LLVMGetOperand(pointer, 1),
                      (int64_t)jet_size_of(c->ir, LLVMGetGEPSourceElementType(pointer))))
            return false;
    }
    int64_t size;
    bool is_small = jet_constant_value(access->bounds.size, &size)
                        ? size < JET_SMALL_LIMIT
                        : jet_parameter_has(pointer, JET_ATTRIBUTE_SMALL);
    return is_small && narrow->index && (narrow->is_signed || narrow->rest < narrow->scale);
}

static LLVMValueRef build_narrow_test(struct jet_ir *ir, const struct jet_narrow_address *narrow,
                                      LLVMValueRef size, int64_t length)
{
    LLVMBuilderRef builder = ir->builder;
    int64_t within = (narrow->rest % narrow->scale + narrow->scale) % narrow->scale;
    LLVMValueRef room =
        jet_build_step(ir, LLVMBuildTrunc(builder, size, ir->i32, ""), narrow->scale - within - length);
    LLVMValueRef count =
        LLVMBuildUDiv(builder, jet_build_binary_intrinsic(ir, "llvm.smax", room, jet_i32(ir, 0)),
                      jet_i32(ir, narrow->scale), "");
    LLVMValueRef index = LLVMBuildIntCast2(builder, narrow->index, ir->i32, narrow->is_signed, "");
    return LLVMBuildICmp(builder, LLVMIntULT,
                         jet_build_step(ir, index, (narrow->rest - within) / narrow->scale), count, "");
}

static LLVMValueRef build_is_inside(const struct jet_checker *c, const struct jet_checked_access *access)
{
    struct jet_ir *ir = c->ir;
    LLVMValueRef size = jet_writes(access) ? access->bounds.writable_size : access->bounds.size;
    LLVMValueRef length = jet_length_of(c, access);
    struct jet_narrow_address narrow = {0};
    int64_t known;
    if (jet_constant_value(length, &known) && known > 0 && is_modest(known) &&
        jet_is_narrow(c, access, &narrow))
        return build_narrow_test(ir, &narrow, size, known);

    LLVMValueRef starts =
        jet_build_binary_intrinsic(ir, "llvm.usub.sat", size, jet_build_step(ir, length, -1));
    return LLVMBuildOr(ir->builder, LLVMBuildICmp(ir->builder, LLVMIntULT, access->bounds.offset, starts, ""),
                       LLVMBuildIsNull(ir->builder, length, ""), "");
}

void jet_guard_access(const struct jet_checker *c, const struct jet_checked_access *access)
{
    struct jet_ir *ir = c->ir;
    LLVMValueRef instruction = access->instruction;
    LLVMBasicBlockRef after = jet_llvm_split_block(LLVMGetNextInstruction(instruction));
    LLVMBasicBlockRef from[] = {jet_open_gap(ir, instruction),
                                LLVMInsertBasicBlockInContext(ir->context, after, "fault")};
    jet_build_rare_branch(ir, build_is_inside(c, access), from[0], from[1]);

    LLVMPositionBuilderAtEnd(ir->builder, from[1]);
    LLVMValueRef address = access->may_be_guessed
                               ? LLVMBuildPtrToInt(ir->builder, jet_pointer_of(access), ir->i64, "")
                               : jet_i64(ir, 0);
    LLVMValueRef is_excused =
        JET_BUILD_REPORT(c, "jet_checked_access", ir->i32, jet_site_of(c, access), access->bounds.object,
                         access->bounds.offset, jet_length_of(c, access), address);
    if (access->may_be_guessed)
        LLVMBuildCondBr(ir->builder, LLVMBuildIsNotNull(ir->builder, is_excused, ""), from[0], after);
    else
        LLVMBuildBr(ir->builder, after);

    if (!LLVMGetFirstUse(instruction))
        return;
    LLVMPositionBuilderBefore(ir->builder, LLVMGetFirstInstruction(after));
    LLVMValueRef result = LLVMBuildPhi(ir->builder, LLVMTypeOf(instruction), "");
    LLVMReplaceAllUsesWith(instruction, result);
    LLVMAddIncoming(result, (LLVMValueRef[]){instruction, LLVMConstNull(LLVMTypeOf(instruction))}, from, 2);
}

/* The library leaves the write out by itself. */
void jet_guard_texel(const struct jet_checker *c, LLVMValueRef mark)
{
    static const size_t fields[] = {offsetof(struct jet_image_view, width),
                                    offsetof(struct jet_image_view, height),
                                    offsetof(struct jet_image_view, slices)};
    struct jet_ir *ir = c->ir;
    LLVMValueRef image = LLVMGetOperand(mark, 0);
    LLVMBasicBlockRef after = jet_open_gap(ir, mark);
    LLVMValueRef sizes[3];
    for (unsigned i = 0; i < 3; i++)
        sizes[i] = jet_build_load(ir, ir->i32, jet_build_step(ir, image, (int64_t)fields[i]), 4);
    /* The second of two coordinates is a row or a layer, and the image has just one of the other. */
    if (jet_constant_operand(mark, 2) == 2)
        sizes[1] = jet_build_binary_intrinsic(ir, "llvm.umax", sizes[1], sizes[2]);

    unsigned object = LLVMIsAArgument(image)
                          ? JET_FIRST_ARGUMENT_OBJECT + jet_parameter_index(image) - JET_FIRST_ARGUMENT
                          : JET_UNKNOWN_OBJECT;
    LLVMValueRef arguments[5] = {jet_i32(ir, jet_constant_operand(mark, 1) * JET_ACTION_COUNT + JET_WRITE),
                                 jet_i32(ir, object)};
    LLVMValueRef is_inside = jet_constant(ir->i1, 1);
    for (unsigned i = 0; i < 3; i++) {
        arguments[2 + i] = LLVMBuildFreeze(ir->builder, LLVMGetOperand(mark, 3 + i), "");
        is_inside = LLVMBuildAnd(ir->builder, is_inside,
                                 LLVMBuildICmp(ir->builder, LLVMIntULT, arguments[2 + i], sizes[i], ""), "");
    }
    LLVMBasicBlockRef fault = LLVMInsertBasicBlockInContext(ir->context, after, "fault");
    jet_build_rare_branch(ir, is_inside, after, fault);
    LLVMPositionBuilderAtEnd(ir->builder, fault);
    jet_build_report(c, "jet_checked_texel", ir->nothing, arguments, 5);
    LLVMBuildBr(ir->builder, after);
    LLVMInstructionEraseFromParent(mark);
}
