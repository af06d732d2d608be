/*
 * debuggee OPTIONS FILE...: builds the files' text, linking them if there are several, runs the kernel `k` on
 * 8 x 2 work-items in groups of 4 x 1, releases it, and prints its output.
 */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ITEMS = 16,
    MAX_FILES = 4,
};

#ifdef WITH_OWN_JIT
/* As a program has that contains another just-in-time compiler. */
#define EXPORT_AS(name) __asm__(name) __attribute__((visibility("default")))
struct {
    cl_uint version;
    cl_uint action;
    void *changed;
    void *first;
} own_descriptor EXPORT_AS("__jit_debug_descriptor") = {.version = 1};
void wake_debugger(void) EXPORT_AS("__jit_debug_register_code");

void wake_debugger(void)
{
    abort();
}
#endif

static void check(cl_int error)
{
    if (error) {
        fprintf(stderr, "OpenCL error %d\n", error);
        exit(1);
    }
}

static void CL_CALLBACK print_message(const char *message, const void *detail, size_t size, void *user)
{
    (void)detail, (void)size, (void)user;
    printf("%s\n", message);
}

static cl_program read_program(cl_context context, const char *path)
{
    static char text[1 << 16];
    FILE *file = fopen(path, "r");
    check(!file);
    size_t size = fread(text, 1, sizeof text, file);
    fclose(file);
    return clCreateProgramWithSource(context, 1, &(const char *){text}, &size, NULL);
}

static cl_program build(cl_context context, const char *options, char **paths, int count)
{
    cl_program units[MAX_FILES];
    for (int i = 0; i < count; i++)
        units[i] = read_program(context, paths[i]);
    if (count == 1) {
        check(clBuildProgram(units[0], 0, NULL, options, NULL, NULL));
        return units[0];
    }
    for (int i = 0; i < count; i++)
        check(clCompileProgram(units[i], 0, NULL, options, 0, NULL, NULL, NULL, NULL));
    return clLinkProgram(context, 0, NULL, "", (cl_uint)count, units, NULL, NULL, NULL);
}

int main(int count, char **arguments)
{
    check(count < 3 || count > 2 + MAX_FILES);
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, print_message, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    const cl_queue_properties as_default =
        CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    cl_command_queue on_device = clCreateCommandQueueWithProperties(
        context, device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, as_default, 0}, NULL);
    cl_program program = build(context, arguments[1], arguments + 2, count - 2);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);

    cl_int values[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        values[i] = 100 + i;
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    const struct {
        cl_int count;
        cl_float scale;
    } settings = {3, 0.5F};
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &in));
    check(clSetKernelArg(kernel, 2, 4 * sizeof(cl_int), NULL));
    check(clSetKernelArg(kernel, 3, sizeof settings, &settings));
    check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){8, 2}, (size_t[]){4, 1}, 0, NULL, NULL));
    check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    check(clReleaseKernel(kernel));
    check(clReleaseProgram(program));
    check(clReleaseCommandQueue(on_device));
    check(clReleaseCommandQueue(queue));
#ifdef WITH_OWN_JIT
    check(own_descriptor.first || own_descriptor.action);
#endif

    printf("output:");
    for (int i = 0; i < ITEMS; i++)
        printf(" %d", values[i]);
    printf("\n");
    return 0;
}
