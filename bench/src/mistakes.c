// Everyday mistakes, in OpenCL 1.2 so that any checker can run them. Without an argument, it lists them.
#include <CL/cl.h>
#include <err.h>
#include <stdio.h>
#include <string.h>

enum {
    ITEMS = 64,
    SIZE = ITEMS * sizeof(int)
};

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem a;
static int zeros[ITEMS];

static cl_mem make_buffer(cl_mem_flags flags)
{
    return clCreateBuffer(context, flags, SIZE, flags & CL_MEM_COPY_HOST_PTR ? zeros : NULL, NULL);
}

static void launch(const char *body)
{
    const char *parts[] = {
        "kernel void k(global int *a, global int *b, global int *fresh, global int *output) {\n"
        "local int tile[32]; int i = get_global_id(0), l = get_local_id(0);\n",
        body, "\n}"};
    cl_program program = clCreateProgramWithSource(context, 3, parts, NULL, NULL);
    if (clBuildProgram(program, 0, NULL, "-w", NULL, NULL) != CL_SUCCESS)
        errx(2, "the kernel does not build");
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffers[] = {a, make_buffer(CL_MEM_COPY_HOST_PTR), make_buffer(0), make_buffer(CL_MEM_WRITE_ONLY)};
    for (cl_uint i = 0; i < 4; i++)
        clSetKernelArg(kernel, i, sizeof(cl_mem), (void *)&buffers[i]);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){ITEMS / 2}, 0, NULL, NULL);
    clFinish(queue);
}

static void write_on_another_queue(void)
{
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    clEnqueueWriteBuffer(other, a, CL_FALSE, 0, SIZE, zeros, 0, NULL, NULL);
    clFlush(other);
}

static void leave_mapped(void)
{
    clEnqueueMapBuffer(queue, a, CL_TRUE, CL_MAP_WRITE, 0, SIZE, 0, NULL, NULL, NULL);
}

static void release_twice(void)
{
    cl_mem buffer = make_buffer(0);
    clReleaseMemObject(buffer);
    clReleaseMemObject(buffer);
}

static const struct {
    const char *name;
    const char *body;
    void (*before)(void);
} mistakes[] = {
    {"No mistake", "b[i] = a[i] + 1;", NULL},
    {"Read out of bounds", "b[i] = a[i + 1];", NULL},
    {"Barrier that only some reach", "if (l < 8) barrier(CLK_GLOBAL_MEM_FENCE); b[i] = 1;", NULL},
    {"Race on local memory", "tile[l] = i; b[i] = tile[31 - l];", NULL},
    {"Histogram without atomics", "b[a[i]] += 1;", NULL},
    {"Stencil in place", "a[i] = a[(i + 1) % 64] + i;", NULL},
    {"Two groups write one element", "if (l == 0) b[0] = i + 1;", NULL},
    {"Uninitialized buffer", "fresh[i] += a[i];", NULL},
    {"Uninitialized local array", "if (l) tile[l] = i; barrier(CLK_LOCAL_MEM_FENCE); b[i] = tile[l] + 1;",
     NULL},
    {"Uninitialized private sum", "int sum; for (int k = 0; k <= l; k++) sum += a[k]; b[i] = sum;", NULL},
    {"Read of a write-only buffer", "output[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); b[i] = output[i ^ 1];",
     NULL},
    {"Misaligned vector", "if (i == 0) *(global int4 *)(b + 1) = a[0];", NULL},
    {"Async copy by one work-item",
     "event_t e = 0; if (l == 0) e = async_work_group_copy(tile, a, 32, 0); wait_group_events(1, &e);", NULL},
    {"Unordered commands on two queues", "b[i] = a[i];", write_on_another_queue},
    {"Kernel reads what is mapped for writing", "b[i] = a[i];", leave_mapped},
    {"Buffer released twice", "b[i] = a[i];", release_twice},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        if (argc < 2)
            puts(mistakes[i].name);
        if (argc < 2 || strcmp(argv[1], mistakes[i].name) != 0)
            continue;
        cl_platform_id platform;
        if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
            errx(2, "there is no device");
        context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
        queue = clCreateCommandQueue(context, device, 0, NULL);
        a = make_buffer(CL_MEM_COPY_HOST_PTR);
        if (mistakes[i].before)
            mistakes[i].before();
        launch(mistakes[i].body);
    }
    return 0;
}
