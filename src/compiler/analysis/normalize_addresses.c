/*
 * Put memory accesses in the form that the vectorizer reads.
 *
 *     gep [8 x {i32, i32}], p, i, j, 1    =>    gep i8, (gep {i32, i32}, (gep [8 x ...], p, i), j), 4
 *     load <4 x i8>                       =>    bitcast (load i32), so that lanes are unpacked by shifts
 *
 * Local and private memory belong to one thread, so accesses to them stop being volatile.
 */
#include "compiler/analysis/shapes.h"
#include "compiler/ir/build.h"
#include "support/arith.h"

static void split_indices(struct jet_ir *ir, LLVMValueRef address)
{
    unsigned count = (unsigned)LLVMGetNumOperands(address);
    if (!jet_is_kind(address, LLVMPointerTypeKind) ||
        (count == 2 && LLVMTypeOf(LLVMGetOperand(address, 1)) == ir->i64))
        return;

    LLVMPositionBuilderBefore(ir->builder, address);
    LLVMValueRef pointer = LLVMGetOperand(address, 0);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    for (unsigned i = 1; i < count; i++) {
        LLVMValueRef index = LLVMGetOperand(address, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            pointer = jet_build_step(ir, pointer, (int64_t)LLVMOffsetOfElement(ir->layout, type, field));
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        index = LLVMBuildIntCast2(ir->builder, index, ir->i64, true, "");
        if (!LLVMIsNull(index))
            pointer = LLVMBuildGEPWithNoWrapFlags(ir->builder, type, pointer, &index, 1, "",
                                                  LLVMGEPGetNoWrapFlags(address));
    }
    jet_replace(address, pointer);
}

static void pack_small_vector(struct jet_ir *ir, LLVMValueRef access)
{
    LLVMTypeRef type = jet_accessed_type(access);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind || jet_bits_of(ir, jet_element_type(type)) >= 32)
        return;
    unsigned bits = jet_bits_of(ir, type);
    if (!jet_is_power_of_two(bits) || bits < 16)
        return;

    LLVMTypeRef packed =
        bits <= 32 ? LLVMIntTypeInContext(ir->context, bits) : LLVMVectorType(ir->i32, bits / 32);
    LLVMPositionBuilderBefore(ir->builder, access);
    if (LLVMIsAStoreInst(access)) {
        /* Packing must not spread one poison element over the others. */
        LLVMValueRef value = LLVMBuildFreeze(ir->builder, LLVMGetOperand(access, 0), "");
        LLVMSetOperand(access, 0, LLVMBuildBitCast(ir->builder, value, packed, ""));
        return;
    }
    LLVMValueRef load = jet_build_load(ir, packed, LLVMGetOperand(access, 0), LLVMGetAlignment(access));
    jet_replace(access, LLVMBuildBitCast(ir->builder, load, type, ""));
}

void jet_normalize_addresses(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions) {
        if (LLVMIsAGetElementPtrInst(instruction)) {
            split_indices(ir, instruction);
        } else if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
            unsigned space = jet_space_of(jet_accessed_pointer(instruction));
            if (space == JET_PORTABLE_LOCAL || space == JET_PORTABLE_PRIVATE)
                LLVMSetVolatile(instruction, false);
            if (jet_is_plain_access(instruction))
                pack_small_vector(ir, instruction);
        }
    }
}

void jet_prepare_for_analysis(struct jet_ir *ir, LLVMValueRef function)
{
    jet_canonicalize_flow(ir, function);
    jet_normalize_addresses(ir, function);
}
