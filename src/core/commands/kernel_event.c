#include "core/commands/kernel_event.h"

#include "core/context.h"
#include "core/device_queue.h"
#include "core/image.h"
#include "core/queue.h"
#include "support/arith.h"

#include <stdalign.h>
#include <string.h>

static void finish_launch(cl_event event)
{
    struct jet_kernel_event *launch = (struct jet_kernel_event *)event;
    /* Its family holds all that it names. */
    if (event->is_child)
        return;
    for (uint32_t i = 0; i < launch->kernel->info->arg_count; i++)
        jet_memory_release(launch->memories[i]);
    jet_kernel_release(launch->kernel);
}

/* A struct may hold pointers at any offset, so all of the arguments' bytes are searched. */
static bool launch_may_use(cl_event event, const char *start, size_t size)
{
    const struct jet_kernel_event *launch = (struct jet_kernel_event *)event;
    bool may_use = launch->follows_pointers;
    for (const char *at = launch->args; !may_use && at + sizeof(uintptr_t) <= (char *)launch->memories;
         at++) {
        uintptr_t address;
        memcpy(&address, at, sizeof address);
        may_use = address - (uintptr_t)start <= size;
    }
    return may_use;
}

static const struct jet_event_ops kernel_event_ops = {.finish = finish_launch, .may_use = launch_may_use};

struct jet_kernel_event *jet_as_kernel_event(cl_event event)
{
    return event->ops == &kernel_event_ops ? (struct jet_kernel_event *)event : NULL;
}

static cl_int set_global_range(struct jet_kernel_event *launch, const struct jet_range_request *request)
{
    cl_context context = launch->base.context;
    struct jet_range *range = &launch->range;
    if (request->dimensions < 1 || request->dimensions > 3)
        return jet_refuse(context, CL_INVALID_WORK_DIMENSION, "work_dim is %u, not 1, 2 or 3",
                          request->dimensions);

    range->dimensions = request->dimensions;
    size_t work_items = 1;
    for (cl_uint d = 0; d < 3; d++) {
        bool used = d < request->dimensions;
        size_t given_size = used && request->global_size ? request->global_size[d] : 0;
        range->global_size[d] = used ? given_size : 1;
        range->offset[d] = used && request->offset ? request->offset[d] : 0;
        if (range->global_size[d] > SIZE_MAX - range->offset[d])
            return jet_refuse(context, CL_INVALID_GLOBAL_OFFSET,
                              "the global offset plus the global size overflows in dimension %u", d);
        if (__builtin_mul_overflow(work_items, range->global_size[d], &work_items))
            return jet_refuse(context, CL_INVALID_GLOBAL_WORK_SIZE,
                              "the number of work-items overflows size_t");
    }
    return CL_SUCCESS;
}

static void set_local_size(struct jet_kernel_event *launch, const struct jet_range_request *request)
{
    cl_device_id device = launch->base.queue->device;
    const uint32_t *required = launch->device_kernel->info->required_group_size;
    struct jet_range *range = &launch->range;
    if (request->local_size) {
        for (cl_uint d = 0; d < 3; d++)
            range->local_size[d] = d < range->dimensions ? request->local_size[d] : 1;
    } else if (required[0]) {
        for (cl_uint d = 0; d < 3; d++)
            range->local_size[d] = d < range->dimensions ? required[d] : 1;
    } else {
        device->ops->choose_group_size(device, launch->device_kernel, range->global_size, range->local_size);
    }
}

static cl_int divide_into_groups(struct jet_kernel_event *launch)
{
    cl_context context = launch->base.context;
    const struct jet_device_info *device = &launch->base.queue->device->info;
    const struct jet_kernel_info *info = launch->device_kernel->info;
    const uint32_t *required = info->required_group_size;
    struct jet_range *range = &launch->range;

    size_t group_size = 1;
    range->uniform = true;
    for (cl_uint d = 0; d < 3; d++) {
        size_t local = range->local_size[d];
        if (required[0] && local != required[d])
            return jet_refuse(context, CL_INVALID_WORK_GROUP_SIZE,
                              "kernel '%s' requires groups of %u x %u x %u", info->name, required[0],
                              required[1], required[2]);
        if (local == 0)
            return jet_refuse(context, CL_INVALID_WORK_GROUP_SIZE, "the local size is 0 in dimension %u", d);
        if (local > device->max_group_sizes[d])
            return jet_refuse(context, CL_INVALID_WORK_ITEM_SIZE,
                              "the local size %zu in dimension %u is above the device's limit of %zu", local,
                              d, device->max_group_sizes[d]);
        bool divides = range->global_size[d] % local == 0;
        if (!divides && info->needs_uniform_groups)
            return jet_refuse(context, CL_INVALID_WORK_GROUP_SIZE,
                              "the local size %zu does not divide the global size %zu in dimension %u", local,
                              range->global_size[d], d);
        range->uniform &= divides;
        range->group_count[d] = range->global_size[d] / local + !divides;
        group_size *= local;
    }
    if (group_size > launch->device_kernel->max_group_size)
        return jet_refuse(context, CL_INVALID_WORK_GROUP_SIZE,
                          "groups of %zu work-items are above the limit of %zu for kernel '%s'", group_size,
                          launch->device_kernel->max_group_size, info->name);
    return CL_SUCCESS;
}

static cl_int check_argument(const struct jet_kernel_event *launch, uint32_t index)
{
    const struct jet_kernel_info *info = launch->kernel->info;
    const struct jet_arg_state *arg = &launch->kernel->args[index];
    cl_mem memory = arg->memory;
    if (!arg->is_set || (memory && !jet_object_is(memory, JET_MEMORY)))
        return jet_refuse(launch->base.context, CL_INVALID_KERNEL_ARGS, "argument %u (%s) of kernel '%s' %s",
                          index, info->args[index].name, info->name,
                          arg->is_set ? "has been released" : "is not set");
    if (!memory)
        return CL_SUCCESS;
    if (!jet_memory_is_aligned_for(memory, launch->base.queue->device))
        return jet_refuse(launch->base.context, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                          "argument %u of kernel '%s' is a sub-buffer at the misaligned offset %zu", index,
                          info->name, memory->origin);
    if (jet_is_image_type(memory->type) &&
        !jet_image_fits(jet_image_layout(memory), launch->base.queue->device))
        return jet_refuse(launch->base.context, CL_INVALID_IMAGE_SIZE,
                          "argument %u of kernel '%s' is an image too large for the queue's device", index,
                          info->name);
    return CL_SUCCESS;
}

static cl_int check_image_counts(const struct jet_kernel_event *launch)
{
    const struct jet_kernel_info *info = launch->kernel->info;
    cl_uint samplers = 0, reads = 0, writes = 0, read_writes = 0;
    for (const struct jet_arg_info *arg = info->args; arg < info->args + info->arg_count; arg++) {
        samplers += arg->kind == JET_ARG_SAMPLER;
        if (arg->kind == JET_ARG_IMAGE) {
            reads += arg->access_qualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY;
            writes += arg->access_qualifier == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
            read_writes += arg->access_qualifier == CL_KERNEL_ARG_ACCESS_READ_WRITE;
        }
    }
    const struct jet_image_limits *limits = &launch->base.queue->device->info.images;
    if (samplers > limits->max_samplers || reads > limits->max_read_args || writes > limits->max_write_args ||
        writes + read_writes > limits->max_read_write_args)
        return jet_refuse(launch->base.context, CL_OUT_OF_RESOURCES,
                          "kernel '%s' has more image or sampler arguments than the device takes",
                          info->name);
    return CL_SUCCESS;
}

void jet_place_local_argument(struct jet_kernel_event *launch, uint32_t index, size_t size)
{
    struct jet_local_argument local = {launch->local_argument_size, size};
    memcpy(launch->args + launch->kernel->info->args[index].offset, &local, sizeof local);
    launch->local_argument_size +=
        jet_round_up(size + launch->base.queue->device->ops->local_argument_gap, JET_STORAGE_ALIGNMENT);
}

static cl_int take_arguments(struct jet_kernel_event *launch)
{
    cl_context context = launch->base.context;
    cl_kernel kernel = launch->kernel;
    const struct jet_kernel_info *info = kernel->info;
    cl_ulong local_limit = launch->base.queue->device->info.local_memory_size;
    if (jet_kernel_local_size(kernel) > local_limit)
        return jet_refuse(context, CL_OUT_OF_RESOURCES,
                          "kernel '%s' needs %zu bytes of local memory, above the device's limit of %zu",
                          info->name, jet_kernel_local_size(kernel), (size_t)local_limit);

    memcpy(launch->args, kernel->arg_block, info->arg_block_size);
    for (uint32_t i = 0; i < info->arg_count; i++) {
        const struct jet_arg_state *arg = &kernel->args[i];
        cl_int error = check_argument(launch, i);
        if (error != CL_SUCCESS)
            return error;
        if (info->args[i].kind == JET_ARG_LOCAL) {
            jet_place_local_argument(launch, i, arg->local_size);
        } else if (arg->memory) {
            jet_retain(arg->memory);
            launch->memories[i] = arg->memory;
        }
    }
    return CL_SUCCESS;
}

/* An empty range is a valid command that does nothing. */
static bool is_empty(const struct jet_range *range)
{
    return range->global_size[0] == 0 || range->global_size[1] == 0 || range->global_size[2] == 0;
}

static cl_int refuse_unbuilt(cl_kernel kernel)
{
    return jet_refuse(kernel->context, CL_INVALID_PROGRAM_EXECUTABLE,
                      "kernel '%s' was not built for the queue's device", kernel->info->name);
}

cl_int jet_set_range(struct jet_kernel_event *launch, const struct jet_range_request *request)
{
    cl_int error = set_global_range(launch, request);
    if (error != CL_SUCCESS || is_empty(&launch->range))
        return error;
    set_local_size(launch, request);
    return divide_into_groups(launch);
}

cl_int jet_check_range(cl_command_queue queue, cl_kernel kernel, const struct jet_range_request *request)
{
    struct jet_kernel_event launch = {.base = {.context = queue->context, .queue = queue},
                                      .device_kernel = jet_kernel_for_device(kernel, queue->device)};
    if (!launch.device_kernel)
        return refuse_unbuilt(kernel);
    return jet_set_range(&launch, request);
}

cl_int jet_suggest_local_size(cl_command_queue queue, cl_kernel kernel,
                              const struct jet_range_request *request, size_t *local_size)
{
    struct jet_kernel_event launch = {.base = {.context = queue->context, .queue = queue},
                                      .kernel = kernel,
                                      .device_kernel = jet_kernel_for_device(kernel, queue->device)};
    cl_int error = launch.device_kernel ? set_global_range(&launch, request) : refuse_unbuilt(kernel);
    for (uint32_t i = 0; i < kernel->info->arg_count && error == CL_SUCCESS; i++)
        error = check_argument(&launch, i);
    if (error != CL_SUCCESS)
        return error;
    if (is_empty(&launch.range))
        return jet_refuse(queue->context, CL_INVALID_GLOBAL_WORK_SIZE, "the global size is NULL, or has a 0");
    set_local_size(&launch, request);
    memcpy(local_size, launch.range.local_size, request->dimensions * sizeof *local_size);
    return CL_SUCCESS;
}

static cl_int set_up(struct jet_kernel_event *launch, const struct jet_range_request *request)
{
    cl_int error = set_global_range(launch, request);
    if (error == CL_SUCCESS)
        error = check_image_counts(launch);
    if (error == CL_SUCCESS)
        error = take_arguments(launch);
    if (error != CL_SUCCESS || is_empty(&launch->range))
        return error;

    set_local_size(launch, request);
    error = divide_into_groups(launch);
    if (error != CL_SUCCESS)
        return error;
    cl_device_id device = launch->base.queue->device;
    return device->ops->prepare_launch(device, launch);
}

struct jet_kernel_event *jet_kernel_event_allocate(cl_command_queue queue, cl_kernel kernel,
                                                   cl_command_type type)
{
    size_t args_offset = jet_round_up(queue->device->ops->launch_size, alignof(max_align_t));
    size_t block_size = jet_round_up(kernel->info->arg_block_size, sizeof(cl_mem));
    size_t size = args_offset + block_size + kernel->info->arg_count * sizeof(cl_mem);
    struct jet_kernel_event *launch = jet_command_create(size, &kernel_event_ops, queue, type);
    if (!launch)
        return NULL;
    launch->kernel = kernel;
    launch->follows_pointers = kernel->follows_pointers;
    launch->args = (char *)launch + args_offset;
    launch->memories = (cl_mem *)(launch->args + block_size);
    return launch;
}

cl_int jet_kernel_event_create(cl_command_queue queue, cl_kernel kernel, cl_command_type type,
                               const struct jet_range_request *request, cl_event *event)
{
    struct jet_device_kernel *device_kernel = jet_kernel_for_device(kernel, queue->device);
    if (!device_kernel)
        return refuse_unbuilt(kernel);
    struct jet_kernel_event *launch = jet_kernel_event_allocate(queue, kernel, type);
    if (!launch)
        return CL_OUT_OF_HOST_MEMORY;
    jet_retain(kernel);
    launch->device_kernel = device_kernel;
    launch->base.in_family = device_kernel->info->uses_device_queues;
    if (launch->base.in_family)
        launch->default_queue = jet_default_queue_id(queue->context, queue->device);

    cl_int error = set_up(launch, request);
    if (error != CL_SUCCESS) {
        jet_command_discard(&launch->base);
        return error;
    }
    *event = &launch->base;
    return CL_SUCCESS;
}
