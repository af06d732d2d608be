#include "core/platform.h"
#include "api/api.h"
#include "api/versions.h"
#include "core/device.h"

cl_int jet_api_get_platform_info(cl_platform_id platform, cl_platform_info param, size_t size, void *value,
                                 size_t *size_ret)
{
    if (platform && !jet_object_is(platform, JET_PLATFORM))
        return CL_INVALID_PLATFORM;

    struct jet_info_reply reply = {NULL, size, value, size_ret};
    switch (param) {
    case CL_PLATFORM_PROFILE:
        return jet_reply_string(&reply, JET_PROFILE);
    case CL_PLATFORM_VERSION:
        return jet_reply_string(&reply, jet_opencl_version_text(jet_platform()->device));
    case CL_PLATFORM_NUMERIC_VERSION:
        return JET_REPLY(&reply, cl_version, jet_opencl_version(jet_platform()->device));
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
        return jet_reply_string(&reply, "JetCL");
    /* Those that all of its devices have. */
    case CL_PLATFORM_EXTENSIONS:
        return jet_api_get_device_info(jet_platform()->device, CL_DEVICE_EXTENSIONS, size, value, size_ret);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return jet_api_get_device_info(jet_platform()->device, CL_DEVICE_EXTENSIONS_WITH_VERSION, size, value,
                                       size_ret);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return JET_REPLY(&reply, cl_ulong, 1);
    case CL_PLATFORM_SEMAPHORE_TYPES_KHR:
        return JET_REPLY(&reply, cl_semaphore_type_khr, CL_SEMAPHORE_TYPE_BINARY_KHR);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return jet_reply_string(&reply, "JETCL");
    default:
        return jet_reply_unknown(&reply, param);
    }
}

/* A loader calls this before it makes any object, and each later one copies the data from its owner. */
cl_int jet_api_set_platform_dispatch_data(cl_platform_id platform, void *data)
{
    if (!jet_object_is(platform, JET_PLATFORM))
        return CL_INVALID_PLATFORM;
    platform->base.dispatch_data = platform->device->base.dispatch_data = data;
    return CL_SUCCESS;
}

cl_int jet_api_get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                              cl_device_id *devices, cl_uint *count)
{
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    if (platform && !jet_object_is(platform, JET_PLATFORM))
        return CL_INVALID_PLATFORM;
    /* Some programs widen CL_DEVICE_TYPE_ALL from a signed int. */
    if (type == 0 || ((type & ~known) && (cl_uint)type != CL_DEVICE_TYPE_ALL))
        return CL_INVALID_DEVICE_TYPE;
    if (devices ? capacity == 0 : !count)
        return CL_INVALID_VALUE;

    cl_device_id device = jet_platform()->device;
    bool matches = type & (CL_DEVICE_TYPE_DEFAULT | device->info.type);
    if (count)
        *count = matches;
    if (!matches)
        return jet_refuse(NULL, CL_DEVICE_NOT_FOUND,
                          "the device has another type; JETCL_DEVICE can change that");
    if (devices)
        devices[0] = device;
    return CL_SUCCESS;
}

cl_int jet_api_unload_compiler(void)
{
    jet_platform()->device->ops->unload_compiler();
    return CL_SUCCESS;
}

cl_int jet_api_unload_platform_compiler(cl_platform_id platform)
{
    return jet_object_is(platform, JET_PLATFORM) ? jet_api_unload_compiler() : CL_INVALID_PLATFORM;
}
