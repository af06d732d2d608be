/*
 * Let an index that was made from addresses lead anywhere, as in `a + (b - a)`.
 *
 * LLVM and the vectorizer both take an indexed pointer to stay with its buffer. So such a one is made from a
 * number instead, of which nothing is assumed:
 *
 *     gep a, distance    =>    inttoptr (ptrtoint a + ptrtoint (gep null, distance))
 *
 * Needs: a flat body, before its parameters are marked as disjoint.
 */
#include "compiler/analysis/objects.h"
#include "compiler/ir/build.h"
#include "compiler/prepare/prepare.h"

enum {
    /* A number with no more bits than this is an address's alignment, not its place. */
    ALIGNMENT_BITS = 12,
};

struct search {
    struct jet_ir *ir;
    struct jet_map found;
    struct jet_values numbers; /* that may hold an address, or the distance between two objects */
    struct jet_values far_pointers;
    bool is_stored;
};

static LLVMValueRef object_of_number(LLVMValueRef number)
{
    bool is_address = LLVMIsAPtrToIntInst(number) ||
                      (LLVMIsAConstantExpr(number) && LLVMGetConstOpcode(number) == LLVMPtrToInt);
    return is_address ? jet_find_object(LLVMGetOperand(number, 0)) : NULL;
}

static bool stays_near(const struct jet_ir *ir, LLVMValueRef number)
{
    if (jet_opcode(number) == LLVMSub && object_of_number(LLVMGetOperand(number, 0)))
        return object_of_number(LLVMGetOperand(number, 0)) == object_of_number(LLVMGetOperand(number, 1));
    return jet_is_kind(number, LLVMIntegerTypeKind) && jet_bits_of(ir, LLVMTypeOf(number)) <= 64 &&
           ~jet_llvm_known_bits(number, ir->layout).zeros >> ALIGNMENT_BITS == 0;
}

static void follow(struct search *search, LLVMValueRef user)
{
    if (jet_map_get(&search->found, user) || LLVMIsAICmpInst(user) || LLVMIsAIntToPtrInst(user))
        return;
    jet_map_put(search->ir, &search->found, user, user);
    search->is_stored |= jet_accessed_pointer(user) && !LLVMIsALoadInst(user);
    if (LLVMIsAGetElementPtrInst(user))
        jet_values_add(search->ir, &search->far_pointers, user);
    else if (!stays_near(search->ir, user))
        jet_values_add(search->ir, &search->numbers, user);
}

static void spread(struct search *search)
{
    while (search->numbers.count > 0) {
        LLVMValueRef number = search->numbers.items[--search->numbers.count];
        for (LLVMUseRef use = LLVMGetFirstUse(number); use; use = LLVMGetNextUse(use))
            follow(search, LLVMGetUser(use));
    }
}

/* The address of a program-scope variable is a constant, and so may be what is computed from it. */
static bool holds_address(const struct jet_ir *ir, LLVMValueRef constant)
{
    if (!LLVMIsAConstantExpr(constant))
        return false;
    bool holds = LLVMGetConstOpcode(constant) == LLVMPtrToInt && LLVMTypeOf(constant) == ir->i64;
    for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(constant); k++)
        holds |= holds_address(ir, LLVMGetOperand(constant, k));
    return holds;
}

static bool starts_from_address(const struct jet_ir *ir, LLVMValueRef instruction)
{
    bool starts = LLVMIsAPtrToIntInst(instruction) && LLVMTypeOf(instruction) == ir->i64;
    for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(instruction); k++)
        starts |= holds_address(ir, LLVMGetOperand(instruction, k));
    return starts;
}

static void detach(struct jet_ir *ir, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = ir->builder;
    LLVMValueRef base = LLVMGetOperand(pointer, 0);
    if (!jet_is_kind(pointer, LLVMPointerTypeKind))
        return;
    LLVMPositionBuilderBefore(builder, pointer);
    LLVMValueRef offset = jet_build_copy(ir, pointer);
    LLVMSetOperand(offset, 0, LLVMConstNull(LLVMTypeOf(base)));
    LLVMValueRef address = LLVMBuildAdd(builder, LLVMBuildPtrToInt(builder, base, ir->i64, ""),
                                        LLVMBuildPtrToInt(builder, offset, ir->i64, ""), "");
    jet_replace(pointer, LLVMBuildIntToPtr(builder, address, LLVMTypeOf(pointer), ""));
}

void jet_detach_far_pointers(struct jet_ir *ir, LLVMValueRef function)
{
    struct search search = {.ir = ir};
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions)
        if (starts_from_address(ir, instruction))
            follow(&search, instruction);
    spread(&search);
    if (search.is_stored) {
        JET_EACH_VALUE (instruction, instructions)
            if (jet_accessed_pointer(instruction) && !jet_is_kind(instruction, LLVMPointerTypeKind))
                follow(&search, instruction);
        spread(&search);
    }
    JET_EACH_VALUE (pointer, search.far_pointers)
        detach(ir, pointer);
}
