/* An ordinary OpenCL program for the tools to look at. Its arguments name the scenes that it plays. */
#include <jetcl/command_buffer.h>

#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define OK(call) ((call) == CL_SUCCESS ? (void)0 : errx(1, "%s failed", #call))
#define EXTENSION(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))

enum {
    ITEMS = 4096,
};

static const char *source = "kernel void tiny(global int *x) { x[get_global_id(0)] += 1; }\n"
                            "kernel void heavy(global uint *x) {\n"
                            "    uint value = x[get_global_id(0)];\n"
                            "    for (int i = 0; i < 500; i++) value = value * value + i;\n"
                            "    x[get_global_id(0)] = value;\n"
                            "}\n"
                            "kernel void endless(global volatile int *x) { for (;;) x[0] = 1; }\n"
                            "kernel void größe$(global int *x) { x[0] = 1; }\n";

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_mem buffer;
static cl_kernel tiny, heavy;
static _Alignas(128) atomic_int data[ITEMS];

static cl_command_queue make_queue(cl_command_queue_properties properties)
{
    return clCreateCommandQueue(context, device, properties, NULL);
}

static cl_kernel make_kernel(const char *name)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
    return kernel;
}

static cl_event launch(cl_command_queue where, cl_kernel kernel, cl_uint wait_count,
                       const cl_event *wait_list)
{
    size_t size = kernel == heavy ? ITEMS : 1;
    cl_event event;
    OK(clEnqueueNDRangeKernel(where, kernel, 1, NULL, &size, NULL, wait_count, wait_list, &event));
    return event;
}

static void count_to(int count)
{
    data[0] = 0;
    for (int i = 0; i < count; i++)
        OK(clReleaseEvent(launch(queue, tiny, 0, NULL)));
    OK(clFinish(queue));
    if (data[0] != count)
        errx(1, "counted to %d instead of %d", data[0], count);
}

static void three(void)
{
    count_to(3);
}

static void many(void)
{
    count_to(5000);
}

static void diamond(void)
{
    cl_event top = launch(queue, tiny, 0, NULL);
    cl_command_queue other = make_queue(0);
    cl_event sides[2] = {launch(other, heavy, 1, &top)};
    OK(clEnqueueMarkerWithWaitList(queue, 1, &top, &sides[1]));
    int value;
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 2, sides, NULL));
}

static void CL_CALLBACK run_inside(void *where)
{
    OK(clWaitForEvents(1, (cl_event[]){launch(*(cl_command_queue *)where, tiny, 0, NULL)}));
}

static void overlap(void)
{
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    OK(clEnqueueNativeKernel(unordered, run_inside, (void *)&unordered, sizeof(void *), 0, NULL, NULL, 0,
                             NULL, NULL));
    OK(clFinish(unordered));
}

static void doomed(void)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    launch(queue, tiny, 1, &gate);
    OK(clSetUserEventStatus(gate, -1));
    OK(clFinish(queue));
}

static void odd_names(void)
{
    prctl(PR_SET_NAME, "t\"\\\n\xc3");
    cl_program other = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(other, 0, NULL, "-bad\t\x01\xed\xa0\x80\xf0\x9f\x98\x80", NULL, NULL);
    launch(queue, make_kernel("größe$"), 0, NULL);
    OK(clFinish(queue));
}

static void graph(void)
{
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_command_buffer_khr commands = EXTENSION(clCreateCommandBufferKHR)(1, &unordered, NULL, NULL);
    clCommandNDRangeKernelKHR_fn add = EXTENSION(clCommandNDRangeKernelKHR);
    cl_sync_point_khr top, sides[2];
    const size_t one = 1, half = ITEMS / 2;
    OK(add(commands, NULL, NULL, tiny, 1, NULL, &one, NULL, 0, NULL, &top, NULL));
    OK(add(commands, NULL, NULL, heavy, 1, NULL, &half, NULL, 1, &top, &sides[0], NULL));
    OK(add(commands, NULL, NULL, heavy, 1, &half, &half, NULL, 1, &top, &sides[1], NULL));
    OK(EXTENSION(clCommandBarrierWithWaitListKHR)(commands, NULL, NULL, 2, sides, NULL, NULL));
    for (int i = 0; i < 2; i++)
        OK(add(commands, NULL, NULL, tiny, 1, (size_t[]){i}, &one, NULL, 0, NULL, NULL, NULL));
    OK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
    for (int i = 0; i < 2; i++) {
        OK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
        OK(clFinish(unordered));
    }
}

static void leave_running(void)
{
    data[0] = 0;
    launch(queue, make_kernel("endless"), 0, NULL);
    launch(queue, tiny, 0, NULL);
    while (data[0] == 0)
        usleep(1000);
}

static void fork_child(void)
{
    pid_t child = fork();
    if (child == 0) {
        count_to(7);
        exit(0);
    }
    int status;
    if (waitpid(child, &status, 0) != child || status != 0)
        errx(1, "the child failed");
}

static void die(void)
{
    raise(SIGKILL);
}

static void limit_files(void)
{
    OK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){200000, 200000}));
}

/* As a daemon does. The lowest numbers then lead to a file of its own. */
static void reuse_descriptors(void)
{
    OK(clUnloadPlatformCompiler(platform));
    closefrom(3);
    OK(chdir("elsewhere"));
    for (int i = 0; i < 8; i++)
        open("own", O_RDWR | O_CREAT, 0666);
}

static void print_memory(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss);
}

static void print_platforms(void)
{
    cl_uint count;
    char name[64];
    OK(clGetPlatformIDs(0, NULL, &count));
    OK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    printf("%u %s\n", count, name);
}

#define SCENE(name) {#name, name}

static const struct scene {
    const char *name;
    void (*play)(void);
} scenes[] = {
    SCENE(diamond),           SCENE(die),          SCENE(doomed),
    SCENE(fork_child),        SCENE(graph),        SCENE(leave_running),
    SCENE(limit_files),       SCENE(many),         SCENE(odd_names),
    SCENE(overlap),           SCENE(print_memory), SCENE(print_platforms),
    SCENE(reuse_descriptors), SCENE(three),        {0},
};

int main(int argc, char **argv)
{
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = make_queue(0);
    buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof data, data, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, "-DUNUSED", NULL, NULL));
    tiny = make_kernel("tiny");
    heavy = make_kernel("heavy");

    for (int i = 1; i < argc; i++) {
        const struct scene *scene = scenes;
        while (scene->name && strcmp(scene->name, argv[i]) != 0)
            scene++;
        if (!scene->name)
            errx(1, "there is no scene %s", argv[i]);
        scene->play();
    }
    return 0;
}
