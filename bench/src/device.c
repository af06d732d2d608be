#include "device.h"

#include "report.h"

#include <stdio.h>
#include <stdlib.h>

static void CL_CALLBACK print_message(const char *message, const void *detail, size_t detail_size,
                                      void *user_data)
{
    (void)detail, (void)detail_size, (void)user_data;
    fprintf(stderr, "%s\n", message);
}

Device device_open_without_queue(void)
{
    Device device = {0};
    cl_uint platform_count = 0;
    cl_int status = clGetPlatformIDs(1, &device.platform, &platform_count);
    if (status != CL_SUCCESS || platform_count != 1)
        fail("OCL_ICD_VENDORS must select one platform, found %u (status %d)", platform_count, status);
    REQUIRE_CL(clGetDeviceIDs(device.platform, CL_DEVICE_TYPE_CPU, 1, &device.id, NULL));
    device.context = clCreateContext(NULL, 1, &device.id, print_message, NULL, &status);
    require_cl(status, "clCreateContext");
    return device;
}

Device device_open(void)
{
    Device device = device_open_without_queue();
    cl_int status;
    device.queue = clCreateCommandQueueWithProperties(device.context, device.id, NULL, &status);
    require_cl(status, "clCreateCommandQueueWithProperties");
    return device;
}

void device_close(Device *device)
{
    if (device->queue)
        REQUIRE_CL(clReleaseCommandQueue(device->queue));
    REQUIRE_CL(clReleaseContext(device->context));
}

void device_describe(const Device *device)
{
    char platform[256], driver[256], name[256];
    cl_uint units;
    REQUIRE_CL(clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof platform, platform, NULL));
    REQUIRE_CL(clGetDeviceInfo(device->id, CL_DRIVER_VERSION, sizeof driver, driver, NULL));
    REQUIRE_CL(clGetDeviceInfo(device->id, CL_DEVICE_NAME, sizeof name, name, NULL));
    REQUIRE_CL(clGetDeviceInfo(device->id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    printf("%s %s on %s, %u compute units\n", platform, driver, name, units);
}

static void print_build_log(const Device *device, cl_program program)
{
    size_t bytes = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = allocate(bytes + 1);
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    fprintf(stderr, "%s\n", log);
    free(log);
}

static cl_program build(const Device *device, cl_program program, const char *options)
{
    cl_int status = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    if (status != CL_SUCCESS)
        print_build_log(device, program);
    require_cl(status, "clBuildProgram");
    return program;
}

cl_program device_build(const Device *device, const char *source, const char *options)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    require_cl(status, "clCreateProgramWithSource");
    return build(device, program, options);
}

cl_program device_build_spirv(const Device *device, const void *module, size_t bytes)
{
    cl_int status;
    cl_program program = clCreateProgramWithIL(device->context, module, bytes, &status);
    require_cl(status, "clCreateProgramWithIL");
    return build(device, program, NULL);
}

cl_kernel create_kernel(cl_program program, const char *name)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    require_cl(status, "clCreateKernel");
    return kernel;
}
