/* A kernel with three common mistakes, for `jetcl check` to find. See docs/guide/debugging.md. */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 100,
    GROUP_SIZE = 64,
    RANGE = 128,
};

static const char *source = "kernel void differences(global const float *in, global float *out, int n)\n"
                            "{\n"
                            "    local float tile[65];\n"
                            "    int i = get_global_id(0), l = get_local_id(0);\n"
                            "    if (i >= n)\n"
                            "        return;\n"
                            "    tile[l + 1] = in[i];\n"
                            "    if (l == 0)\n"
                            "        tile[0] = in[i - 1];\n"
                            "    float step = tile[l + 1] - tile[l];\n"
                            "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                            "    out[i] = step;\n"
                            "}\n";

static void require(cl_int code, const char *step)
{
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "cannot %s: error %d\n", step, code);
    exit(2);
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int code;
    require(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    require(code, "create a context");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &code);
    require(code, "create a queue");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(clBuildProgram(program, 0, NULL, "", NULL, NULL), "build the program");
    cl_kernel kernel = clCreateKernel(program, "differences", NULL);

    /* Unchecked, the kernel reads the element before these. */
    static float padded[1 + COUNT];
    cl_mem buffers[] = {clCreateBuffer(context, CL_MEM_USE_HOST_PTR, COUNT * sizeof(float), padded + 1, NULL),
                        clCreateBuffer(context, CL_MEM_WRITE_ONLY, COUNT * sizeof(float), NULL, NULL)};
    for (cl_uint i = 0; i < 2; i++)
        require(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "set a buffer");
    require(clSetKernelArg(kernel, 2, sizeof(int), &(int){COUNT}), "set the count");

    cl_event event;
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){RANGE}, &(size_t){GROUP_SIZE}, 0, NULL,
                                   &event),
            "launch the kernel");
    clWaitForEvents(1, &event);
    require(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof code, &code, NULL),
            "get the status");
    printf("the kernel ended with status %d\n", code);
    return 0;
}
