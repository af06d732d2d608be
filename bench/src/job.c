#include "job.h"

#include "report.h"
#include "rng.h"
#include "source.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_STORAGES = 16,
    MAX_KERNELS = 4,
    MAX_LAUNCHES = 1024,
    MAX_ARGS = 12
};

typedef struct {
    const char *name;
    cl_kernel handle;
} Kernel;

typedef struct {
    const Kernel *kernel;
    Grid grid;
    cl_uint arg_count;
    Arg args[MAX_ARGS];
} Launch;

struct Job {
    const Device *device;
    const Workload *workload;
    Scale scale;
    cl_program program;
    cl_mem pipe;
    cl_command_queue device_queue;
    int storage_count;
    int kernel_count;
    int launch_count;
    Storage storages[MAX_STORAGES];
    Kernel kernels[MAX_KERNELS];
    Launch launches[MAX_LAUNCHES];
};

int job_size(const Job *job, int full, int small)
{
    if (job->scale == SCALE_SMALL)
        return small;
    return job->scale == SCALE_TENFOLD ? 10 * full : full;
}

static void *add_storage(Job *job, Storage storage)
{
    if (job->storage_count == MAX_STORAGES)
        fail("too many memory objects");
    job->storages[job->storage_count++] = storage;
    return storage.initial;
}

void *job_buffer(Job *job, Role role, int count, size_t element_bytes)
{
    return add_storage(job, storage_create_buffer(job->device, role, (size_t)count * element_bytes));
}

void *job_image(Job *job, Role role, cl_image_format format, int width, int height)
{
    return add_storage(job, storage_create_image(job->device, role, format, width, height));
}

Arg job_pipe(Job *job, size_t packet_bytes, int capacity)
{
    if (job->pipe)
        fail("too many pipes");
    cl_int status;
    job->pipe =
        clCreatePipe(job->device->context, 0, (cl_uint)packet_bytes, (cl_uint)capacity, NULL, &status);
    require_cl(status, "clCreatePipe");
    return arg_value(&job->pipe, sizeof(cl_mem));
}

void job_device_queue(Job *job)
{
    cl_uint size;
    REQUIRE_CL(
        clGetDeviceInfo(job->device->id, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, sizeof size, &size, NULL));
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES,
                                              CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE |
                                                  CL_QUEUE_ON_DEVICE_DEFAULT,
                                              CL_QUEUE_SIZE, size, 0};
    cl_int status;
    job->device_queue =
        clCreateCommandQueueWithProperties(job->device->context, job->device->id, properties, &status);
    require_cl(status, "clCreateCommandQueueWithProperties");
}

static const Storage *find_storage(const Job *job, const void *array)
{
    for (int i = 0; i < job->storage_count; i++)
        if (job->storages[i].initial == array)
            return &job->storages[i];
    fail("an array does not belong to the job");
}

static const Kernel *find_or_add_kernel(Job *job, const char *name)
{
    for (int i = 0; i < job->kernel_count; i++)
        if (strcmp(job->kernels[i].name, name) == 0)
            return &job->kernels[i];
    if (job->kernel_count == MAX_KERNELS)
        fail("too many kernels");
    job->kernels[job->kernel_count].name = name;
    return &job->kernels[job->kernel_count++];
}

void job_launch(Job *job, const char *kernel, Grid grid, const Arg *args, size_t arg_count)
{
    if (job->launch_count == MAX_LAUNCHES)
        fail("too many launches");
    if (arg_count > MAX_ARGS)
        fail("too many arguments for %s", kernel);
    Launch *launch = &job->launches[job->launch_count++];
    launch->kernel = find_or_add_kernel(job, kernel);
    launch->grid = grid;
    launch->arg_count = (cl_uint)arg_count;
    for (size_t i = 0; i < arg_count; i++) {
        launch->args[i] = args[i];
        if (args[i].kind == ARG_STORAGE)
            memcpy(launch->args[i].value, &find_storage(job, args[i].array)->handle, sizeof(cl_mem));
    }
}

const void *job_result(const Job *job, const void *array)
{
    return find_storage(job, array)->result;
}

Job *job_create(const Device *device, const Workload *workload, Scale scale)
{
    Job *job = allocate(sizeof *job);
    job->device = device;
    job->workload = workload;
    job->scale = scale;
    report_subject(workload->name);
    rng_reset();
    workload->setup(job);
    for (int i = 0; i < job->storage_count; i++)
        storage_upload(device, &job->storages[i]);
    REQUIRE_CL(clFinish(device->queue));
    return job;
}

void job_build(Job *job, const char *source)
{
    size_t bytes;
    char *module = source_load_spirv(job->workload->name, &bytes);
    job->program = module ? device_build_spirv(job->device, module, bytes)
                          : device_build(job->device, source, job->workload->options);
    free(module);
    for (int i = 0; i < job->kernel_count; i++)
        job->kernels[i].handle = create_kernel(job->program, job->kernels[i].name);
}

void job_unbuild(Job *job)
{
    if (!job->program)
        return;
    for (int i = 0; i < job->kernel_count; i++)
        REQUIRE_CL(clReleaseKernel(job->kernels[i].handle));
    REQUIRE_CL(clReleaseProgram(job->program));
    job->program = NULL;
}

static void enqueue(cl_command_queue queue, const Launch *launch)
{
    cl_kernel kernel = launch->kernel->handle;
    for (cl_uint i = 0; i < launch->arg_count; i++) {
        const Arg *arg = &launch->args[i];
        REQUIRE_CL(clSetKernelArg(kernel, i, arg->bytes, arg->kind == ARG_LOCAL ? NULL : arg->value));
    }
    const Grid *grid = &launch->grid;
    const size_t *local = grid->local[0] == ANY_LOCAL ? NULL : grid->local;
    REQUIRE_CL(
        clEnqueueNDRangeKernel(queue, kernel, grid->dimensions, NULL, grid->global, local, 0, NULL, NULL));
}

void job_run(const Job *job)
{
    for (int i = 0; i < job->launch_count; i++)
        enqueue(job->device->queue, &job->launches[i]);
    REQUIRE_CL(clFinish(job->device->queue));
}

void job_validate(Job *job)
{
    for (int i = 0; i < job->storage_count; i++) {
        Storage *storage = &job->storages[i];
        if (storage->role != ROLE_INPUT)
            storage_download(job->device, storage);
        if (storage->role == ROLE_OUTPUT)
            storage_require_overwritten(storage);
    }
    Check check = {0};
    job->workload->verify(job, &check);
    check_conclude(&check, job->workload->outlier_share);
}

void job_reset(const Job *job)
{
    for (int i = 0; i < job->storage_count; i++)
        if (job->storages[i].role != ROLE_INPUT)
            storage_upload(job->device, &job->storages[i]);
    REQUIRE_CL(clFinish(job->device->queue));
}

void job_destroy(Job *job)
{
    job_unbuild(job);
    for (int i = 0; i < job->storage_count; i++)
        storage_release(&job->storages[i]);
    if (job->pipe)
        REQUIRE_CL(clReleaseMemObject(job->pipe));
    if (job->device_queue)
        REQUIRE_CL(clReleaseCommandQueue(job->device_queue));
    free(job);
}
