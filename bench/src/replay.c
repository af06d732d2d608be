// Times 1,000 tiny kernels, enqueued one by one and replayed from a command buffer.
#include "check.h"
#include "device.h"
#include "report.h"
#include "timing.h"

#include <jetcl/command_buffer.h>
#include <stdbool.h>
#include <string.h>

enum {
    KERNELS = 1000,
    WIDTH = 16,
    WARM_UP_RUNS = 10,
    RUNS = 51
};

// The result depends on each launch's own argument, and on the order of those that share a row.
static const char SOURCE[] = "__kernel void advance(__global uint *state, uint step, uint row_pitch) {\n"
                             "    uint i = step * row_pitch + get_global_id(0);\n"
                             "    state[i] = state[i] * 31u + step;\n"
                             "}\n";

typedef struct {
    cl_platform_id platform;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem state;
    cl_uint row_pitch; // 0 in a chain, whose launches all work on one row
    cl_uint expected[KERNELS * WIDTH];
} Shape;

static void *find(cl_platform_id platform, const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!function)
        fail("the platform has no %s", name);
    return function;
}

#define FIND(shape, name) ((name##_fn)find((shape)->platform, #name))

// Other revisions have functions of the same names, with other parameters.
static void require_revision(const Device *device)
{
    cl_name_version extensions[256];
    size_t size;
    REQUIRE_CL(
        clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof extensions, extensions, &size));
    for (size_t i = 0; i < size / sizeof *extensions; i++)
        if (strcmp(extensions[i].name, CL_KHR_COMMAND_BUFFER_EXTENSION_NAME) == 0 &&
            extensions[i].version == CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION)
            return;
    fail("the device does not have revision 0.9.8 of cl_khr_command_buffer");
}

static cl_command_buffer_khr record(const Shape *shape)
{
    cl_int status;
    cl_command_buffer_khr graph = FIND(shape, clCreateCommandBufferKHR)(1, &shape->queue, NULL, &status);
    require_cl(status, "clCreateCommandBufferKHR");
    clCommandNDRangeKernelKHR_fn record_launch = FIND(shape, clCommandNDRangeKernelKHR);
    for (cl_uint step = 0; step < KERNELS; step++) {
        REQUIRE_CL(clSetKernelArg(shape->kernel, 1, sizeof step, &step));
        REQUIRE_CL(record_launch(graph, NULL, NULL, shape->kernel, 1, NULL, &(size_t){WIDTH}, NULL, 0, NULL,
                                 NULL, NULL));
    }
    REQUIRE_CL(FIND(shape, clFinalizeCommandBufferKHR)(graph));
    return graph;
}

static void enqueue_all(const Shape *shape)
{
    for (cl_uint step = 0; step < KERNELS; step++) {
        REQUIRE_CL(clSetKernelArg(shape->kernel, 1, sizeof step, &step));
        REQUIRE_CL(clEnqueueNDRangeKernel(shape->queue, shape->kernel, 1, NULL, &(size_t){WIDTH}, NULL, 0,
                                          NULL, NULL));
    }
}

static void validate_run(Shape *shape)
{
    for (cl_uint step = 0; step < KERNELS; step++) {
        cl_uint *row = shape->expected + step * shape->row_pitch;
        for (int i = 0; i < WIDTH; i++)
            row[i] = row[i] * 31u + step;
    }
    static cl_uint got[KERNELS * WIDTH];
    REQUIRE_CL(clEnqueueReadBuffer(shape->queue, shape->state, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    Check check = {0};
    for (int i = 0; i < KERNELS * WIDTH; i++)
        check_exact(&check, i, got[i], shape->expected[i]);
    check_conclude(&check, 0);
}

// The median, in nanoseconds per kernel. Without a graph, the kernels are enqueued.
static double time_runs(Shape *shape, cl_command_buffer_khr graph)
{
    clEnqueueCommandBufferKHR_fn replay = FIND(shape, clEnqueueCommandBufferKHR);
    double run_ms[WARM_UP_RUNS + RUNS];
    for (int run = 0; run < WARM_UP_RUNS + RUNS; run++) {
        double start = now_ms();
        if (graph)
            REQUIRE_CL(replay(0, NULL, graph, 0, NULL, NULL));
        else
            enqueue_all(shape);
        REQUIRE_CL(clFinish(shape->queue));
        run_ms[run] = now_ms() - start;
        validate_run(shape);
    }
    return sort_for_median(run_ms + WARM_UP_RUNS, RUNS) * 1e6 / KERNELS;
}

static void measure(const Device *device, cl_kernel kernel, bool is_chain)
{
    report_subject(is_chain ? "chain" : "independent");
    Shape shape = {.platform = device->platform, .kernel = kernel, .row_pitch = is_chain ? 0 : WIDTH};
    for (cl_uint i = 0; i < KERNELS * WIDTH; i++)
        shape.expected[i] = i;
    cl_int status;
    const cl_queue_properties unordered[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    shape.queue =
        clCreateCommandQueueWithProperties(device->context, device->id, is_chain ? NULL : unordered, &status);
    require_cl(status, "clCreateCommandQueueWithProperties");
    shape.state =
        clCreateBuffer(device->context, CL_MEM_COPY_HOST_PTR, sizeof shape.expected, shape.expected, &status);
    require_cl(status, "clCreateBuffer");
    REQUIRE_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &shape.state));
    REQUIRE_CL(clSetKernelArg(kernel, 2, sizeof shape.row_pitch, &shape.row_pitch));

    cl_command_buffer_khr graph = record(&shape);
    double enqueued = time_runs(&shape, NULL);
    double replayed = time_runs(&shape, graph);
    report_value("enqueued_ns", enqueued);
    report_value("replayed_ns", replayed);
    report_value("speed_up", enqueued / replayed);

    REQUIRE_CL(FIND(&shape, clReleaseCommandBufferKHR)(graph));
    REQUIRE_CL(clReleaseMemObject(shape.state));
    REQUIRE_CL(clReleaseCommandQueue(shape.queue));
}

int main(void)
{
    report_subject("replay");
    Device device = device_open_without_queue();
    require_revision(&device);
    cl_program program = device_build(&device, SOURCE, NULL);
    cl_kernel kernel = create_kernel(program, "advance");
    measure(&device, kernel, true);
    measure(&device, kernel, false);
    REQUIRE_CL(clReleaseKernel(kernel));
    REQUIRE_CL(clReleaseProgram(program));
    device_close(&device);
    return 0;
}
