/* What SPIR-V 1.5 and 1.6 add for kernels. */
#include "common.h"

#include "support/arith.h"

#define NUMBERS                                                                                              \
    "%0 = OpConstant %uint 0\n %1 = OpConstant %uint 1\n %3 = OpConstant %uint 3\n %uint2 = OpTypeVector "   \
    "%uint 2\n"

static const struct {
    const char *version;
    const char *text;
    cl_uint result;
} modules[] = {
    /* A pointer becomes two words, and those a pointer again. */
    {"1.5",
     STORING_MODULE("", "", NUMBERS,
                    "OpStore %out %3\n %words = OpBitcast %uint2 %out\n %same = OpBitcast %global %words\n"
                    "%stored = OpLoad %uint %same\n %result = OpIAdd %uint %stored %1"),
     4},
    /* The lane of a broadcast need not be a constant. */
    {"1.5",
     STORING_MODULE("OpCapability GroupNonUniformBallot", "", NUMBERS,
                    "%lane = OpLoad %uint %out\n %result = OpGroupNonUniformBroadcast %uint %3 %3 %lane"),
     3},
    {"1.6",
     STORING_MODULE("OpCapability UniformDecoration",
                    "OpDecorate %out Uniform\n OpDecorateId %result UniformId %3", NUMBERS,
                    "%zero = OpLoad %uint %out\n %result = OpIAdd %uint %zero %3"),
     3},
    /* This needs no extension any more. */
    {"1.6",
     STORING_MODULE("OpCapability DotProduct\n OpCapability DotProductInput4x8BitPacked", "", NUMBERS,
                    "%result = OpUDot %uint %3 %3 PackedVectorFormat4x8Bit"),
     9},
};

TEST_LOOP(computes_with_each_addition, JET_COUNT(modules))
{
    struct jet_bytes module = assemble(modules[iteration].text, modules[iteration].version);
    ck_assert_uint_eq(stored_by(build(make_il_program(module), "")), modules[iteration].result);
}

/* Swaps two pixels, of which it reads one with a sampler. */
static const char nontemporal_copy[] = CAPABILITIES
    "OpCapability ImageBasic\n OpCapability ImageReadWrite\n OpCapability LiteralSampler\n" MEMORY_MODEL
    "OpEntryPoint Kernel %k \"k\"\n %void = OpTypeVoid\n %uint = OpTypeInt 32 0\n" NUMBERS
    "%float = OpTypeFloat 32\n %float4 = OpTypeVector %float 4\n %level = OpConstant %float 0\n"
    "%source = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly\n %sampled = OpTypeSampledImage %source\n"
    "%target = OpTypeImage %void 2D 0 0 0 0 Unknown WriteOnly\n %sampler_t = OpTypeSampler\n"
    "%sampler = OpConstantSampler %sampler_t None 0 Nearest\n"
    "%left = OpConstantComposite %uint2 %0 %0\n %right = OpConstantComposite %uint2 %1 %0\n"
    "%signature = OpTypeFunction %void %source %target\n %k = OpFunction %void None %signature\n"
    "%in = OpFunctionParameter %source\n %out = OpFunctionParameter %target\n %entry = OpLabel\n"
    "%both = OpSampledImage %sampled %in %sampler\n"
    "%first = OpImageSampleExplicitLod %float4 %both %left Lod|Nontemporal %level\n"
    "%second = OpImageRead %float4 %in %right Nontemporal\n"
    "OpImageWrite %out %right %first Nontemporal\n OpImageWrite %out %left %second Nontemporal\n"
    "OpReturn\n OpFunctionEnd\n";

TEST(reads_and_writes_pixels_that_are_not_worth_caching)
{
    float pixels[2][2] = {{1, 2}};
    cl_mem images[2];
    for (int i = 0; i < 2; i++)
        images[i] = CREATE(clCreateImage2D, fixture.context, CL_MEM_USE_HOST_PTR,
                           &(cl_image_format){CL_R, CL_FLOAT}, 2, 1, 0, pixels[i]);
    cl_kernel kernel = make_kernel(build(make_il_program(assemble(nontemporal_copy, "1.6")), ""), "k");
    SET_ARGS(kernel, ARG(images[0]), ARG(images[1]));
    launch(kernel, 1, 1);
    ck_assert_float_eq(pixels[1][0], 2);
    ck_assert_float_eq(pixels[1][1], 1);
}
