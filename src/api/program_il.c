/* Programs from SPIR-V. */
#include "api/program_il.h"

#include "api/api.h"
#include "compiler/client/translator.h"
#include "compiler/spirv/words.h"
#include "core/program.h"

static const char *const instruction_sets[] = {"OpenCL.std", "OpenCL.DebugInfo.100"};

static const char *const extensions[] = {
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_INTEL_subgroups",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_shader_clock",
    "SPV_KHR_subgroup_rotate",
};

static const cl_uint capabilities[] = {
    SpvCapabilityAddresses,
    SpvCapabilityAtomicFloat16AddEXT,
    SpvCapabilityAtomicFloat16MinMaxEXT,
    SpvCapabilityAtomicFloat32AddEXT,
    SpvCapabilityAtomicFloat32MinMaxEXT,
    SpvCapabilityAtomicFloat64AddEXT,
    SpvCapabilityAtomicFloat64MinMaxEXT,
    SpvCapabilityBitInstructions,
    SpvCapabilityDotProduct,
    SpvCapabilityDotProductInput4x8Bit,
    SpvCapabilityDotProductInput4x8BitPacked,
    SpvCapabilityFloat16,
    SpvCapabilityFloat16Buffer,
    SpvCapabilityFloat64,
    SpvCapabilityGenericPointer,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformClustered,
    SpvCapabilityGroupNonUniformRotateKHR,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformVote,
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
    SpvCapabilitySampled1D,
    SpvCapabilitySampledBuffer,
    SpvCapabilityShaderClockKHR,
    SpvCapabilitySubgroupBufferBlockIOINTEL,
    SpvCapabilitySubgroupDispatch,
    SpvCapabilitySubgroupImageBlockIOINTEL,
    SpvCapabilitySubgroupShuffleINTEL,
    SpvCapabilityVector16,
};

static const cl_name_version versions[] = {
    {CL_MAKE_VERSION(1, 0, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 1, 0), "SPIR-V"},
    {CL_MAKE_VERSION(1, 2, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 3, 0), "SPIR-V"},
    {CL_MAKE_VERSION(1, 4, 0), "SPIR-V"},
};

static const struct {
    unsigned count;
    const char *text;
} version_lists[] = {
    [JET_SPIRV_NONE] = {0, ""},
    [JET_SPIRV_UP_TO_1_3] = {4, "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3"},
    [JET_SPIRV_UP_TO_1_4] = {5, "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4"},
};

bool jet_takes_spirv(void)
{
    return jet_translator()->support != JET_SPIRV_NONE;
}

cl_int jet_reply_about_spirv(const struct jet_info_reply *reply, cl_device_info param)
{
    enum jet_spirv_support support = jet_translator()->support;
    if (param == CL_DEVICE_IL_VERSION)
        return jet_reply_string(reply, version_lists[support].text);
    if (param == CL_DEVICE_ILS_WITH_VERSION)
        return jet_reply_bytes(reply, versions, version_lists[support].count * sizeof *versions);
    if (support == JET_SPIRV_NONE)
        return jet_reply_unknown(reply, param);
    if (param == CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS)
        return jet_reply_bytes(reply, (const void *)instruction_sets, sizeof instruction_sets);
    if (param == CL_DEVICE_SPIRV_EXTENSIONS)
        return jet_reply_bytes(reply, (const void *)extensions, sizeof extensions);
    return jet_reply_bytes(reply, capabilities, sizeof capabilities);
}

static cl_int refuse_without_translator(cl_context context)
{
    return jet_refuse(context, CL_INVALID_OPERATION,
                      "SPIR-V needs Khronos's llvm-spirv, which is not installed");
}

static cl_int load(cl_program program, const void *il, size_t size)
{
    jet_bytes_append(&program->il, il, size);
    jet_bytes_append(&program->source, il, size);
    if (program->il.out_of_memory || program->source.out_of_memory)
        return CL_OUT_OF_HOST_MEMORY;

    struct jet_bytes reason = {0};
    unsigned newest_minor = version_lists[jet_translator()->support].count - 1;
    cl_int error = jet_spirv_check(&program->il, newest_minor, &reason)
                       ? jet_compiler_validate(&program->il, &reason)
                       : CL_INVALID_VALUE;
    if (error != CL_SUCCESS)
        jet_refuse(program->context, error, "cannot take the module: %s", jet_bytes_text(&reason));
    jet_bytes_free(&reason);
    return error;
}

cl_program jet_api_create_program_with_il(cl_context context, const void *il, size_t size,
                                          cl_int *errcode_ret)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return jet_failure(CL_INVALID_CONTEXT, errcode_ret);
    if (!jet_takes_spirv())
        return jet_failure(refuse_without_translator(context), errcode_ret);
    if (!il || size == 0)
        return jet_failure(jet_refuse(context, CL_INVALID_VALUE, "the module is NULL or empty"), errcode_ret);

    cl_program program = jet_program_create(context, JET_FROM_IL, (struct jet_device_list){0});
    if (!program)
        return jet_failure(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    cl_int error = load(program, il, size);
    if (error != CL_SUCCESS)
        jet_program_release(program);
    return jet_result(program, error, errcode_ret);
}

cl_int jet_api_set_program_specialization_constant(cl_program program, cl_uint id, size_t size,
                                                   const void *value)
{
    if (!jet_object_is(program, JET_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (!jet_takes_spirv())
        return refuse_without_translator(program->context);
    if (program->origin != JET_FROM_IL)
        return jet_refuse(program->context, CL_INVALID_PROGRAM, "the program was not created from SPIR-V");

    pthread_mutex_lock(&program->lock);
    cl_int error = jet_spirv_specialize(&program->source, id, value, size);
    pthread_mutex_unlock(&program->lock);
    if (error == CL_INVALID_SPEC_ID)
        return jet_refuse(program->context, error, "the module has no specialization constant %u", id);
    if (error != CL_SUCCESS)
        return jet_refuse(program->context, error,
                          "the value of specialization constant %u is NULL, or does not take %zu bytes", id,
                          size);
    return CL_SUCCESS;
}
