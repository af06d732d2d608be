/* clGetKernelSubGroupInfo. A kernel's sub-groups have one size, whatever the launch. */
#include "api/api.h"
#include "api/info.h"
#include "api/kernel.h"

#include <string.h>

enum {
    MAX_DIMENSIONS = 3
};

static size_t count_sub_groups(const struct jet_device_kernel *built, size_t work_items)
{
    return work_items / built->sub_group_size + (work_items % built->sub_group_size != 0);
}

static cl_int reply_for_local_size(const struct jet_info_reply *reply, const struct jet_device_kernel *built,
                                   cl_kernel_sub_group_info param, size_t input_size, const void *input)
{
    size_t local_size[MAX_DIMENSIONS] = {1, 1, 1};
    if (!input || input_size == 0 || input_size > sizeof local_size || input_size % sizeof(size_t) != 0)
        return jet_refuse(reply->context, CL_INVALID_VALUE,
                          "the input must be a local size of 1 to 3 size_t");
    memcpy(local_size, input, input_size);
    if (param == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE)
        return JET_REPLY(reply, size_t, built->sub_group_size);

    size_t work_items = 1;
    for (size_t d = 0; d < MAX_DIMENSIONS; d++) {
        if (__builtin_mul_overflow(work_items, local_size[d], &work_items))
            return jet_refuse(reply->context, CL_INVALID_VALUE, "the local size is too large to count");
    }
    return JET_REPLY(reply, size_t, count_sub_groups(built, work_items));
}

static cl_int reply_local_size(const struct jet_info_reply *reply, const struct jet_device_kernel *built,
                               size_t input_size, const void *input)
{
    size_t count;
    if (!input || input_size != sizeof count)
        return jet_refuse(reply->context, CL_INVALID_VALUE, "the input must be one size_t");
    memcpy(&count, input, sizeof count);

    size_t work_items =
        count <= built->max_group_size / built->sub_group_size ? count * built->sub_group_size : 0;
    const uint32_t *required = built->info->required_group_size;
    bool allowed = !required[0] || (required[0] == work_items && required[1] == 1 && required[2] == 1);
    size_t possible = work_items > 0 && allowed;

    /* The room for the answer tells its dimensions. */
    size_t dimensions =
        reply->capacity ? jet_min(reply->capacity / sizeof(size_t), MAX_DIMENSIONS) : MAX_DIMENSIONS;
    return jet_reply_bytes(reply, (size_t[]){possible * work_items, possible, possible},
                           jet_max(dimensions, 1) * sizeof(size_t));
}

cl_int jet_api_get_kernel_sub_group_info(cl_kernel kernel, cl_device_id device,
                                         cl_kernel_sub_group_info param, size_t input_size, const void *input,
                                         size_t size, void *value, size_t *size_ret)
{
    const struct jet_device_kernel *built;
    cl_int error = jet_find_built_kernel(kernel, device, &built);
    if (error != CL_SUCCESS)
        return error;

    struct jet_info_reply reply = {kernel->context, size, value, size_ret};
    switch (param) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return reply_for_local_size(&reply, built, param, input_size, input);
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        return reply_local_size(&reply, built, input_size, input);
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return JET_REPLY(&reply, size_t, count_sub_groups(built, built->max_group_size));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
        return JET_REPLY(&reply, size_t, 0);
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
        return JET_REPLY(&reply, size_t, built->info->required_sub_group_size);
    default:
        return jet_reply_unknown(&reply, param);
    }
}
