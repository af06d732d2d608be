/* Says what JetCL finds on this machine, runs a kernel, and names the cure for each problem. */
#include "cli/cli.h"
#include "jit/cache.h"
#include "jit/process.h"
#include "jit/translator.h"
#include "support/arith.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum verdict {
    FINE,
    WARNING,
    PROBLEM,
};

enum {
    MAX_PLATFORMS = 64,
    TRIAL_SIZE = 1000,
};

typedef cl_int (*platform_lister)(cl_uint capacity, cl_platform_id *platforms, cl_uint *count);

static bool has_problems;

/* `cure` is NULL if all is fine. */
__attribute__((format(printf, 4, 5))) static void tell(enum verdict verdict, const char *subject,
                                                       const char *cure, const char *format, ...)
{
    static const char *const words[] = {"ok", "warning", "PROBLEM"};
    printf("%-8s %-13s ", words[verdict], subject);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    if (cure)
        printf("%22s Cure: %s\n", "", cure);
    /* Another platform may crash when the loader opens it. */
    fflush(stdout);
    has_problems |= verdict == PROBLEM;
}

/* Every object starts with it, so the library can be called with no loader. */
static const cl_icd_dispatch *functions_of(cl_platform_id platform)
{
    return *(const cl_icd_dispatch **)platform;
}

/* The library that the loader has for JetCL, or NULL. */
static const char *registered_library(void *loader, cl_uint *count)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    platform_lister list = dlsym(loader, "clGetPlatformIDs");
    if (!list || list(MAX_PLATFORMS, platforms, count) != CL_SUCCESS)
        *count = 0;
    for (size_t i = 0; i < jet_min(*count, MAX_PLATFORMS); i++) {
        char name[sizeof "JetCL"] = "";
        Dl_info library;
        functions_of(platforms[i])
            ->clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strcmp(name, "JetCL") == 0 && dladdr(functions_of(platforms[i]), &library))
            return library.dli_fname;
    }
    return NULL;
}

static void examine_registration(void)
{
    void *loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
    if (!loader && jet_cli_own_loader())
        loader = dlopen(jet_cli_own_loader(), RTLD_LAZY);
    Dl_info file;
    if (!loader || !dladdr(dlsym(loader, "clGetPlatformIDs"), &file)) {
        tell(PROBLEM, "loader", "install an ICD loader, such as the package ocl-icd-libopencl1",
             "there is no libOpenCL.so.1");
        return;
    }
    tell(FINE, "loader", NULL, "%s", file.dli_fname);

    cl_uint count;
    const char *found = registered_library(loader, &count);
    const char *folder = jet_setting(JET_SETTING_VENDORS);
    char path[PATH_MAX], cure[PATH_MAX + 128];
    snprintf(cure, sizeof cure,
             folder ? "unset OCL_ICD_VENDORS, or name %s in an .icd file there"
                    : "as root, echo '%s' > /etc/OpenCL/vendors/jetcl.icd; or use jetcl run",
             jet_cli_library());
    /* The tarball is meant for jetcl run. */
    enum verdict if_absent = jet_cli_own_loader() ? WARNING : PROBLEM;
    if (!found)
        tell(if_absent, "registration", cure, "JetCL is not among the loader's %u platforms, from %s", count,
             folder ? folder : "/etc/OpenCL/vendors");
    else if (!realpath(found, path) || strcmp(path, jet_cli_library()) != 0)
        tell(WARNING, "registration", cure, "programs get another JetCL: %s", found);
    else
        tell(FINE, "registration", NULL, "JetCL is one of %u platforms", count);
}

static void examine_cpu(cl_platform_id platform, cl_device_id device)
{
    char name[256] = "";
    cl_uint floats = 0, workers = 0;
    const cl_icd_dispatch *cl = functions_of(platform);
    cl->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof floats, &floats, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof workers, &workers, NULL);
#ifdef __x86_64__
    const char *unit = floats == 16 ? "AVX-512" : floats == 8 ? "AVX2" : "SSE";
    const char *cure = floats < 8 ? "in a virtual machine, pass the host's CPU model through" : NULL;
#else
    const char *unit = "NEON";
    const char *cure = NULL;
#endif
    tell(cure ? WARNING : FINE, "CPU", cure, "%s, with %s: %u floats in a vector", name, unit, floats);

    long online = sysconf(_SC_NPROCESSORS_ONLN);
    if (workers < online)
        tell(WARNING, "workers",
             "if that is not meant, widen the process's affinity mask or its container's CPU quota",
             "%u, for %ld CPUs", workers, online);
    else
        tell(FINE, "workers", NULL, "%u", workers);
}

static void examine_settings(void)
{
    static const enum jet_setting slowing[] = {JET_SETTING_WIDTH, JET_SETTING_CPU, JET_SETTING_CHECK};
    for (size_t i = 0; i < JET_COUNT(slowing); i++)
        if (jet_setting(slowing[i]))
            tell(WARNING, "environment", "unset it for full speed", "%s is set",
                 jet_setting_name(slowing[i]));
}

static void examine_cache(void)
{
    char folder[JET_CACHE_FOLDER_SIZE];
    if (!jet_cache_find_folder(folder)) {
        tell(WARNING, "cache", "unset JETCL_CACHE, and set HOME or XDG_CACHE_HOME to an absolute path",
             "there is none, so every run compiles");
        return;
    }
    /* The folder is made when it is first needed. */
    char nearest[JET_CACHE_FOLDER_SIZE];
    memcpy(nearest, folder, sizeof nearest);
    while (access(nearest, F_OK) != 0 && errno == ENOENT && strrchr(nearest, '/') != nearest)
        *strrchr(nearest, '/') = '\0';
    if (access(nearest, W_OK | X_OK) != 0)
        tell(WARNING, "cache", "set XDG_CACHE_HOME to a folder that can be written", "%s: %s", folder,
             strerror(errno));
    else
        tell(FINE, "cache", NULL, "%s, with %zu entries", folder, jet_cache_trim(folder, SIZE_MAX).entries);
}

static void examine_translator(void)
{
    static const char cure[] = "put llvm-spirv-19 or later, which conda-forge has, in PATH";
    const struct jet_translator *translator = jet_translator();
    if (translator->support == JET_SPIRV_NONE)
        tell(WARNING, "SPIR-V", cure,
             "there is no translator, so the platform takes no SPIR-V and is OpenCL 3.0");
    else if (translator->support == JET_SPIRV_UP_TO_1_3)
        tell(WARNING, "SPIR-V", cure, "%s takes SPIR-V up to 1.3, so the platform is OpenCL 3.0",
             translator->path);
    else
        tell(FINE, "SPIR-V", NULL, "%s takes SPIR-V up to 1.6", translator->path);
}

static void examine_stacks(void)
{
    const char *obstacle = jet_cli_obstacle_to_sycl();
    if (obstacle)
        tell(WARNING, "SYCL", "unset it, and start the program with jetcl run", "%s", obstacle);
    else if (jet_translator()->support != JET_SPIRV_UP_TO_1_6)
        tell(WARNING, "SYCL", "see SPIR-V above", "DPC++ writes SPIR-V 1.4");
    else
        tell(FINE, "SYCL", NULL, "with jetcl run; without it, DPC++ may take Intel's runtime in silence");

    obstacle = jet_cli_obstacle_to_hip();
    if (obstacle)
        tell(WARNING, "HIP", "unset it, and start the program with jetcl run", "%s", obstacle);
    else if (jet_translator()->support == JET_SPIRV_NONE)
        tell(WARNING, "HIP", "see SPIR-V above", "chipStar writes SPIR-V");
    else
        tell(FINE, "HIP", NULL, "with jetcl run; without it, chipStar looks for a GPU");
}

static void CL_CALLBACK print_reason(const char *reason, const void *detail, size_t size, void *user_data)
{
    (void)detail, (void)size, (void)user_data;
    printf("%22s %s\n", "", reason);
}

/* The objects last until the command exits. */
static cl_int run_trial(cl_platform_id platform, cl_device_id device, float *results)
{
    /* Large angles and lgamma need SLEEF, which the library loads only then. */
    const char *source = "kernel void trial(global float *x) {"
                         "    size_t i = get_global_id(0);"
                         "    x[i] = sin(i * 0x1p40f) + lgamma(1 + i / 256.0f);"
                         "}";
    const cl_icd_dispatch *cl = functions_of(platform);
    cl_int error;
    cl_context context = cl->clCreateContext(NULL, 1, &device, print_reason, NULL, &error);
    cl_command_queue queue = error ? NULL : cl->clCreateCommandQueue(context, device, 0, &error);
    cl_mem buffer = error ? NULL
                          : cl->clCreateBuffer(context, CL_MEM_USE_HOST_PTR, TRIAL_SIZE * sizeof *results,
                                               results, &error);
    cl_program program = error ? NULL : cl->clCreateProgramWithSource(context, 1, &source, NULL, &error);
    if (error)
        return error;
    error = cl->clBuildProgram(program, 0, NULL, "", NULL, NULL);
    char log[4096] = "";
    cl->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    fputs(log, stdout);
    cl_kernel kernel = error ? NULL : cl->clCreateKernel(program, "trial", &error);
    if (!error)
        error = cl->clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer);
    if (!error)
        error =
            cl->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){TRIAL_SIZE}, NULL, 0, NULL, NULL);
    return error ? error : cl->clFinish(queue);
}

static bool sleef_is_missing(void)
{
    void *sleef = dlopen("libsleef.so.3", RTLD_LAZY);
    return !sleef || !dlsym(sleef, "Sleef_sinf_u10");
}

static void examine_kernel(cl_platform_id platform, cl_device_id device)
{
    static float results[TRIAL_SIZE];
    jet_cli_set(JET_SETTING_CACHE, "0");
    cl_int error = run_trial(platform, device, results);
    size_t wrong = 0;
    for (size_t i = 0; i < TRIAL_SIZE; i++)
        wrong += !(fabs(results[i] - sin((double)i * 0x1p40) - lgamma(1 + (double)i / 256)) < 1e-5);

    const char *cure = "see the reason above";
    if (!*jet_process_program())
        cure = "install JetCL again: its jetcl-compile is missing";
    else if (sleef_is_missing())
        cure = "install the package libsleef3";
    if (error)
        tell(PROBLEM, "kernel", cure, "compiling or running one gave the error %d", error);
    else if (wrong > 0)
        tell(PROBLEM, "kernel", "report this bug, and use JETCL_WIDTH=1 if that helps",
             "%zu results are wrong", wrong);
    else
        tell(FINE, "kernel", NULL, "one was compiled and run, with the right results");
}

static int doctor(int argc, char **argv)
{
    jet_cli_next_option(argc, argv, "h", NULL);
    if (optind < argc)
        jet_cli_usage_error("it takes no arguments");
    jet_process_find_program(jet_cli_library());

    void *library = dlopen(jet_cli_library(), RTLD_LAZY);
    platform_lister open_platform = library ? dlsym(library, "clIcdGetPlatformIDsKHR") : NULL;
    cl_platform_id platform;
    cl_device_id device;
    char version[64] = "";
    if (!open_platform || open_platform(1, &platform, NULL) != CL_SUCCESS) {
        tell(PROBLEM, "library", "install JetCL again", "%s",
             open_platform ? "it has no platform" : dlerror());
        return EXIT_FAILURE;
    }
    functions_of(platform)->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version, version, NULL);
    functions_of(platform)->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    tell(FINE, "library", NULL, "%s: %s", jet_cli_library(), version);

    examine_registration();
    examine_cpu(platform, device);
    examine_settings();
    examine_cache();
    examine_translator();
    examine_stacks();
    examine_kernel(platform, device);
    return has_problems ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct jet_cli_command jet_cli_doctor = {
    .name = "doctor",
    .arguments = "",
    .summary = "Examine the installation, run a kernel, and name the cure for each problem",
    .help = "The exit status is 1 if there is a problem, and 0 if there are only warnings.\n",
    .main = doctor,
};
