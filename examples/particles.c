/* Moves particles that are stored in two ways, for `jetcl profile` and `jetcl explain`: see
 * docs/guide/slow-kernels.md. */
#include <CL/cl.h>
#include <err.h>
#include <stdlib.h>

enum {
    COUNT = 1 << 18,
    STRUCT_FLOATS = 8,
    STEPS = 200,
};

#define CHECK(call) check(call, #call)

static void check(cl_int code, const char *call)
{
    if (code != CL_SUCCESS)
        errx(EXIT_FAILURE, "OpenCL error %d from %s", code, call);
}

static cl_mem make_ones(cl_context context, cl_command_queue queue, size_t count)
{
    cl_int code;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof(float), NULL, &code);
    check(code, "clCreateBuffer");
    CHECK(clEnqueueFillBuffer(queue, buffer, &(float){1}, sizeof(float), 0, count * sizeof(float), 0, NULL,
                              NULL));
    return buffer;
}

static void run(cl_command_queue queue, cl_program program, const char *name, const cl_mem *buffers,
                cl_uint count)
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    check(code, "clCreateKernel");
    for (cl_uint i = 0; i < count; i++)
        CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), (const void *)&buffers[i]));
    CHECK(clSetKernelArg(kernel, count, sizeof(float), &(float){2}));
    for (int step = 0; step < STEPS; step++)
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL));

    float x;
    CHECK(clEnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, sizeof x, &x, 0, NULL, NULL));
    if (x != 1 + 2 * STEPS)
        errx(EXIT_FAILURE, "%s left the first particle at %g", name, x);
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int code;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check(code, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &code);
    check(code, "clCreateCommandQueueWithProperties");
    const char *source = "#include \"" SOURCE_FOLDER "/particles.cl\"";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    check(code, "clCreateProgramWithSource");
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));

    cl_mem structs = make_ones(context, queue, (size_t)COUNT * STRUCT_FLOATS);
    cl_mem arrays[] = {make_ones(context, queue, COUNT), make_ones(context, queue, COUNT)};
    run(queue, program, "move_structs", &structs, 1);
    run(queue, program, "move_arrays", arrays, 2);
    return EXIT_SUCCESS;
}
