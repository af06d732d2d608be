/* An LD_PRELOAD library that sums the profiling times of a program's kernels, on any platform.
 *
 * KERNEL_TIMES_FILE      at exit, a line "NAME LAUNCHES NANOSECONDS" for each kernel is appended to it
 * KERNEL_TIMES_LAUNCHES  ends the program, with status 0, after this many launches */
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define LOADER(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

/* Of all kernels with one name. */
struct sum {
    struct sum *next;
    unsigned long launches;
    cl_ulong nanoseconds;
    char name[];
};

struct launch {
    struct launch *next;
    struct sum *sum;
    cl_event event;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sum *sums;
static struct launch *oldest, **after_newest = &oldest; /* those that are not in a sum yet */
static unsigned long launches, launch_limit;
static pid_t owner; /* so that a forked child does not report its parent's launches again */

/* A sum that lacks a launch would look like a speed-up. */
static void require(bool condition, const char *fault)
{
    if (condition)
        return;
    fprintf(stderr, "kernel times: %s\n", fault);
    _exit(EXIT_FAILURE);
}

static void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    require(memory, "out of memory");
    return memory;
}

static struct sum *sum_of(cl_kernel kernel)
{
    char name[4096];
    require(!clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL),
            "a kernel has no name");
    struct sum **place = &sums;
    while (*place && strcmp((*place)->name, name) != 0)
        place = &(*place)->next;
    if (!*place) {
        *place = allocate(sizeof **place + strlen(name) + 1);
        memcpy((*place)->name, name, strlen(name));
    }
    return *place;
}

static bool has_ended(cl_event event)
{
    cl_int status = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status <= CL_COMPLETE;
}

static cl_ulong time_of(cl_event event, cl_profiling_info moment)
{
    cl_ulong time = 0;
    require(!clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL),
            "a launch failed or has no times");
    return time;
}

static void add_up_ended_launches(void)
{
    while (oldest && has_ended(oldest->event)) {
        struct launch *launch = oldest;
        launch->sum->launches++;
        launch->sum->nanoseconds += time_of(launch->event, CL_PROFILING_COMMAND_END) -
                                    time_of(launch->event, CL_PROFILING_COMMAND_START);
        clReleaseEvent(launch->event);
        oldest = launch->next;
        free(launch);
    }
    if (!oldest)
        after_newest = &oldest;
}

static void report(void)
{
    const char *path = getenv("KERNEL_TIMES_FILE");
    if (!path || getpid() != owner)
        return;
    pthread_mutex_lock(&lock);
    for (struct launch *launch = oldest; launch; launch = launch->next)
        clWaitForEvents(1, &launch->event);
    add_up_ended_launches();
    FILE *file = fopen(path, "a");
    require(file, "cannot open KERNEL_TIMES_FILE");
    for (struct sum *sum = sums; sum; sum = sum->next)
        fprintf(file, "%s %lu %llu\n", sum->name, sum->launches, (unsigned long long)sum->nanoseconds);
    require(fclose(file) == 0, "cannot write KERNEL_TIMES_FILE");
    owner = 0;
    pthread_mutex_unlock(&lock);
}

/* Called at the first launch, so that the report comes before the exit handlers that the platform has by
 * then. */
static void start(void)
{
    const char *limit = getenv("KERNEL_TIMES_LAUNCHES");
    launch_limit = limit ? strtoul(limit, NULL, 10) : 0;
    owner = getpid();
    require(atexit(report) == 0, "cannot report at exit");
}

static void note_launch(cl_kernel kernel, cl_event event, cl_event *callers_event)
{
    if (callers_event) {
        clRetainEvent(event);
        *callers_event = event;
    }
    struct launch *launch = allocate(sizeof *launch);
    pthread_mutex_lock(&lock);
    if (launches++ == 0)
        start();
    *launch = (struct launch){.sum = sum_of(kernel), .event = event};
    *after_newest = launch;
    after_newest = &launch->next;
    add_up_ended_launches();
    bool is_last = launches == launch_limit;
    pthread_mutex_unlock(&lock);
    if (!is_last)
        return;
    report();
    exit(EXIT_SUCCESS);
}

EXPORT cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                     const size_t *offset, const size_t *global, const size_t *local,
                                     cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    cl_event own = NULL;
    cl_int error = LOADER(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local,
                                                  wait_count, wait_list, &own);
    if (!error)
        note_launch(kernel, own, event);
    return error;
}

EXPORT cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event)
{
    cl_event own = NULL;
    cl_int error = LOADER(clEnqueueTask)(queue, kernel, wait_count, wait_list, &own);
    if (!error)
        note_launch(kernel, own, event);
    return error;
}

/* Leaves little to ask of a platform that is already shutting down at exit. */
EXPORT cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    pthread_mutex_lock(&lock);
    add_up_ended_launches();
    pthread_mutex_unlock(&lock);
    return LOADER(clReleaseCommandQueue)(queue);
}

EXPORT cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                             cl_command_queue_properties properties, cl_int *error)
{
    return LOADER(clCreateCommandQueue)(context, device, properties | CL_QUEUE_PROFILING_ENABLE, error);
}

EXPORT cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                           const cl_queue_properties *properties,
                                                           cl_int *error)
{
    cl_queue_properties profiled[64] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE};
    size_t count = 2;
    for (; properties && properties[0]; properties += 2) {
        if (properties[0] == CL_QUEUE_PROPERTIES) {
            profiled[1] |= properties[1];
            continue;
        }
        require(count + 2 < sizeof profiled / sizeof *profiled, "a queue has too many properties");
        profiled[count++] = properties[0];
        profiled[count++] = properties[1];
    }
    return LOADER(clCreateCommandQueueWithProperties)(context, device, profiled, error);
}

static cl_device_type or_any_for_gpu(cl_device_type type)
{
    return type & CL_DEVICE_TYPE_GPU ? CL_DEVICE_TYPE_ALL : type;
}

EXPORT cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                             cl_device_id *devices, cl_uint *count)
{
    return LOADER(clGetDeviceIDs)(platform, or_any_for_gpu(type), capacity, devices, count);
}

EXPORT cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                          void(CL_CALLBACK *notify)(const char *, const void *, size_t,
                                                                    void *),
                                          void *data, cl_int *error)
{
    return LOADER(clCreateContextFromType)(properties, or_any_for_gpu(type), notify, data, error);
}
