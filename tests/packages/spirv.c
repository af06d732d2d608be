/* Runs the assembled squares.spvasm, to show that a package's translator works. */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
#include <err.h>
#include <stdio.h>

enum {
    COUNT = 1000,
};

static void check(cl_int code)
{
    if (code != CL_SUCCESS)
        errx(1, "OpenCL error %d", code);
}

static void CL_CALLBACK print_reason(const char *reason, const void *detail, size_t size, void *data)
{
    (void)detail, (void)size, (void)data;
    warnx("%s", reason);
}

static cl_program build(cl_context context, cl_device_id device, const char *path)
{
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    if (!file)
        err(1, "%s", path);
    size_t size = fread(text, 1, sizeof text, file);
    fclose(file);

    cl_int code;
    cl_program program = clCreateProgramWithIL(context, text, size, &code);
    check(code);
    if (clBuildProgram(program, 0, NULL, "", NULL, NULL) != CL_SUCCESS) {
        check(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL));
        errx(1, "%s", text);
    }
    return program;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "usage: spirv MODULE");
    cl_platform_id platform;
    cl_device_id device;
    cl_int code;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, print_reason, NULL, &code);
    check(code);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &code);
    check(code);
    cl_kernel kernel = clCreateKernel(build(context, device, argv[1]), "square", &code);
    check(code);

    static cl_ulong squares[COUNT];
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof squares, NULL, &code);
    check(code);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer));
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL));
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof squares, squares, 0, NULL, NULL));
    for (cl_ulong i = 0; i < COUNT; i++)
        if (squares[i] != i * i)
            errx(1, "the square of %u is wrong", (unsigned)i);
    puts("a SPIR-V kernel gave the right results");
    return 0;
}
