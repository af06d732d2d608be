/* A tool inside a program: it prints every notice, and sums the time of the kernels on one queue. */
#include <jetcl/tools.h>

#include <err.h>
#include <stdatomic.h>
#include <stdio.h>

#define CHECK(call) ((call) == CL_SUCCESS ? (void)0 : errx(1, "%s failed", #call))
#define FIND(platform, name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))

/* Callbacks run on several threads at once. */
struct tool {
    clGetNoticeTextJETCL_fn get_text;
    cl_ulong queue_id;
    atomic_uint kernels;
    atomic_ulong nanoseconds;
};

static void CL_CALLBACK take_notice(const cl_notice_jetcl *notice, void *user_data)
{
    struct tool *tool = user_data;
    char text[512];
    if (tool->get_text(notice, sizeof text, text, NULL) == CL_SUCCESS)
        puts(text);

    if (notice->kind != CL_NOTICE_COMMAND_ENDED_JETCL || notice->queue_id != tool->queue_id)
        return;
    const cl_command_notice_jetcl *command = (const cl_command_notice_jetcl *)notice;
    if (command->kernel_name) {
        tool->kernels++;
        tool->nanoseconds += notice->time - command->start_time;
    }
}

static void do_work(cl_context context, cl_command_queue queue)
{
    const char *source =
        "kernel void square(global float *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "square", NULL);

    size_t count = 1024;
    cl_mem x = clCreateBuffer(context, 0, count * sizeof(float), NULL, NULL);
    CHECK(clEnqueueFillBuffer(queue, x, &(float){2}, sizeof(float), 0, count * sizeof(float), 0, NULL, NULL));
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&x));
    for (int i = 0; i < 3; i++)
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));
    CHECK(clFinish(queue));

    clReleaseMemObject(x);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

int main(void)
{
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    if (!FIND(platform, clSubscribeJETCL))
        errx(1, "the first platform lacks " CL_JETCL_TOOLS_EXTENSION_NAME "; try jetcl run");
    cl_device_id device;
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);

    struct tool tool = {.get_text = FIND(platform, clGetNoticeTextJETCL)};
    cl_subscription_jetcl subscription;
    CHECK(FIND(platform, clGetObjectIdJETCL)(queue, &tool.queue_id));
    CHECK(FIND(platform, clSubscribeJETCL)(platform, CL_NOTICE_ALL_JETCL, take_notice, &tool, &subscription));
    do_work(context, queue);
    CHECK(FIND(platform, clUnsubscribeJETCL)(platform, subscription));

    printf("%u kernels ran for %lu ns\n", tool.kernels, tool.nanoseconds);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
