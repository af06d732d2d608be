/* What the ICD loader sees: three exported functions, and the dispatch table that every object points to. */
#include "api/api.h"
#include "core/platform.h"
#include "devices/cpu/cpu_device.h"
#include "tools/tools.h"

#include <CL/cl_icd.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

typedef void (*entry_point)(void);

/* For the slots of Direct3D, which no loader on Linux calls. */
static cl_int unsupported(void)
{
    return CL_INVALID_OPERATION;
}

static cl_mem unsupported_creation(void)
{
    return NULL;
}

#define SLOT(name) (offsetof(cl_icd_dispatch, name) / sizeof(entry_point))
#define DISPATCH(name, function) [SLOT(name)] = (entry_point)jet_api_##function,

static const entry_point dispatch_table[] = {
    // clang-format off
    JET_ENTRY_POINTS(DISPATCH)
        // clang-format on
        [SLOT(clGetDeviceIDsFromD3D10KHR)] = (entry_point)unsupported,
    [SLOT(clCreateFromD3D10BufferKHR)... SLOT(clCreateFromD3D10Texture3DKHR)] =
        (entry_point)unsupported_creation,
    [SLOT(clEnqueueAcquireD3D10ObjectsKHR)... SLOT(clEnqueueReleaseD3D10ObjectsKHR)] =
        (entry_point)unsupported,
    [SLOT(clGetDeviceIDsFromD3D11KHR)] = (entry_point)unsupported,
    [SLOT(clCreateFromD3D11BufferKHR)... SLOT(clCreateFromDX9MediaSurfaceKHR)] =
        (entry_point)unsupported_creation,
    [SLOT(clEnqueueAcquireD3D11ObjectsKHR)... SLOT(clEnqueueReleaseDX9MediaSurfacesKHR)] =
        (entry_point)unsupported,
    /* OpenCL 3.1's clGetKernelSuggestedLocalWorkSize, which older headers lack. */
    [SLOT(clSetContextDestructorCallback) + 1] = (entry_point)jet_api_get_kernel_suggested_local_work_size,
};

static cl_platform_id opened_platform;

static void open_platform(void)
{
    opened_platform = jet_platform_open((const void *)dispatch_table, jet_cpu_device_create);
    jet_tools_start();
}

cl_int jet_api_get_platform_ids(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (platforms ? capacity == 0 : !count)
        return CL_INVALID_VALUE;
    pthread_once(&once, open_platform);
    if (!opened_platform)
        return CL_OUT_OF_HOST_MEMORY;
    if (platforms)
        platforms[0] = opened_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

#define NAME_AND_SLOT(name, function) {#name, SLOT(name)},
#define NAME_AND_FUNCTION(name, function) {#name, (entry_point)jet_api_##function},

/* This never answers with an exported symbol, which the loader's own of the same name would replace. */
void *jet_api_get_extension_function_address(const char *name)
{
    /* Without pointers, the table costs nothing when the library is loaded. */
    static const struct {
        char name[47];
        unsigned char slot;
    } functions[] = {JET_ENTRY_POINTS(NAME_AND_SLOT)};
    static const struct {
        const char *name;
        entry_point function;
    } extension_functions[] = {JET_EXTENSION_FUNCTIONS(NAME_AND_FUNCTION) JET_OWN_FUNCTIONS(NAME_AND_FUNCTION)
                                   JET_COMMAND_BUFFER_FUNCTIONS(NAME_AND_FUNCTION)};

    for (size_t i = 0; name && i < JET_COUNT(extension_functions); i++)
        if (strcmp(extension_functions[i].name, name) == 0)
            return (void *)extension_functions[i].function;
    for (size_t i = 0; name && i < JET_COUNT(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return (void *)dispatch_table[functions[i].slot];
    return NULL;
}

void *jet_api_get_extension_function_address_for_platform(cl_platform_id platform, const char *name)
{
    return jet_object_is(platform, JET_PLATFORM) ? jet_api_get_extension_function_address(name) : NULL;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

EXPORTED cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    return jet_api_get_platform_ids(capacity, platforms, count);
}

EXPORTED cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param, size_t size, void *value,
                                  size_t *size_ret)
{
    return jet_api_get_platform_info(platform, param, size, value, size_ret);
}

EXPORTED void *clGetExtensionFunctionAddress(const char *name)
{
    return jet_api_get_extension_function_address(name);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
