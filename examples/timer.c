/* Times a kernel on a queue without profiling: with two timer events, and then with a queue timer. */
#include <err.h>
#include <jetcl/timer.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 1 << 22,
    LAUNCHES = 10,
};

static cl_platform_id platform;

#define FUNCTION(name) ((name##_fn)find_function(#name))

static void *find_function(const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!function)
        errx(EXIT_FAILURE, "the first platform has no %s", name);
    return function;
}

#define CHECK(call) check(call, #call)

static void check(cl_int code, const char *call)
{
    if (code != CL_SUCCESS)
        errx(EXIT_FAILURE, "OpenCL error %d from %s", code, call);
}

static void launch(cl_command_queue queue, cl_kernel kernel)
{
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){COUNT}, NULL, 0, NULL, NULL));
}

static void time_with_events(cl_context context, cl_command_queue queue, cl_kernel kernel)
{
    cl_int code;
    cl_timer_event_jetcl start =
        FUNCTION(clCreateTimerEventJETCL)(context, CL_TIMER_EVENT_DEFAULT_JETCL, &code);
    check(code, "clCreateTimerEventJETCL");
    cl_timer_event_jetcl stop =
        FUNCTION(clCreateTimerEventJETCL)(context, CL_TIMER_EVENT_DEFAULT_JETCL, &code);
    check(code, "clCreateTimerEventJETCL");

    CHECK(FUNCTION(clRecordTimerEventJETCL)(start, queue));
    launch(queue, kernel);
    CHECK(FUNCTION(clRecordTimerEventJETCL)(stop, queue));
    CHECK(FUNCTION(clSynchronizeTimerEventJETCL)(stop));

    double milliseconds;
    CHECK(FUNCTION(clGetTimerEventElapsedTimeJETCL)(start, stop, &milliseconds));
    printf("one launch: %.3f ms\n", milliseconds);
    CHECK(FUNCTION(clReleaseTimerEventJETCL)(start));
    CHECK(FUNCTION(clReleaseTimerEventJETCL)(stop));
}

static void time_with_timer(cl_command_queue queue, cl_kernel kernel)
{
    cl_int code;
    cl_queue_timer_jetcl timer = FUNCTION(clCreateQueueTimerJETCL)(queue, &code);
    check(code, "clCreateQueueTimerJETCL");

    CHECK(FUNCTION(clStartQueueTimerJETCL)(timer, NULL));
    for (int i = 0; i < LAUNCHES; i++)
        launch(queue, kernel);
    CHECK(FUNCTION(clStopQueueTimerJETCL)(timer, NULL));

    double microseconds;
    CHECK(FUNCTION(clGetQueueTimerDurationJETCL)(timer, CL_TRUE, CL_TIME_UNIT_MICROSECONDS_JETCL,
                                                 &microseconds));
    printf("%d launches: %.0f us\n", LAUNCHES, microseconds);
    CHECK(FUNCTION(clReleaseQueueTimerJETCL)(timer));
}

int main(void)
{
    const char *source =
        "kernel void roots(global float *x) { x[get_global_id(0)] = sqrt((float)get_global_id(0)); }";
    cl_device_id device;
    cl_int code;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check(code, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &code);
    check(code, "clCreateCommandQueueWithProperties");

    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    check(code, "clCreateProgramWithSource");
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "roots", &code);
    check(code, "clCreateKernel");
    cl_mem roots = clCreateBuffer(context, CL_MEM_WRITE_ONLY, COUNT * sizeof(float), NULL, &code);
    check(code, "clCreateBuffer");
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&roots));

    /* The first launch compiles the kernel, which the time between two records would include. */
    launch(queue, kernel);
    time_with_events(context, queue, kernel);
    time_with_timer(queue, kernel);

    clReleaseMemObject(roots);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
