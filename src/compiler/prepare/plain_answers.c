/*
 * Take from the program what would let LLVM profit from undefined behaviour. docs/reference/guarantees.md
 * has the answers that users get instead.
 *
 *     add nsw a, b          =>    add a, b                 and so for every promise that makes poison
 *     shl a, n              =>    shl a, (n & 31)
 *     fptoui x to i8        =>    trunc (fptosi.sat x to i32)
 *     extractelement v, i   =>    extractelement v, (i % 4)
 *
 * Needs:  to run on the program's own functions, before any optimisation.
 * Leaves: the CFG unchanged.
 */
#include "compiler/ir/build.h"
#include "support/arith.h"

#include "compiler/prepare/prepare.h"
#include <string.h>

static const char *const value_promises[] = {
    "noundef", "nonnull", "dereferenceable", "dereferenceable_or_null", "range", "nofpclass",
    /* `restrict` says nothing of other work-items, whose writes a barrier makes visible. */
    "noalias"};

static void drop_attribute(LLVMValueRef holder, LLVMAttributeIndex place, const char *name)
{
    if (LLVMIsAFunction(holder))
        jet_remove_attribute(holder, place, name);
    else
        LLVMRemoveCallSiteEnumAttribute(holder, place, LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

/* `holder` is a function or a call. */
static void drop_promises(LLVMValueRef holder, unsigned argument_count)
{
    for (unsigned place = LLVMAttributeReturnIndex; place <= argument_count; place++)
        for (size_t i = 0; i < JET_COUNT(value_promises); i++)
            drop_attribute(holder, place, value_promises[i]);
    drop_attribute(holder, LLVMAttributeFunctionIndex, "mustprogress");
}

static void wrap_operand(struct jet_ir *ir, LLVMValueRef instruction, unsigned index, unsigned limit)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, index);
    LLVMTypeRef type = LLVMTypeOf(operand);
    LLVMSetOperand(instruction, index,
                   jet_is_power_of_two(limit)
                       ? LLVMBuildAnd(ir->builder, operand, jet_constant(type, limit - 1), "")
                       : LLVMBuildURem(ir->builder, operand, jet_constant(type, limit), ""));
}

/* GPUs have no conversion to a narrow type: they convert to int, and keep the low bits. */
static void saturate_cast(struct jet_ir *ir, LLVMValueRef cast, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(cast);
    bool is_narrow = jet_bits_of(ir, jet_element_type(type)) < 32;
    LLVMValueRef number = LLVMGetOperand(cast, 0);
    LLVMValueRef whole =
        jet_build_intrinsic(ir, is_signed || is_narrow ? "llvm.fptosi.sat" : "llvm.fptoui.sat",
                            is_narrow ? jet_type_like(type, ir->i32) : type, &number, 1);
    jet_replace(cast, LLVMBuildTruncOrBitCast(ir->builder, whole, type, ""));
}

static void define_call(struct jet_ir *ir, LLVMValueRef call)
{
    drop_promises(call, LLVMGetNumArgOperands(call));
    /* The front end spells casts so, since it would fold a plain one of a constant to poison. */
    if (jet_calls_intrinsic(call, "llvm.fptosi.sat") || jet_calls_intrinsic(call, "llvm.fptoui.sat"))
        saturate_cast(ir, call, jet_calls_intrinsic(call, "llvm.fptosi.sat"));
    else if (jet_calls_intrinsic(call, "llvm.ctlz") || jet_calls_intrinsic(call, "llvm.cttz") ||
             jet_calls_intrinsic(call, "llvm.abs"))
        LLVMSetOperand(call, 1, jet_constant(ir->i1, 0));
    else if (jet_calls_intrinsic(call, "llvm.lifetime.start") ||
             jet_calls_intrinsic(call, "llvm.lifetime.end"))
        LLVMInstructionEraseFromParent(call);
}

static void define_instruction(struct jet_ir *ir, LLVMValueRef instruction)
{
    LLVMOpcode opcode = jet_opcode(instruction);
    jet_llvm_drop_poison_flags(instruction);
    LLVMPositionBuilderBefore(ir->builder, instruction);
    switch (opcode) {
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        wrap_operand(ir, instruction, 1, jet_bits_of(ir, jet_element_type(LLVMTypeOf(instruction))));
        break;
    case LLVMExtractElement:
    case LLVMInsertElement:
        wrap_operand(ir, instruction, opcode == LLVMInsertElement ? 2 : 1,
                     jet_element_count(LLVMTypeOf(LLVMGetOperand(instruction, 0))));
        break;
    case LLVMFPToSI:
    case LLVMFPToUI:
        saturate_cast(ir, instruction, opcode == LLVMFPToSI);
        break;
    case LLVMLoad:
        LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(ir->context, "noundef", strlen("noundef")),
                        NULL);
        break;
    case LLVMCall:
        define_call(ir, instruction);
        break;
    default:
        break;
    }
}

void jet_give_plain_answers(struct jet_ir *ir, LLVMValueRef function)
{
    drop_promises(function, LLVMCountParams(function));
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions)
        define_instruction(ir, instruction);
}
