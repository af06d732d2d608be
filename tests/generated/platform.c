#include "platform.h"

#include "text.h"

#include <err.h>
#include <string.h>

struct runtime {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

static struct runtime jetcl, peer;
static const struct runtime *current_runtime;
static struct verdict *current_verdict;

static void check(cl_int code, const char *call)
{
    if (code != CL_SUCCESS)
        note_failure(current_verdict, IS_REFUSED, text("%s returned %d", call, code));
}

static void CL_CALLBACK hear(const char *message, const void *detail __attribute__((unused)),
                             size_t size __attribute__((unused)), void *user_data __attribute__((unused)))
{
    note_failure(current_verdict, strstr(message, "runs at width 1") ? FALLS_BACK : IS_REFUSED, message);
}

static const struct runtime *open_runtime(struct runtime *runtime, const char *wanted)
{
    if (runtime->queue)
        return runtime;
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(JET_COUNT(platforms), platforms, &count);
    for (size_t i = 0; i < jet_min(count, JET_COUNT(platforms)) && !runtime->device; i++) {
        char name[256] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strstr(name, wanted))
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &runtime->device, NULL);
    }
    if (!runtime->device)
        errx(2, "no platform with a device has '%s' in its name", wanted);
    runtime->context =
        clCreateContext(NULL, 1, &runtime->device, runtime == &jetcl ? hear : NULL, NULL, NULL);
    runtime->queue = clCreateCommandQueueWithProperties(runtime->context, runtime->device, NULL, NULL);
    if (!runtime->queue)
        errx(2, "cannot create a queue on '%s'", wanted);
    return runtime;
}

cl_program build_on_platform(const char *peer_name, const char *source, const char *options,
                             struct verdict *verdict)
{
    current_verdict = verdict;
    current_runtime = peer_name ? open_runtime(&peer, peer_name) : open_runtime(&jetcl, "JetCL");
    cl_program program = clCreateProgramWithSource(current_runtime->context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 0, NULL, options, NULL, NULL) == CL_SUCCESS)
        return program;
    static char log[1 << 16];
    clGetProgramBuildInfo(program, current_runtime->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    /* The log says more than the callback did. */
    verdict->outcome = AGREES;
    note_failure(verdict, IS_REFUSED, log);
    clReleaseProgram(program);
    return NULL;
}

static cl_mem create_memory(const struct argument *argument, unsigned launch,
                            const struct fenced_buffer *buffer)
{
    static const cl_channel_type channels[] = {[CHAR] = CL_SIGNED_INT8,   [UCHAR] = CL_UNSIGNED_INT8,
                                               [SHORT] = CL_SIGNED_INT16, [USHORT] = CL_UNSIGNED_INT16,
                                               [INT] = CL_SIGNED_INT32,   [UINT] = CL_UNSIGNED_INT32,
                                               [FLOAT] = CL_FLOAT};
    static const cl_channel_order orders[] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};
    cl_mem_flags flags = CL_MEM_USE_HOST_PTR | (argument->kind == ARGUMENT_INPUT ? CL_MEM_READ_ONLY : 0);
    size_t width = (size_t)argument->image_width[launch];
    cl_int code;
    cl_mem memory;
    if (width) {
        cl_image_format format = {orders[argument->type.count], channels[argument->type.scalar]};
        cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                               .image_width = width,
                               .image_height = (size_t)argument->values[launch] / width};
        memory = clCreateImage(current_runtime->context, flags, &format, &shape, buffer->data, &code);
    } else {
        memory = clCreateBuffer(current_runtime->context, flags, buffer->size, buffer->data, &code);
    }
    check(code, width ? "clCreateImage" : "clCreateBuffer");
    return memory;
}

/* Another platform may have worked on a copy. */
static void read_back(cl_mem memory, const struct argument *argument, unsigned launch,
                      const struct fenced_buffer *buffer)
{
    cl_command_queue queue = current_runtime->queue;
    size_t width = (size_t)argument->image_width[launch];
    if (width)
        check(clEnqueueReadImage(queue, memory, CL_TRUE, (size_t[3]){0},
                                 (size_t[]){width, (size_t)argument->values[launch] / width, 1}, 0, 0,
                                 buffer->data, 0, NULL, NULL),
              "clEnqueueReadImage");
    else
        check(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, buffer->size, buffer->data, 0, NULL, NULL),
              "clEnqueueReadBuffer");
}

static void run_preparation(cl_program program)
{
    char names[64] = "";
    clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL);
    if (!mentions(names, "prepare"))
        return;
    cl_kernel kernel = clCreateKernel(program, "prepare", NULL);
    check(clEnqueueTask(current_runtime->queue, kernel, 0, NULL, NULL), "clEnqueueTask");
    clReleaseKernel(kernel);
}

void run_on_platform(cl_program program, const struct test_case *test, unsigned index,
                     const struct buffers *buffers)
{
    const struct runtime *runtime = current_runtime;
    cl_kernel kernel = clCreateKernel(program, "generated", NULL);
    if (!kernel) {
        note_failure(current_verdict, IS_REFUSED, "the program has no kernel named generated");
        return;
    }
    cl_mem memories[MAX_ARGUMENTS] = {0};
    for (unsigned i = 0; i < test->argument_count; i++) {
        const struct argument *argument = &test->arguments[i];
        const struct fenced_buffer *buffer = &buffers->of[i];
        cl_uint number = (cl_uint)argument->values[index];
        if (buffer->data)
            memories[i] = create_memory(argument, index, buffer);
        cl_int code;
        if (argument->kind == ARGUMENT_NUMBER)
            code = clSetKernelArg(kernel, i, sizeof number, &number);
        else if (argument->kind == ARGUMENT_LOCAL)
            code = clSetKernelArg(kernel, i, (size_t)number * type_size(argument->type), NULL);
        else
            code = clSetKernelArg(kernel, i, sizeof(cl_mem), &memories[buffer->data ? i : i - 1]);
        check(code, "clSetKernelArg");
    }

    run_preparation(program);
    const struct launch *launch = &test->launches[index];
    check(clEnqueueNDRangeKernel(runtime->queue, kernel, test->dimensions, launch->offset,
                                 launch->global_size,
                                 launch->leaves_local_size_open ? NULL : launch->local_size, 0, NULL, NULL),
          "clEnqueueNDRangeKernel");
    for (unsigned i = 0; i < test->argument_count; i++)
        if (memories[i] && runtime == &peer && test->arguments[i].kind != ARGUMENT_INPUT)
            read_back(memories[i], &test->arguments[i], index, &buffers->of[i]);
    check(clFinish(runtime->queue), "clFinish");
    for (unsigned i = 0; i < test->argument_count; i++)
        if (memories[i])
            clReleaseMemObject(memories[i]);
    clReleaseKernel(kernel);
}
