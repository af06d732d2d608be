#include "devices/cpu/languages.h"

#include "abi/extensions.h"
#include "formats/spirv_words.h"
#include "jit/client.h"
#include "jit/translator.h"

#define WITHOUT_SPIRV(X) JET_EXTENSIONS(X, JET_LEAVE_OUT, X, JET_LEAVE_OUT)
#define WITH_SPIRV(X) JET_EXTENSIONS(X, JET_LEAVE_OUT, X, X)

static const cl_name_version extensions_without_spirv[] = {WITHOUT_SPIRV(JET_NAME_VERSION)};
static const cl_name_version extensions_with_spirv[] = {WITH_SPIRV(JET_NAME_VERSION)};
static const cl_name_version language_features[] = {JET_LANGUAGE_FEATURES(JET_NAME_VERSION)};

static const char *const spirv_instruction_sets[] = {"OpenCL.std", "OpenCL.DebugInfo.100"};

static const char *const spirv_extensions[] = {
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_INTEL_fp_fast_math_mode",
    "SPV_INTEL_global_variable_host_access",
    "SPV_INTEL_subgroups",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_expect_assume",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_shader_clock",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions",
};

enum {
    GLOBAL_VARIABLE_HOST_ACCESS = 6187, /* newer than Debian's header */
};

static const cl_uint spirv_capabilities[] = {
    SpvCapabilityAddresses,
    SpvCapabilityAtomicFloat16AddEXT,
    SpvCapabilityAtomicFloat16MinMaxEXT,
    SpvCapabilityAtomicFloat32AddEXT,
    SpvCapabilityAtomicFloat32MinMaxEXT,
    SpvCapabilityAtomicFloat64AddEXT,
    SpvCapabilityAtomicFloat64MinMaxEXT,
    SpvCapabilityBitInstructions,
    SpvCapabilityDeviceEnqueue,
    SpvCapabilityDotProduct,
    SpvCapabilityDotProductInput4x8Bit,
    SpvCapabilityDotProductInput4x8BitPacked,
    SpvCapabilityExpectAssumeKHR,
    SpvCapabilityFPFastMathModeINTEL,
    SpvCapabilityFloat16,
    SpvCapabilityFloat16Buffer,
    SpvCapabilityFloat64,
    SpvCapabilityGenericPointer,
    GLOBAL_VARIABLE_HOST_ACCESS,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformClustered,
    SpvCapabilityGroupNonUniformRotateKHR,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroupUniformArithmeticKHR,
    SpvCapabilityGroups,
    SpvCapabilityImage1D,
    SpvCapabilityImageBasic,
    SpvCapabilityImageBuffer,
    SpvCapabilityImageReadWrite,
    SpvCapabilityInt16,
    SpvCapabilityInt64,
    SpvCapabilityInt64Atomics,
    SpvCapabilityInt8,
    SpvCapabilityKernel,
    SpvCapabilityLinkage,
    SpvCapabilityLiteralSampler,
    SpvCapabilityPipes,
    SpvCapabilitySampled1D,
    SpvCapabilitySampledBuffer,
    SpvCapabilityShaderClockKHR,
    SpvCapabilitySubgroupBufferBlockIOINTEL,
    SpvCapabilitySubgroupDispatch,
    SpvCapabilitySubgroupImageBlockIOINTEL,
    SpvCapabilitySubgroupShuffleINTEL,
    SpvCapabilityUniformDecoration,
    SpvCapabilityVector16,
};

static const cl_name_version spirv_versions[] = {
    {CL_MAKE_VERSION(1, 0, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 1, 0), "SPIR-V"},
    {CL_MAKE_VERSION(1, 2, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 3, 0), "SPIR-V"},
    {CL_MAKE_VERSION(1, 4, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 5, 0), "SPIR-V"},
    {CL_MAKE_VERSION(1, 6, 0), "SPIR-V"},
};

#define WHOLE(array) {(const void *)(array), sizeof(array)}
#define UP_TO_SPIRV(minor, names)                                                                            \
    {                                                                                                        \
        .extension_names = JET_NAMES(WITH_SPIRV),                                                            \
        .extensions = WHOLE(extensions_with_spirv),                                                          \
        .language_features = WHOLE(language_features),                                                       \
        .spirv_versions = {spirv_versions, ((minor) + 1) * sizeof *spirv_versions},                          \
        .spirv_version_names = (names),                                                                      \
        .newest_spirv = CL_MAKE_VERSION(1, minor, 0),                                                        \
        .spirv_instruction_sets = WHOLE(spirv_instruction_sets),                                             \
        .spirv_extensions = WHOLE(spirv_extensions),                                                         \
        .spirv_capabilities = WHOLE(spirv_capabilities),                                                     \
    }

const struct jet_device_support *jet_cpu_support(void)
{
    static const struct jet_device_support by_translator[] = {
        [JET_SPIRV_NONE] = {.extension_names = JET_NAMES(WITHOUT_SPIRV),
                            .extensions = WHOLE(extensions_without_spirv),
                            .language_features = WHOLE(language_features),
                            .spirv_version_names = ""},
        [JET_SPIRV_UP_TO_1_3] = UP_TO_SPIRV(3, "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3"),
        [JET_SPIRV_UP_TO_1_6] =
            UP_TO_SPIRV(6, "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4 SPIR-V_1.5 SPIR-V_1.6"),
    };
    return &by_translator[jet_translator()->support];
}

cl_int jet_cpu_validate_spirv(const struct jet_bytes *spirv, struct jet_bytes *reason)
{
    if (!jet_spirv_check(spirv, CL_VERSION_MINOR(jet_cpu_support()->newest_spirv), reason))
        return CL_INVALID_VALUE;
    return jet_compiler_validate(spirv, reason);
}
