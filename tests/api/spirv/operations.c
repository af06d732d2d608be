/* Instructions of SPIR-V that OpenCL C does not lead to, or that a translator lacks. */
#include "common.h"

#include "support/arith.h"

#include <string.h>

/*
 * Each leaves a uint in %r$. A name that ends in $ is its own. The compiler does not know the operands:
 * %a is 0xfffffff9, which is -7; %b is 3 and %b1 is 1; %x is -7.5 and %y is 2.
 */
static const struct {
    const char *code;
    cl_uint result;
    const char *decoration; /* of %t$ */
} operations[] = {
    {"%t$ = OpIAddCarry %pair %a %a\n %r$ = OpCompositeExtract %uint %t$ 1", 1, NULL},
    {"%t$ = OpIAddCarry %pair %a %b\n %r$ = OpCompositeExtract %uint %t$ 0", -4, NULL},
    {"%t$ = OpISubBorrow %pair %b %a\n %r$ = OpCompositeExtract %uint %t$ 1", 1, NULL},
    {"%t$ = OpISubBorrow %pair %a %a\n %r$ = OpCompositeExtract %uint %t$ 1", 0, NULL},
    {"%t$ = OpUMulExtended %pair %a %b\n %r$ = OpCompositeExtract %uint %t$ 1", 2, NULL},
    {"%t$ = OpSMulExtended %pairs %ab %ba\n %r$ = OpCompositeExtract %uint %t$ 1 1", -1, NULL},
    {"%t$ = OpCompositeConstruct %uint3 %b1 %ba\n %r$ = OpCompositeExtract %uint %t$ 2", -7, NULL},
    {"%t$ = OpCompositeConstruct %uint3 %ab %b1\n %u$ = OpVectorShuffle %uint2 %t$ %ba 0xffffffff 3\n"
     "%r$ = OpCompositeExtract %uint %u$ 1",
     3, NULL},
    {"%t$ = OpCompositeConstruct %pairs %ab %ba\n %u$ = OpCompositeInsert %pairs %b1 %t$ 1 0\n"
     "%v$ = OpCompositeExtract %uint2 %u$ 1\n %w$ = OpIAdd %uint2 %v$ %ab\n %r$ = OpCompositeExtract %uint "
     "%w$ 0",
     -6, NULL},
    {"%t$ = OpExtInst %float %std fmax_common %x %y\n %r$ = OpConvertFToS %uint %t$", 2, NULL},
    {"%t$ = OpExtInst %float %std fmin_common %x %y\n %r$ = OpConvertFToS %uint %t$", -7, NULL},
    {"OpBranch %u$\n %u$ = OpLabel\n %t$ = OpIEqual %bool %a %b\n OpBranchConditional %t$ %v$ %v$\n"
     "%v$ = OpLabel\n %r$ = OpPhi %uint %b %u$",
     3, NULL},
    {"OpBranch %u$\n %u$ = OpLabel\n OpSwitch %b %w$ 2 %v$ 3 %v$\n %w$ = OpLabel\n OpBranch %v$\n"
     "%v$ = OpLabel\n %r$ = OpPhi %uint %a %u$ %b %w$",
     -7, NULL},
    /* Invalid, but as Khronos's compiler writes them: a late variable, a repeated predecessor, and blocks out
       of order. */
    {"%t$ = OpVariable %private Function\n OpStore %t$ %b\n %r$ = OpLoad %uint %t$", 3, NULL},
    {"OpBranch %u$\n %u$ = OpLabel\n OpSwitch %long %w$ 2 %v$ 3 %v$\n %v$ = OpLabel\n"
     "%r$ = OpPhi %uint %a %u$ %a %u$ %s$ %t$\n OpBranch %z$\n %t$ = OpLabel\n %s$ = OpIAdd %uint %q$ %1\n"
     "OpBranch %v$\n %w$ = OpLabel\n %q$ = OpIAdd %uint %b %b\n OpBranch %t$\n %z$ = OpLabel",
     7, NULL},
    {"%r$ = OpSMod %uint %a %b", 2, NULL},
    {"%t$ = OpFMod %float %x %y\n %r$ = OpBitcast %uint %t$", 0x3f000000, NULL},
    {"%t$ = OpFRem %float %x %y\n %r$ = OpBitcast %uint %t$", 0xbfc00000, NULL},
    {"%r$ = OpBitCount %uint %long", 62, NULL},
    {"%t$ = OpShiftRightArithmetic %ulong %long %b\n %r$ = OpUConvert %uint %t$", -1, NULL},
    {"%t$ = OpUConvert %uchar %b\n %r$ = OpShiftLeftLogical %uint %b %t$", 24, NULL},
    {"%t$ = OpSatConvertSToU %uchar %a\n %r$ = OpUConvert %uint %t$", 0, NULL},
    {"%r$ = OpSatConvertUToS %uint %a", 0x7fffffff, NULL},
    {"%t$ = OpUConvert %uchar %a\n %r$ = OpUConvert %uint %t$", 255, "SaturatedConversion"},
    {"%t$ = OpConvertFToU %uint %x\n %r$ = OpCopyObject %uint %t$", 0, "SaturatedConversion"},
    {"%t$ = OpConvertFToS %uint %x\n %r$ = OpCopyObject %uint %t$", -8, "FPRoundingMode RTN"},
    {"%t$ = OpConvertUToF %float %a\n %r$ = OpBitcast %uint %t$", 0x4f7fffff, "FPRoundingMode RTZ"},
    {"%t$ = OpIMul %uint %a %b\n %r$ = OpCopyObject %uint %t$", -21, "NoSignedWrap"},
    {"OpCopyMemory %variable %in\n %r$ = OpLoad %uint %variable", -7, NULL},
    {"%t$ = OpBitcast %global_pairs %in\n %r$ = OpSizeOf %uint %t$", 16, NULL},
    {"%t$ = OpAccessChain %input %size %b1\n %u$ = OpLoad %ulong %t$\n %r$ = OpUConvert %uint %u$", 5, NULL},
    {"%t$ = OpInBoundsPtrAccessChain %input %size %0 %1\n %u$ = OpLoad %ulong %t$\n %r$ = OpUConvert %uint "
     "%u$",
     5, NULL},
    {"%t$ = OpPtrCastToGeneric %generic %in\n %r$ = OpGenericPtrMemSemantics %uint %t$", 0x200, NULL},
    {"OpControlBarrier %2 %b1 %b1\n %r$ = OpGroupBroadcast %uint %2 %b %0", 3, NULL},
    {"%r$ = OpAtomicCompareExchangeWeak %uint %in %1 %0 %0 %b %b", -7, NULL},
    {"%r$ = OpSDot %uint %a %b PackedVectorFormat4x8Bit", -21, NULL},
    {"%r$ = OpUDot %uint %a %a PackedVectorFormat4x8Bit", (249 * 249) + (3 * 255 * 255), NULL},
    {"%t$ = OpBitcast %uchar4 %a\n %r$ = OpSUDot %uint %t$ %t$", (-7 * 249) - (3 * 255), NULL},
    {"%r$ = OpUDotAccSat %uint %a %b %a PackedVectorFormat4x8Bit", -1, NULL},
    {"%r$ = OpSDotAccSat %uint %a %b %least PackedVectorFormat4x8Bit", 0x80000000, NULL},
    {"%t$ = OpUConvert %ulong %b\n %r$ = OpBitFieldUExtract %uint %a %t$ %t$", 7, NULL},
    {"%t$ = OpReadClockKHR %ulong %2\n %u$ = OpReadClockKHR %uint2 %2\n %v$ = OpBitcast %ulong %u$\n"
     "%w$ = OpULessThanEqual %bool %t$ %v$\n %r$ = OpSelect %uint %w$ %1 %0",
     1, NULL},
    {"%t$ = OpULessThan %bool %b %a\n OpAssumeTrueKHR %t$\n %r$ = OpExpectKHR %uint %b %1", 3, NULL},
    {"%t$ = OpExpectKHR %uint2 %ab %ba\n %r$ = OpCompositeExtract %uint %t$ 0", -7, NULL},
    {"%t$ = OpSampledImage %sampled %image %sampler\n %u$ = OpImage %image2d %t$\n"
     "%v$ = OpImageQuerySizeLod %uint2 %u$ %0\n %r$ = OpCompositeExtract %uint %v$ 1",
     9, NULL},
};

static const char head[] = CAPABILITIES
    "OpCapability Int64\n OpCapability Int8\n OpCapability GenericPointer\n OpCapability Groups\n"
    "OpCapability ImageBasic\n OpCapability LiteralSampler\n OpCapability BitInstructions\n"
    "OpCapability DotProduct\n OpCapability DotProductInput4x8Bit\n OpCapability "
    "DotProductInput4x8BitPacked\n"
    "OpCapability ExpectAssumeKHR\n OpCapability ShaderClockKHR\n OpExtension \"SPV_KHR_expect_assume\"\n"
    "OpExtension \"SPV_KHR_shader_clock\"\n"
    "OpExtension \"SPV_KHR_bit_instructions\"\n OpExtension \"SPV_KHR_integer_dot_product\"\n"
    "OpExtension \"SPV_KHR_no_integer_wrap_decoration\"\n"
    "%std = OpExtInstImport \"OpenCL.std\"\n" MEMORY_MODEL
    "OpEntryPoint Kernel %k \"k\" %size\n OpDecorate %size BuiltIn GlobalSize\n";

static const char opening[] =
    "%void = OpTypeVoid\n %bool = OpTypeBool\n %uchar = OpTypeInt 8 0\n %uint = OpTypeInt 32 0\n"
    "%ulong = OpTypeInt 64 0\n %float = OpTypeFloat 32\n %uchar4 = OpTypeVector %uchar 4\n"
    "%uint2 = OpTypeVector %uint 2\n %uint3 = OpTypeVector %uint 3\n %ulong3 = OpTypeVector %ulong 3\n"
    "%pair = OpTypeStruct %uint %uint\n %pairs = OpTypeStruct %uint2 %uint2\n"
    "%global = OpTypePointer CrossWorkgroup %uint\n %global_pairs = OpTypePointer CrossWorkgroup %pairs\n"
    "%generic = OpTypePointer Generic %uint\n %private = OpTypePointer Function %uint\n"
    "%input = OpTypePointer Input %ulong\n %input3 = OpTypePointer Input %ulong3\n"
    "%image2d = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly\n %sampled = OpTypeSampledImage %image2d\n"
    "%sampler_t = OpTypeSampler\n %sampler = OpConstantSampler %sampler_t None 0 Nearest\n"
    "%0 = OpConstant %uint 0\n %1 = OpConstant %uint 1\n %2 = OpConstant %uint 2\n"
    "%least = OpConstant %uint 0x80000000\n %size = OpVariable %input3 Input\n"
    "%signature = OpTypeFunction %void %global %global %uint %float %float %image2d\n"
    "%k = OpFunction %void None %signature\n %out = OpFunctionParameter %global\n"
    "%in = OpFunctionParameter %global\n %b = OpFunctionParameter %uint\n %x = OpFunctionParameter %float\n"
    "%y = OpFunctionParameter %float\n %image = OpFunctionParameter %image2d\n %entry = OpLabel\n"
    "%variable = OpVariable %private Function\n %a = OpLoad %uint %in\n %long = OpSConvert %ulong %a\n"
    "%b1 = OpISub %uint %b %2\n %none = OpUndef %uint2\n %_a = OpCompositeInsert %uint2 %a %none 0\n"
    "%ab = OpCompositeInsert %uint2 %b %_a 1\n %ba = OpVectorShuffle %uint2 %ab %ab 1 0\n"
    "%to0 = OpCopyObject %global %out\n";

static void append_numbered(struct jet_bytes *text, const char *code, size_t number)
{
    for (; *code; code++) {
        if (*code == '$')
            jet_bytes_printf(text, "%zu", number);
        else
            jet_bytes_append(text, code, 1);
    }
    jet_bytes_printf(text, "\n");
}

/* One module has them all, since a build takes far longer than an operation. */
static struct jet_bytes module_of_operations(void)
{
    struct jet_bytes text = {0};
    jet_bytes_printf(&text, "%s", head);
    for (size_t i = 0; i < JET_COUNT(operations); i++) {
        if (operations[i].decoration)
            jet_bytes_printf(&text, "OpDecorate %%t%zu %s\n", i, operations[i].decoration);
    }
    jet_bytes_printf(&text, "%s", opening);
    for (size_t i = 0; i < JET_COUNT(operations); i++) {
        append_numbered(&text, operations[i].code, i);
        jet_bytes_printf(&text, "OpStore %%to%zu %%r%zu\n %%to%zu = OpPtrAccessChain %%global %%to%zu %%1\n",
                         i, i, i + 1, i);
    }
    jet_bytes_printf(&text, "OpReturn\n OpFunctionEnd\n");
    return assemble(text.data, "1.3");
}

TEST(computes_each_operation)
{
    cl_kernel kernel = make_kernel(build(make_il_program(module_of_operations()), ""), "k");
    cl_uint results[JET_COUNT(operations)];
    cl_mem out = make_buffer(sizeof results, NULL);
    cl_mem image =
        CREATE(clCreateImage, fixture.context, 0, &(cl_image_format){CL_R, CL_FLOAT},
               (&(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 9}), NULL);
    SET_ARGS(kernel, ARG(out), ARG(make_buffer(sizeof(int), &(int){-7})), ARG(3), ARG(-7.5F), ARG(2.0F),
             ARG(image));
    launch_nd(kernel, 2, NULL, SIZES(1, 5), SIZES(1, 5));
    read_buffer(out, sizeof results, results);
    for (size_t i = 0; i < JET_COUNT(operations); i++)
        ck_assert_msg(results[i] == operations[i].result, "%#x, not %#x, from %s", results[i],
                      operations[i].result, operations[i].code);
}

/* Stores the bits of a rounded x * x less another x * x, which is 0 unless that is fused. */
#define ROUNDING_ERROR(annotations)                                                                          \
    STORING_MODULE("", annotations,                                                                          \
                   "%float = OpTypeFloat 32\n"                                                               \
                   "%bits = OpConstant %uint 0x3f800001",                                                    \
                   "%zero = OpLoad %uint %out\n %sum = OpIAdd %uint %zero %bits\n"                           \
                   "%x = OpBitcast %float %sum\n"                                                            \
                   "%square = OpFMul %float %x %x\n %rounded = OpFMul %float %x %x\n"                        \
                   "%kept = OpFAdd %float %rounded %rounded\n"                                               \
                   "%error = OpFSub %float %rounded %square\n %result = OpBitcast %uint %error")

TEST(contracts_as_source_does_unless_told_not_to)
{
    const char *source = SOURCE(kernel void k(global uint * out) {
        float x = as_float(*out + 0x3f800001);
        float rounded = x * x;
        *out = as_uint(rounded - x * x);
    });
    ck_assert_uint_eq(stored_by(build(make_il_program(assemble(ROUNDING_ERROR(""), "1.0")), "")),
                      stored_by(build_program(source, "")));
    const char *strict = ROUNDING_ERROR("OpExecutionMode %k ContractionOff");
    ck_assert_uint_eq(stored_by(build(make_il_program(assemble(strict, "1.0")), "")), 0);
}

TEST(relaxes_arithmetic_only_with_an_option)
{
    /* Stores the bits of x + 0, for an x of -0. */
    cl_program program = make_il_program(assemble(
        STORING_MODULE(
            "", "",
            "%float = OpTypeFloat 32\n %zero = OpConstant %float 0\n %sign = OpConstant %uint 0x80000000",
            "%loaded = OpLoad %uint %out\n %bits = OpIAdd %uint %loaded %sign\n"
            "%x = OpBitcast %float %bits\n %sum = OpFAdd %float %x %zero\n"
            "%result = OpBitcast %uint %sum"),
        "1.0"));
    ck_assert_uint_eq(stored_by(build(program, "")), 0);
    ck_assert_uint_eq(stored_by(build(program, "-cl-fast-relaxed-math")), 0x80000000);
}

TEST(takes_a_struct_by_value_and_copies_it_in_a_loop)
{
    const char *text = CAPABILITIES
        "OpCapability Int8\n" MEMORY_MODEL "OpEntryPoint Kernel %k \"k\"\n"
        "%void = OpTypeVoid\n %bool = OpTypeBool\n %uchar = OpTypeInt 8 0\n %uint = OpTypeInt 32 0\n"
        "%0 = OpConstant %uint 0\n %1 = OpConstant %uint 1\n %pair = OpTypeStruct %uchar %uint\n"
        "%global = OpTypePointer CrossWorkgroup %uint\n %signature = OpTypeFunction %void %pair %global\n"
        "%k = OpFunction %void None %signature\n %given = OpFunctionParameter %pair\n"
        "%out = OpFunctionParameter %global\n %entry = OpLabel\n OpBranch %loop\n"
        "%loop = OpLabel\n %copy = OpCopyObject %pair %given\n"
        "%limit = OpCompositeExtract %uint %copy 1\n %next = OpAtomicIAdd %uint %out %1 %0 %1\n"
        "%more = OpULessThan %bool %next %limit\n OpBranchConditional %more %loop %done\n"
        "%done = OpLabel\n OpReturn\n OpFunctionEnd\n";
    cl_kernel kernel = make_kernel(build(make_il_program(assemble(text, "1.0")), ""), "k");
    struct {
        cl_uchar unused;
        cl_uint limit;
    } pair = {1, 300000};
    cl_mem out = make_buffer(sizeof(cl_uint), NULL);
    SET_ARGS(kernel, {sizeof pair, &pair}, ARG(out));
    launch(kernel, 16, 16);
    /* Each work-item adds once more after the limit. */
    EXPECT_BUFFER(out, cl_uint, 300016);
}
