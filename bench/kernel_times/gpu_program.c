/* The test's subject. It asks for a GPU and for no profiling, and launches "first" three times and "second"
 * twice. It prints the times of "first" as the platform gives them, and leaves without waiting for "second".
 */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cl_int error)
{
    if (!error)
        return;
    fprintf(stderr, "OpenCL error %d\n", error);
    exit(EXIT_FAILURE);
}

static cl_ulong time_of(cl_event event, cl_profiling_info moment)
{
    cl_ulong time = 0;
    check(clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL));
    return time;
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_context context = clCreateContextFromType(properties, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
    cl_command_queue old_queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_command_queue new_queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    const char *source = "kernel void first(void) {} kernel void second(void) {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel first = clCreateKernel(program, "first", NULL),
              second = clCreateKernel(program, "second", NULL);

    size_t size = 64;
    for (int i = 0; i < 3; i++) {
        cl_event event;
        check(clEnqueueNDRangeKernel(old_queue, first, 1, NULL, &size, NULL, 0, NULL, &event));
        check(clWaitForEvents(1, &event));
        cl_ulong time = time_of(event, CL_PROFILING_COMMAND_END) - time_of(event, CL_PROFILING_COMMAND_START);
        printf("%llu\n", (unsigned long long)time);
        check(clReleaseEvent(event));
    }
    check(clEnqueueNDRangeKernel(new_queue, second, 1, NULL, &size, NULL, 0, NULL, NULL));
    check(clEnqueueTask(new_queue, second, 0, NULL, NULL));
}
