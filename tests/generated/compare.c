#include "compare.h"

#include "buffers.h"
#include "text.h"

#include <CL/cl.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct runtime {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

static struct runtime jetcl, peer;
static struct verdict *current_verdict;

static void fail(enum outcome outcome, const char *detail)
{
    if (current_verdict->outcome != AGREES)
        return;
    current_verdict->outcome = outcome;
    snprintf(current_verdict->detail, sizeof current_verdict->detail, "%.*s", MAX_DETAIL, detail);
}

static void check(cl_int code, const char *call)
{
    if (code != CL_SUCCESS)
        fail(IS_REFUSED, text("%s returned %d", call, code));
}

static void CL_CALLBACK hear(const char *message, const void *detail __attribute__((unused)),
                             size_t size __attribute__((unused)), void *user_data __attribute__((unused)))
{
    fail(strstr(message, "runs at width 1") ? FALLS_BACK : IS_REFUSED, message);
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

/* Empty leaves the choice to the platform. */
static const char *forced_width(const struct test_case *test, enum build build)
{
    static const char *const widths[] = {"8", "32", "4", "32", "1", "8", "16"};
    return build == BUILD_FORCED ? widths[test->seed % JET_COUNT(widths)] : "";
}

/* Now and then, code for a processor without masked loads and gathers. */
static const char *forced_cpu(const struct test_case *test, enum build build)
{
#ifdef __x86_64__
    const char *oldest = "x86-64-v2";
#else
    const char *oldest = "";
#endif
    return build == BUILD_FORCED && test->seed % 5 == 0 ? oldest : "";
}

static const char *options_for(const struct test_case *test, enum build build)
{
    /* Code for a debugger crosses barriers in a way of its own. */
    const char *plain = test->seed % 4 == 0 ? " -cl-opt-disable -g" : " -cl-opt-disable";
    return text("%s%s", test->options, build == BUILD_ORACLE ? plain : "");
}

const char *describe_build(const struct test_case *test, enum build build)
{
    return text("JETCL_WIDTH=%s JETCL_CPU=%s and options %s", forced_width(test, build),
                forced_cpu(test, build), options_for(test, build));
}

/* NULL after a failure. */
static cl_kernel build_kernel(const struct runtime *runtime, const struct test_case *test, const char *source,
                              enum build build)
{
    setenv("JETCL_CACHE", "0", 1);
    setenv("JETCL_WIDTH", forced_width(test, build), 1);
    setenv("JETCL_CPU", forced_cpu(test, build), 1);
    cl_program program = clCreateProgramWithSource(runtime->context, 1, &source, NULL, NULL);
    cl_kernel kernel = NULL;
    if (clBuildProgram(program, 0, NULL, options_for(test, build), NULL, NULL) == CL_SUCCESS) {
        kernel = clCreateKernel(program, "generated", NULL);
    } else {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, runtime->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        current_verdict->outcome = AGREES;
        fail(IS_REFUSED, log);
    }
    clReleaseProgram(program);
    if (!kernel)
        fail(IS_REFUSED, "the program has no kernel named generated");
    return kernel;
}

static void run(const struct runtime *runtime, cl_kernel kernel, const struct test_case *test, unsigned index,
                const struct buffers *buffers)
{
    cl_mem memories[MAX_ARGUMENTS] = {0};
    for (unsigned i = 0; i < test->argument_count; i++) {
        const struct argument *argument = &test->arguments[i];
        const struct fenced_buffer *buffer = &buffers->of[i];
        cl_uint number = (cl_uint)argument->values[index];
        cl_int code = CL_SUCCESS;
        if (buffer->data)
            memories[i] = clCreateBuffer(runtime->context,
                                         CL_MEM_USE_HOST_PTR |
                                             (argument->kind == ARGUMENT_INPUT ? CL_MEM_READ_ONLY : 0),
                                         buffer->size, buffer->data, &code);
        check(code, "clCreateBuffer");
        if (argument->kind == ARGUMENT_NUMBER)
            code = clSetKernelArg(kernel, i, sizeof number, &number);
        else if (argument->kind == ARGUMENT_LOCAL)
            code = clSetKernelArg(kernel, i, (size_t)number * type_size(argument->type), NULL);
        else
            code = clSetKernelArg(kernel, i, sizeof(cl_mem), &memories[buffer->data ? i : i - 1]);
        check(code, "clSetKernelArg");
    }

    const struct launch *launch = &test->launches[index];
    check(clEnqueueNDRangeKernel(runtime->queue, kernel, test->dimensions, launch->offset,
                                 launch->global_size,
                                 launch->leaves_local_size_open ? NULL : launch->local_size, 0, NULL, NULL),
          "clEnqueueNDRangeKernel");
    /* Another platform may have worked on a copy. */
    for (unsigned i = 0; i < test->argument_count; i++)
        if (memories[i] && runtime == &peer && test->arguments[i].kind != ARGUMENT_INPUT)
            check(clEnqueueReadBuffer(runtime->queue, memories[i], CL_TRUE, 0, buffers->of[i].size,
                                      buffers->of[i].data, 0, NULL, NULL),
                  "clEnqueueReadBuffer");
    check(clFinish(runtime->queue), "clFinish");
    for (unsigned i = 0; i < test->argument_count; i++)
        if (memories[i])
            clReleaseMemObject(memories[i]);
}

static bool is_wanted(const struct comparison *how, struct step step)
{
    if (how->has_one_step)
        return step.launch == how->step.launch &&
               (step.build == BUILD_ORACLE || step.build == how->step.build);
    /* Compiling takes most of the time, so each build under test gets one pair of launches. */
    return step.build == BUILD_ORACLE || (step.build == BUILD_DEFAULT) == (step.launch < LAUNCH_COUNT / 2);
}

void compare(const struct test_case *test, const struct comparison *how, struct verdict *verdict)
{
    struct buffers expected[LAUNCH_COUNT] = {0};
    *verdict = (struct verdict){.outcome = AGREES};
    current_verdict = verdict;
    for (enum build build = BUILD_ORACLE; build < BUILD_COUNT; build++) {
        const struct runtime *runtime = build == BUILD_ORACLE && how->oracle_platform
                                            ? open_runtime(&peer, how->oracle_platform)
                                            : open_runtime(&jetcl, "JetCL");
        cl_kernel kernel = NULL;
        for (unsigned launch = 0; launch < LAUNCH_COUNT && verdict->outcome == AGREES; launch++) {
            if (!is_wanted(how, (struct step){build, launch}))
                continue;
            verdict->step = (struct step){build, launch};
            if (!kernel &&
                !(kernel = build_kernel(runtime, test, how->source ? how->source : test->source, build)))
                break;
            struct buffers found;
            create_buffers(&found, test, launch);
            run(runtime, kernel, test, launch, &found);
            if (build == BUILD_ORACLE) {
                expected[launch] = found;
                continue;
            }
            const char *difference = find_difference(test, &expected[launch], &found);
            if (difference)
                fail(DIFFERS, difference);
            destroy_buffers(&found);
        }
        if (kernel)
            clReleaseKernel(kernel);
    }
    for (unsigned launch = 0; launch < LAUNCH_COUNT; launch++)
        destroy_buffers(&expected[launch]);
}
