/* What the ICD loader sees: three exported functions, and the dispatch table that every object points to. */
#include "api/api.h"
#include "core/platform.h"
#include "devices/cpu/cpu_device.h"
#include "logged.h"
#include "support/lock.h"
#include "support/settings.h"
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
/* No loader calls through these two slots. A tag in them tells a new one to find functions by their names. */
#define IS_TAGGED(name) (SLOT(name) == SLOT(clGetPlatformIDs) || SLOT(name) == SLOT(clUnloadCompiler))
#define FILL(name, function)                                                                                 \
    [SLOT(name)] = IS_TAGGED(name) ? (entry_point)CL_ICD2_TAG_KHR : (entry_point)(function),
#define DISPATCH(name, function) FILL(name, jet_api_##function)
#define DISPATCH_LOGGED(name, function) FILL(name, logged_##name)
#define EXTENSION_FUNCTIONS(X) JET_EXTENSION_FUNCTIONS(X) JET_OWN_FUNCTIONS(X) JET_COMMAND_BUFFER_FUNCTIONS(X)

JET_ENTRY_POINTS(JET_DEFINE_LOGGED)
EXTENSION_FUNCTIONS(JET_DEFINE_LOGGED)

/* The last slot is for OpenCL 3.1's clGetKernelSuggestedLocalWorkSize, which older headers lack. */
// clang-format off
#define TABLE(X, last) {                                                                                     \
    JET_ENTRY_POINTS(X)                                                                                      \
    [SLOT(clGetDeviceIDsFromD3D10KHR)] = (entry_point)unsupported,                                           \
    [SLOT(clCreateFromD3D10BufferKHR) ... SLOT(clCreateFromD3D10Texture3DKHR)] =                             \
        (entry_point)unsupported_creation,                                                                   \
    [SLOT(clEnqueueAcquireD3D10ObjectsKHR) ... SLOT(clEnqueueReleaseD3D10ObjectsKHR)] =                      \
        (entry_point)unsupported,                                                                            \
    [SLOT(clGetDeviceIDsFromD3D11KHR)] = (entry_point)unsupported,                                           \
    [SLOT(clCreateFromD3D11BufferKHR) ... SLOT(clCreateFromDX9MediaSurfaceKHR)] =                            \
        (entry_point)unsupported_creation,                                                                   \
    [SLOT(clEnqueueAcquireD3D11ObjectsKHR) ... SLOT(clEnqueueReleaseDX9MediaSurfacesKHR)] =                  \
        (entry_point)unsupported,                                                                            \
    [SLOT(clSetContextDestructorCallback) + 1] = (entry_point)(last)}
// clang-format on

static const entry_point plain_table[] = TABLE(DISPATCH, jet_api_get_kernel_suggested_local_work_size);
static const entry_point logged_table[] = TABLE(DISPATCH_LOGGED, logged_clGetKernelSuggestedLocalWorkSize);

static const entry_point *dispatch_table(void)
{
    return jet_is_logging ? logged_table : plain_table;
}

#ifdef __x86_64__
/*
 * The C library allocates a loaded library's thread-local variables when a thread first uses one, and ends
 * the process if it cannot. One reference of this kind has them put in each thread's own block, if there is
 * room.
 */
__attribute__((used, retain)) static void ask_for_static_thread_storage(void)
{
    static _Thread_local char anchor __asm__("jet_thread_anchor") __attribute__((used));
    __asm__("leaq jet_thread_anchor@TLSDESC(%%rip), %%rax; call *jet_thread_anchor@TLSCALL(%%rax)" ::: "rax");
}
#endif

static cl_platform_id _Atomic opened_platform;

/* A failure is not remembered, as memory may be short for a moment. */
static void open_platform(void)
{
    static struct jet_long_lock lock;
    jet_long_lock(&lock);
    if (!opened_platform) {
        jet_is_logging = jet_setting(JET_SETTING_LOG) != NULL;
        cl_platform_id platform = jet_platform_open((const void *)dispatch_table(), jet_cpu_device_create);
        if (platform)
            jet_tools_start();
        opened_platform = platform;
    }
    jet_long_unlock(&lock);
}

cl_int jet_api_get_platform_ids(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms ? capacity == 0 : !count)
        return CL_INVALID_VALUE;
    if (!opened_platform)
        open_platform();
    if (!opened_platform)
        return CL_OUT_OF_HOST_MEMORY;
    if (platforms)
        platforms[0] = opened_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

#define TAGGED_FUNCTIONS(X) X(clGetPlatformIDs, get_platform_ids) X(clUnloadCompiler, unload_compiler)
#define NAME_AND_SLOT(name, function) {#name, SLOT(name)},
#define NAME_AND_FUNCTION(name, function)                                                                    \
    {#name, (entry_point)jet_api_##function, (entry_point)logged_##name},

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
        entry_point logged;
    } extension_functions[] = {EXTENSION_FUNCTIONS(NAME_AND_FUNCTION) TAGGED_FUNCTIONS(NAME_AND_FUNCTION)};

    for (size_t i = 0; name && i < JET_COUNT(extension_functions); i++)
        if (strcmp(extension_functions[i].name, name) == 0)
            return (void *)(jet_is_logging ? extension_functions[i].logged : extension_functions[i].function);
    for (size_t i = 0; name && i < JET_COUNT(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return (void *)dispatch_table()[functions[i].slot];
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
