/* clGetDeviceInfo: what the device says of itself, and what is the same for every device. */
#include "abi/pipe.h"
#include "api/api.h"
#include "api/command_buffer.h"
#include "api/language_queries.h"
#include "api/versions.h"
#include "core/device.h"
#include "core/device_queue.h"
#include "core/platform.h"
#include "core/queue.h"
#include "formats/digest.h"

#include <string.h>

#define FIELD(param, member) JET_INFO_VALUE(CL_DEVICE_##param, struct jet_device_info, member)
#define WIDTH_FIELDS(TYPE, type)                                                                             \
    FIELD(PREFERRED_VECTOR_WIDTH_##TYPE, preferred_widths.of_##type),                                        \
        FIELD(NATIVE_VECTOR_WIDTH_##TYPE, native_widths.of_##type)

static const struct jet_info_field device_fields[] = {
    FIELD(TYPE, type),
    JET_INFO_STRING(CL_DEVICE_NAME, struct jet_device_info, name),
    JET_INFO_STRING(CL_DEVICE_VENDOR, struct jet_device_info, vendor),
    FIELD(VENDOR_ID, vendor_id),
    FIELD(MAX_COMPUTE_UNITS, compute_units),
    FIELD(MAX_WORK_GROUP_SIZE, max_group_size),
    FIELD(MAX_WORK_ITEM_SIZES, max_group_sizes),
    FIELD(PREFERRED_WORK_GROUP_SIZE_MULTIPLE, preferred_group_multiple),
    FIELD(MAX_NUM_SUB_GROUPS, max_sub_groups),
    JET_INFO_LIST(CL_DEVICE_SUB_GROUP_SIZES_INTEL, struct jet_device_info, sub_group_sizes,
                  sub_group_sizes_size),
    WIDTH_FIELDS(CHAR, char),
    WIDTH_FIELDS(SHORT, short),
    WIDTH_FIELDS(INT, int),
    WIDTH_FIELDS(LONG, long),
    WIDTH_FIELDS(HALF, half),
    WIDTH_FIELDS(FLOAT, float),
    WIDTH_FIELDS(DOUBLE, double),
    FIELD(HALF_FP_CONFIG, half_config),
    FIELD(SINGLE_FP_CONFIG, single_config),
    FIELD(DOUBLE_FP_CONFIG, double_config),
    FIELD(EXECUTION_CAPABILITIES, execution_capabilities),
    FIELD(ATOMIC_MEMORY_CAPABILITIES, atomic_memory_capabilities),
    FIELD(ATOMIC_FENCE_CAPABILITIES, atomic_fence_capabilities),
    FIELD(GLOBAL_MEM_SIZE, global_memory_size),
    FIELD(MAX_MEM_ALLOC_SIZE, max_allocation_size),
    FIELD(GLOBAL_MEM_CACHE_SIZE, cache_size),
    FIELD(GLOBAL_MEM_CACHELINE_SIZE, cache_line_size),
    FIELD(MEM_BASE_ADDR_ALIGN, base_address_align_bits),
    FIELD(HOST_UNIFIED_MEMORY, shares_host_memory),
    FIELD(SVM_CAPABILITIES, svm_capabilities),
    FIELD(LOCAL_MEM_TYPE, local_memory_type),
    FIELD(LOCAL_MEM_SIZE, local_memory_size),
    FIELD(MAX_CONSTANT_BUFFER_SIZE, max_constant_buffer_size),
    FIELD(MAX_CONSTANT_ARGS, max_constant_args),
    FIELD(MAX_PARAMETER_SIZE, max_parameter_size),
    FIELD(MAX_GLOBAL_VARIABLE_SIZE, max_global_variable_size),
    FIELD(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, max_global_variable_size),
    FIELD(PRINTF_BUFFER_SIZE, printf_buffer_size),
    FIELD(IMAGE_SUPPORT, images.supported),
    FIELD(IMAGE2D_MAX_WIDTH, images.max_2d_width),
    FIELD(IMAGE2D_MAX_HEIGHT, images.max_2d_height),
    FIELD(IMAGE3D_MAX_WIDTH, images.max_3d_width),
    FIELD(IMAGE3D_MAX_HEIGHT, images.max_3d_height),
    FIELD(IMAGE3D_MAX_DEPTH, images.max_3d_depth),
    FIELD(IMAGE_MAX_BUFFER_SIZE, images.max_buffer_pixels),
    FIELD(IMAGE_MAX_ARRAY_SIZE, images.max_array_size),
    FIELD(IMAGE_PITCH_ALIGNMENT, images.pitch_alignment),
    FIELD(IMAGE_BASE_ADDRESS_ALIGNMENT, images.base_address_alignment),
    FIELD(MAX_READ_IMAGE_ARGS, images.max_read_args),
    FIELD(MAX_WRITE_IMAGE_ARGS, images.max_write_args),
    FIELD(MAX_READ_WRITE_IMAGE_ARGS, images.max_read_write_args),
    FIELD(MAX_SAMPLERS, images.max_samplers),
};

struct fixed_answer {
    cl_device_info param;
    size_t size;
    const void *value;
};

static const cl_name_version language_versions[] = {
    {CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
    {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
    {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
    {CL_MAKE_VERSION(2, 0, 0), "OpenCL C"},
    {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"},
    {CL_MAKE_VERSION(3, 1, 0), "OpenCL C"}, /* last, since only OpenCL 3.1 has it */
};

/* A dot product takes the instructions of the arithmetic that it stands for. */
static const cl_device_integer_dot_product_acceleration_properties_khr not_accelerated;

enum {
    ALL_FLOAT_ATOMICS = CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT | CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT |
                        CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT |
                        CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT,
};

#define VALUE(param, type, value)                                                                            \
    {                                                                                                        \
        param, sizeof(type), &(const type)                                                                   \
        {                                                                                                    \
            value                                                                                            \
        }                                                                                                    \
    }
#define ARRAY(param, array) {param, sizeof(array), array}
#define EMPTY(param) {param, 0, NULL}

static const struct fixed_answer fixed_answers[] = {
    ARRAY(CL_DEVICE_PROFILE, JET_PROFILE),
    ARRAY(CL_DRIVER_VERSION, JET_VERSION),
    /* The default language. Later versions are only listed. */
    ARRAY(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 JetCL"),
    /* The format has no way to say that nothing was submitted to Khronos. */
    ARRAY(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"),
    VALUE(CL_DEVICE_AVAILABLE, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_LINKER_AVAILABLE, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_ENDIAN_LITTLE, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_ADDRESS_BITS, cl_uint, 64),
    VALUE(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    VALUE(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, sizeof(cl_long16)),
    VALUE(CL_DEVICE_ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    VALUE(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type, CL_READ_WRITE_CACHE),
    VALUE(CL_DEVICE_PROFILING_TIMER_RESOLUTION, size_t, 1),
    VALUE(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, cl_command_queue_properties, JET_QUEUE_PROPERTIES),
    VALUE(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, cl_device_command_buffer_capabilities_khr,
          CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
              CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR |
              CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR),
    VALUE(CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR, cl_command_queue_properties,
          JET_QUEUE_PROPERTIES),
    VALUE(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, cl_command_queue_properties, 0),
    VALUE(CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR, cl_mutable_dispatch_fields_khr, JET_UPDATABLE_FIELDS),
    VALUE(CL_DEVICE_SEMAPHORE_TYPES_KHR, cl_semaphore_type_khr, CL_SEMAPHORE_TYPE_BINARY_KHR),
    VALUE(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
    VALUE(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    VALUE(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    VALUE(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_PIPE_SUPPORT, cl_bool, CL_TRUE),
    VALUE(CL_DEVICE_PIPE_MAX_PACKET_SIZE, cl_uint, JET_MAX_PACKET_SIZE),
    VALUE(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, cl_device_device_enqueue_capabilities,
          CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT),
    VALUE(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, cl_command_queue_properties, JET_QUEUE_PROPERTIES),
    VALUE(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, JET_DEVICE_QUEUE_SIZE),
    VALUE(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, JET_DEVICE_QUEUE_SIZE),
    /* These four are not enforced. */
    VALUE(CL_DEVICE_MAX_ON_DEVICE_QUEUES, cl_uint, 16),
    VALUE(CL_DEVICE_MAX_ON_DEVICE_EVENTS, cl_uint, 1 << 20),
    VALUE(CL_DEVICE_MAX_PIPE_ARGS, cl_uint, 64),
    VALUE(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 1024),
    VALUE(CL_DEVICE_LUID_VALID, cl_bool, CL_FALSE),
    ARRAY(CL_DEVICE_LUID, (const cl_uchar[CL_LUID_SIZE]){0}),
    VALUE(CL_DEVICE_NODE_MASK, cl_uint, 0),
    VALUE(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, cl_bitfield,
          CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
              CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR),
    {CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR, sizeof not_accelerated,
     &not_accelerated},
    {CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR, sizeof not_accelerated,
     &not_accelerated},
    VALUE(CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, cl_bitfield,
          CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR | CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR |
              CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR),
    VALUE(CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, ALL_FLOAT_ATOMICS),
    VALUE(CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, ALL_FLOAT_ATOMICS),
    VALUE(CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, ALL_FLOAT_ATOMICS),

    /* Absent features. */
    ARRAY(CL_DEVICE_BUILT_IN_KERNELS, ""),
    EMPTY(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION),
    VALUE(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_TRUE),
};

#define ANSWER(param, member)                                                                                \
    JET_INFO_LIST(CL_DEVICE_##param, struct jet_device_support, member.data, member.size)

static cl_int reply_support(const struct jet_info_reply *reply, cl_device_id device, cl_device_info param)
{
    static const struct jet_info_field fields[] = {
        JET_INFO_STRING(CL_DEVICE_EXTENSIONS, struct jet_device_support, extension_names),
        JET_INFO_STRING(CL_DEVICE_IL_VERSION, struct jet_device_support, spirv_version_names),
        ANSWER(EXTENSIONS_WITH_VERSION, extensions),
        ANSWER(OPENCL_C_FEATURES, language_features),
        ANSWER(ILS_WITH_VERSION, spirv_versions),
        ANSWER(SPIRV_EXTENDED_INSTRUCTION_SETS, spirv_instruction_sets),
        ANSWER(SPIRV_EXTENSIONS, spirv_extensions),
        ANSWER(SPIRV_CAPABILITIES, spirv_capabilities),
    };
    return jet_info_lookup(reply, param, device->ops->support(), fields, JET_COUNT(fields));
}

static cl_int reply_partition_schemes(const struct jet_info_reply *reply, cl_device_id device)
{
    static const cl_device_partition_property schemes[] = {
        CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN};
    if (device->info.compute_units == 1)
        return JET_REPLY(reply, cl_device_partition_property, 0);
    size_t count = device->ops->affinity_domains(device) ? 3 : 2;
    return jet_reply_bytes(reply, schemes, count * sizeof schemes[0]);
}

/* A UUID of version 8, which is free-form, from the hash of a name. */
static cl_int reply_uuid(const struct jet_info_reply *reply, const char *name)
{
    struct jet_digest digest = jet_digest_of(name, strlen(name));
    cl_uchar uuid[CL_UUID_SIZE];
    memcpy(uuid, digest.words, sizeof uuid);
    uuid[6] = (uuid[6] & 0x0f) | 0x80;
    uuid[8] = (uuid[8] & 0x3f) | 0x80;
    return jet_reply_bytes(reply, uuid, sizeof uuid);
}

cl_int jet_api_get_device_info(cl_device_id device, cl_device_info param, size_t size, void *value,
                               size_t *size_ret)
{
    if (!jet_object_is(device, JET_DEVICE))
        return CL_INVALID_DEVICE;

    struct jet_info_reply reply = {NULL, size, value, size_ret};
    switch (param) {
    case CL_DEVICE_PLATFORM:
        return JET_REPLY(&reply, cl_platform_id, jet_platform());
    case CL_DEVICE_VERSION:
        return jet_reply_string(&reply, jet_opencl_version_text(device));
    case CL_DEVICE_NUMERIC_VERSION:
        return JET_REPLY(&reply, cl_version, jet_opencl_version(device));
    case CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT: /* what -cl-std=CLC++ means */
        return JET_REPLY(&reply, cl_version, CL_MAKE_VERSION(1, 0, 0));
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return jet_reply_bytes(&reply, language_versions,
                               sizeof language_versions -
                                   (jet_has_opencl_3_1(device) ? 0 : sizeof language_versions[0]));
    case CL_DEVICE_EXTENSIONS:
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
    case CL_DEVICE_OPENCL_C_FEATURES:
    case CL_DEVICE_IL_VERSION:
    case CL_DEVICE_ILS_WITH_VERSION:
        return reply_support(&reply, device, param);
    case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS:
    case CL_DEVICE_SPIRV_EXTENSIONS:
    case CL_DEVICE_SPIRV_CAPABILITIES:
        return device->ops->support()->newest_spirv ? reply_support(&reply, device, param)
                                                    : jet_reply_unknown(&reply, param);
    case CL_DEVICE_UUID:
        return reply_uuid(&reply, device->info.name);
    case CL_DRIVER_UUID:
        return reply_uuid(&reply, "JetCL " JET_VERSION);
    case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:
        return JET_REPLY(&reply, cl_device_unified_shared_memory_capabilities_intel,
                         CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL |
                             CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
                             CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
                             CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return JET_REPLY(&reply, cl_uint, device->info.read_clock_frequency());
    case CL_DEVICE_REFERENCE_COUNT:
        return JET_REPLY(&reply, cl_uint, jet_reference_count(device));
    case CL_DEVICE_PARENT_DEVICE:
        return JET_REPLY(&reply, cl_device_id, device->parent);
    case CL_DEVICE_PARTITION_TYPE:
        return jet_reply_bytes(&reply, device->partition_type, device->partition_type_size);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
        return JET_REPLY(&reply, cl_uint, device->info.compute_units > 1 ? device->info.compute_units : 0);
    case CL_DEVICE_PARTITION_PROPERTIES:
        return reply_partition_schemes(&reply, device);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: {
        cl_device_affinity_domain domains = device->ops->affinity_domains(device);
        return JET_REPLY(&reply, cl_device_affinity_domain,
                         domains ? domains | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE : 0);
    }
    default:
        for (size_t i = 0; i < JET_COUNT(fixed_answers); i++)
            if (fixed_answers[i].param == param)
                return jet_reply_bytes(&reply, fixed_answers[i].value, fixed_answers[i].size);
        return jet_info_lookup(&reply, param, &device->info, device_fields, JET_COUNT(device_fields));
    }
}
