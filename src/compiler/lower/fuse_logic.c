/*
 * Make one AVX-512 instruction of any bitwise expression in three vectors.
 *
 *     (a & b) | (c & (a ^ b))    =>    ternary_logic(a, b, c, truth table)
 *
 * LLVM does so for two operations only, and the rounds of hashes and ciphers are full of longer ones.
 *
 * Needs: AVX-512, and to run after the last instcombine.
 */
#include "compiler/ir/build.h"
#include "compiler/lower/lower.h"

enum {
    INPUTS = 3,
    LEAST_OPERATIONS = 3,
    MOST_OPERATIONS = 16,
    REGISTER_BITS = 512,
    REGISTER_WORDS = REGISTER_BITS / 32,
};

/* Bit `i` of a table is the result where the inputs spell `i`, the first being the highest bit. */
static const uint8_t input_tables[INPUTS] = {0xf0, 0xcc, 0xaa};

struct expression {
    LLVMValueRef inputs[INPUTS];
    unsigned input_count;
    unsigned operation_count;
    bool too_large;
};

static bool is_logic(LLVMValueRef value)
{
    LLVMOpcode opcode = jet_opcode(value);
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor;
}

static bool is_inner_logic(LLVMValueRef value, LLVMValueRef user)
{
    return is_logic(value) && !LLVMGetNextUse(LLVMGetFirstUse(value)) &&
           LLVMGetInstructionParent(value) == LLVMGetInstructionParent(user);
}

static uint8_t input_table(struct expression *expression, LLVMValueRef value)
{
    if (LLVMIsConstant(value) && value == LLVMConstAllOnes(LLVMTypeOf(value)))
        return UINT8_MAX;
    for (unsigned i = 0; i < INPUTS; i++) {
        if (i == expression->input_count)
            expression->inputs[expression->input_count++] = value;
        if (expression->inputs[i] == value)
            return input_tables[i];
    }
    expression->too_large = true;
    return 0;
}

static uint8_t truth_table(struct expression *expression, LLVMValueRef operation)
{
    expression->too_large |= ++expression->operation_count > MOST_OPERATIONS;
    uint8_t tables[2] = {0};
    for (unsigned k = 0; k < 2 && !expression->too_large; k++) {
        LLVMValueRef operand = LLVMGetOperand(operation, k);
        tables[k] = is_inner_logic(operand, operation) ? truth_table(expression, operand)
                                                       : input_table(expression, operand);
    }
    switch (jet_opcode(operation)) {
    case LLVMAnd:
        return tables[0] & tables[1];
    case LLVMOr:
        return tables[0] | tables[1];
    default:
        return tables[0] ^ tables[1];
    }
}

/* 0 unless the type is a vector of data that fills its registers. */
static unsigned whole_registers(const struct jet_ir *ir, LLVMTypeRef type)
{
    unsigned element_bits = jet_bits_of(ir, jet_element_type(type));
    unsigned bits = element_bits * jet_element_count(type);
    bool is_data = LLVMGetTypeKind(type) == LLVMVectorTypeKind && element_bits >= 8;
    return is_data && bits % REGISTER_BITS == 0 ? bits / REGISTER_BITS : 0;
}

static LLVMValueRef build_fused(struct jet_ir *ir, const struct expression *expression, uint8_t table)
{
    LLVMTypeRef type = LLVMTypeOf(expression->inputs[0]);
    unsigned registers = whole_registers(ir, type);
    LLVMTypeRef words = LLVMVectorType(ir->i32, registers * REGISTER_WORDS);
    LLVMValueRef *results = JET_NEW(ir, LLVMValueRef, registers);
    for (unsigned r = 0; r < registers; r++) {
        LLVMValueRef arguments[INPUTS + 1] = {[INPUTS] = jet_i32(ir, table)};
        for (unsigned i = 0; i < INPUTS; i++) {
            LLVMValueRef input = LLVMBuildBitCast(ir->builder, expression->inputs[i], words, "");
            arguments[i] = jet_build_slice(ir, input, (int)(r * REGISTER_WORDS), 1, REGISTER_WORDS);
        }
        results[r] = jet_build_intrinsic(ir, "llvm.x86.avx512.pternlog.d.512", LLVMTypeOf(arguments[0]),
                                         arguments, INPUTS + 1);
    }
    return LLVMBuildBitCast(ir->builder, jet_build_concatenation(ir, results, registers), type, "");
}

static void erase_expression(LLVMValueRef operation)
{
    LLVMValueRef inner[2];
    for (unsigned k = 0; k < 2; k++) {
        LLVMValueRef operand = LLVMGetOperand(operation, k);
        inner[k] = is_inner_logic(operand, operation) ? operand : NULL;
    }
    LLVMInstructionEraseFromParent(operation);
    for (unsigned k = 0; k < 2; k++)
        if (inner[k])
            erase_expression(inner[k]);
}

/* Returns what stands in the place of the instruction. */
static LLVMValueRef fuse(struct jet_ir *ir, LLVMValueRef root)
{
    if (!is_logic(root) || !whole_registers(ir, LLVMTypeOf(root)))
        return root;
    struct expression expression = {0};
    uint8_t table = truth_table(&expression, root);
    if (expression.too_large || expression.input_count < INPUTS ||
        expression.operation_count < LEAST_OPERATIONS)
        return root;
    LLVMPositionBuilderBefore(ir->builder, root);
    LLVMValueRef fused = build_fused(ir, &expression, table);
    LLVMReplaceAllUsesWith(root, fused);
    erase_expression(root);
    return fused;
}

void jet_fuse_logic(struct jet_ir *ir, LLVMValueRef function)
{
    /* Last first, so that an expression is met before its parts. */
    JET_EACH_BLOCK (block, function)
        for (LLVMValueRef instruction = LLVMGetLastInstruction(block); instruction;)
            instruction = LLVMGetPreviousInstruction(fuse(ir, instruction));
}
