/* The reductions and scans of SPIR-V's groups, with the operations and types that OpenCL C lacks. */
#include "common.h"

#include "support/arith.h"

#include <stdio.h>

enum {
    GROUP_SIZE = 16,
    SUB_GROUP_SIZE = 8,
    KINDS = 3,
};

static const cl_uint inputs[GROUP_SIZE] = {3, 7, 0xfb, 1, 0xff, 5, 2, 0x83, 0x7f, 2, 1, 3, 0x90, 1, 1, 6};

/* Each has the operand of its type, %x_TYPE, and `back` makes a uint of its result %t. */
static const struct {
    const char *opcode;
    const char *type;
    const char *back;
    char operation;
    cl_uint identity;
    cl_uint mask;
} operations[] = {
    {"IMulKHR", "uint", "OpCopyObject %%uint %%t%u", '*', 1, ~0U},
    {"BitwiseAndKHR", "uint", "OpCopyObject %%uint %%t%u", '&', ~0U, ~0U},
    {"BitwiseOrKHR", "uchar", "OpUConvert %%uint %%t%u", '|', 0, 0xff},
    {"BitwiseXorKHR", "uint2", "OpCompositeExtract %%uint %%t%u 1", '^', 0, ~0U},
    {"LogicalAndKHR", "bool", "OpSelect %%uint %%t%u %%one %%zero", '&', 1, 1},
    {"LogicalOrKHR", "bool", "OpSelect %%uint %%t%u %%one %%zero", '|', 0, 1},
    {"LogicalXorKHR", "bool", "OpSelect %%uint %%t%u %%one %%zero", '^', 0, 1},
    {"FMulKHR", "float", "OpConvertFToU %%uint %%t%u", '*', 1, 3},
    {"IAdd", "uchar", "OpUConvert %%uint %%t%u", '+', 0, 0xff},
    {"SMin", "uchar", "OpUConvert %%uint %%t%u", '<', 0x7f, 0xff},
    {"UMax", "uchar", "OpUConvert %%uint %%t%u", '>', 0, 0xff},
};

static cl_uint combine(char operation, cl_uint a, cl_uint b)
{
    switch (operation) {
    case '*':
        return a * b;
    case '+':
        return (a + b) & 0xff;
    case '&':
        return a & b;
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '<':
        return (cl_char)a < (cl_char)b ? a : b;
    default:
        return a > b ? a : b;
    }
}

static const char opening[] = CAPABILITIES
    "OpCapability Int64\n OpCapability Int8\n OpCapability Groups\n OpCapability SubgroupDispatch\n"
    "OpCapability GroupUniformArithmeticKHR\n OpExtension "
    "\"SPV_KHR_uniform_group_instructions\"\n" MEMORY_MODEL
    "OpEntryPoint Kernel %k \"k\" %ids\n OpExecutionMode %k SubgroupSize 8\n"
    "OpDecorate %ids BuiltIn GlobalInvocationId\n"
    "%void = OpTypeVoid\n %bool = OpTypeBool\n %uchar = OpTypeInt 8 0\n %uint = OpTypeInt 32 0\n"
    "%ulong = OpTypeInt 64 0\n %float = OpTypeFloat 32\n %uint2 = OpTypeVector %uint 2\n"
    "%ulong3 = OpTypeVector %ulong 3\n %input = OpTypePointer Input %ulong3\n"
    "%global = OpTypePointer CrossWorkgroup %uint\n %signature = OpTypeFunction %void %global\n"
    "%zero = OpConstant %uint 0\n %one = OpConstant %uint 1\n %two = OpConstant %uint 2\n"
    "%three = OpConstant %uint 3\n %size = OpConstant %ulong 16\n %ids = OpVariable %input Input\n"
    "%k = OpFunction %void None %signature\n %data = OpFunctionParameter %global\n %entry = OpLabel\n"
    "%all = OpLoad %ulong3 %ids\n %id = OpCompositeExtract %ulong %all 0\n"
    "%at0 = OpPtrAccessChain %global %data %id\n %x_uint = OpLoad %uint %at0\n"
    "%x_uchar = OpUConvert %uchar %x_uint\n %x_uint2 = OpCompositeConstruct %uint2 %one %x_uint\n"
    "%bit = OpBitwiseAnd %uint %x_uint %one\n %x_bool = OpIEqual %bool %bit %one\n"
    "%bits = OpBitwiseAnd %uint %x_uint %three\n %x_float = OpConvertUToF %float %bits\n";

/* Row 0 has the inputs, and each operation adds a row for each kind. */
static cl_kernel make_group_kernel(bool in_sub_groups)
{
    static const char *const kinds[KINDS] = {"Reduce", "InclusiveScan", "ExclusiveScan"};
    struct jet_bytes text = {0};
    jet_bytes_printf(&text, "%s", opening);
    for (unsigned row = 1; row <= KINDS * JET_COUNT(operations); row++) {
        unsigned which = (row - 1) / KINDS;
        const char *type = operations[which].type;
        jet_bytes_printf(&text, "%%t%u = OpGroup%s %%%s %%%s %s %%x_%s\n %%r%u = ", row,
                         operations[which].opcode, type, in_sub_groups ? "three" : "two",
                         kinds[(row - 1) % KINDS], type, row);
        jet_bytes_printf(&text, operations[which].back, row);
        jet_bytes_printf(&text,
                         "\n %%at%u = OpPtrAccessChain %%global %%at%u %%size\n OpStore %%at%u %%r%u\n", row,
                         row - 1, row, row);
    }
    jet_bytes_printf(&text, "OpReturn\n OpFunctionEnd\n");
    return make_kernel(build(make_il_program(assemble(text.data, "1.2")), ""), "k");
}

TEST_LOOP(reduces_and_scans, 2)
{
    cl_uint rows[1 + (KINDS * JET_COUNT(operations))][GROUP_SIZE] = {0};
    for (unsigned i = 0; i < GROUP_SIZE; i++)
        rows[0][i] = inputs[i];
    cl_mem data = make_buffer(sizeof rows, rows);
    cl_kernel kernel = make_group_kernel(iteration);
    SET_ARGS(kernel, ARG(data));
    launch(kernel, GROUP_SIZE, GROUP_SIZE);
    read_buffer(data, sizeof rows, rows);

    unsigned size = iteration ? SUB_GROUP_SIZE : GROUP_SIZE;
    for (unsigned row = 1; row < JET_COUNT(rows); row++) {
        unsigned which = (row - 1) / KINDS;
        for (unsigned i = 0; i < GROUP_SIZE; i++) {
            unsigned first = i - (i % size);
            unsigned ends[KINDS] = {first + size, i + 1, i};
            cl_uint expected = operations[which].identity;
            for (unsigned k = first; k < ends[(row - 1) % KINDS]; k++)
                expected = combine(operations[which].operation, expected, inputs[k] & operations[which].mask);
            ck_assert_msg(rows[row][i] == expected, "%s, kind %u, work-item %u: %#x, not %#x",
                          operations[which].opcode, (row - 1) % KINDS, i, rows[row][i], expected);
        }
    }
}
