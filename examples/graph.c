/*
 * A recorded graph: two independent kernels, and a third that waits for both. It is recorded once and
 * replayed three times, each time with another factor.
 *
 *     scale(x) --+
 *                +--> add(x, y, sum)
 *     scale(y) --+
 */
#include <err.h>
#include <jetcl/command_buffer.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SIZE = 1024,
};

static const char *source = "kernel void scale(global int *out, int factor) {\n"
                            "    out[get_global_id(0)] = get_global_id(0) * factor;\n"
                            "}\n"
                            "kernel void add(global int *x, global int *y, global int *sum) {\n"
                            "    size_t i = get_global_id(0);\n"
                            "    sum[i] = x[i] + y[i];\n"
                            "}\n";

static cl_platform_id platform;

static void *find(const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!function)
        errx(EXIT_FAILURE, "the platform has no %s", name);
    return function;
}

#define FIND(name) ((name##_fn)find(#name))

static void check(cl_int code, const char *action)
{
    if (code != CL_SUCCESS)
        errx(EXIT_FAILURE, "cannot %s: OpenCL error %d", action, code);
}

/* Records the three launches, and returns the handle of the one that writes y. */
static cl_mutable_command_khr record(cl_command_buffer_khr graph, cl_program program, const cl_mem buffers[3])
{
    clCommandNDRangeKernelKHR_fn record_launch = FIND(clCommandNDRangeKernelKHR);
    const size_t size = SIZE;
    cl_int code;
    cl_kernel scale = clCreateKernel(program, "scale", &code);
    check(code, "create a kernel");
    cl_kernel add = clCreateKernel(program, "add", &code);
    check(code, "create a kernel");

    cl_sync_point_khr scaled[2];
    cl_mutable_command_khr handles[2];
    check(clSetKernelArg(scale, 1, sizeof(cl_int), &(cl_int){1}), "set an argument");
    for (int i = 0; i < 2; i++) {
        check(clSetKernelArg(scale, 0, sizeof(cl_mem), &buffers[i]), "set an argument");
        check(record_launch(graph, NULL, NULL, scale, 1, NULL, &size, NULL, 0, NULL, &scaled[i], &handles[i]),
              "record a launch");
    }
    for (cl_uint i = 0; i < 3; i++)
        check(clSetKernelArg(add, i, sizeof(cl_mem), &buffers[i]), "set an argument");
    check(record_launch(graph, NULL, NULL, add, 1, NULL, &size, NULL, 2, scaled, NULL, NULL),
          "record a launch");

    clReleaseKernel(scale);
    clReleaseKernel(add);
    return handles[1];
}

static void set_factor(cl_command_buffer_khr graph, cl_mutable_command_khr launch, cl_int factor)
{
    cl_mutable_dispatch_arg_khr argument = {.arg_index = 1, .arg_size = sizeof factor, .arg_value = &factor};
    cl_mutable_dispatch_config_khr config = {.command = launch, .num_args = 1, .arg_list = &argument};
    cl_command_buffer_update_type_khr type = CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR;
    const void *configs[] = {&config};
    check(FIND(clUpdateMutableCommandsKHR)(graph, 1, &type, configs), "update the graph");
}

int main(void)
{
    cl_device_id device;
    cl_int code;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check(code, "create a context");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    check(code, "create the program");
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "build the program");
    static cl_int sum[SIZE];
    cl_mem buffers[3];
    for (int i = 0; i < 3; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof sum, NULL, &code);
        check(code, "create a buffer");
    }

    /* With an in-order queue, each command would wait for the one before it. */
    const cl_queue_properties unordered[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, unordered, &code);
    check(code, "create a queue");
    const cl_command_buffer_properties_khr properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR,
                                                           CL_COMMAND_BUFFER_MUTABLE_KHR, 0};
    cl_command_buffer_khr graph = FIND(clCreateCommandBufferKHR)(1, &queue, properties, &code);
    check(code, "create the graph");
    cl_mutable_command_khr scale_y = record(graph, program, buffers);
    check(FIND(clFinalizeCommandBufferKHR)(graph), "finalize the graph");

    clEnqueueCommandBufferKHR_fn replay = FIND(clEnqueueCommandBufferKHR);
    for (cl_int factor = 10; factor <= 1000; factor *= 10) {
        set_factor(graph, scale_y, factor);
        cl_event done;
        check(replay(0, NULL, graph, 0, NULL, &done), "replay the graph");
        check(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, sizeof sum, sum, 1, &done, NULL),
              "read the sum");
        clReleaseEvent(done);
        for (cl_int i = 0; i < SIZE; i++)
            if (sum[i] != i + i * factor)
                errx(EXIT_FAILURE, "sum[%d] is %d", i, sum[i]);
        printf("with factor %4d, sum[7] is %d\n", factor, sum[7]);
    }

    FIND(clReleaseCommandBufferKHR)(graph);
    for (int i = 0; i < 3; i++)
        clReleaseMemObject(buffers[i]);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
