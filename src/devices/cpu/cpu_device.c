#include "devices/cpu/cpu_device.h"

#include "core/commands/graph_event.h"
#include "core/context.h"
#include "core/platform.h"
#include "core/watcher.h"
#include "devices/cpu/child_code.h"
#include "devices/cpu/code/variants.h"
#include "devices/cpu/cpu_limits.h"
#include "devices/cpu/device_enqueue.h"
#include "devices/cpu/info.h"
#include "devices/cpu/languages.h"
#include "devices/cpu/launch.h"
#include "devices/cpu/partition.h"
#include "devices/cpu/tiling.h"
#include "devices/cpu/time_limit.h"
#include "devices/cpu/worker_thread.h"
#include "formats/spirv_words.h"
#include "jit/client.h"

#include <stdlib.h>

static bool has_time_limit;

static struct jet_pool *pool_of(cl_device_id device)
{
    return ((struct jet_cpu_device *)device)->pool;
}

static cl_int run_command(cl_event event, size_t first, size_t count, void *scratch)
{
    const struct jet_kernel_event *launch = jet_as_kernel_event(event);
    return launch ? jet_run_launch(launch, first, count, scratch) : event->ops->run(event, first, count);
}

struct limited_run {
    cl_event event;
    struct jet_scratch *scratch;
};

static cl_int run_limited_command(cl_event command, size_t first, size_t count, void *argument)
{
    const struct limited_run *run = argument;
    const struct jet_kernel_event *launch = jet_as_kernel_event(command);
    return launch && !command->brief
               ? jet_run_launch_within_limit(run->event, launch, first, count, run->scratch)
               : run_command(command, first, count, run->scratch);
}

/* Out of line, so that other launches do not pay for its frame. */
__attribute__((noinline)) static cl_int run_limited_units(cl_event event, size_t first, size_t count,
                                                          struct jet_scratch *scratch)
{
    struct limited_run run = {event, scratch};
    return event->is_step ? jet_run_step(event, first, count, run_limited_command, &run)
                          : run_limited_command(event, first, count, &run);
}

static cl_int run_own_units(cl_event event, size_t first, size_t count, struct jet_scratch *scratch)
{
    if (has_time_limit)
        return run_limited_units(event, first, count, scratch);
    return event->is_step ? jet_run_step(event, first, count, run_command, scratch)
                          : run_command(event, first, count, scratch);
}

static cl_int run_units(cl_event event, size_t first, size_t count, struct jet_scratch *scratch)
{
    return event->in_family ? jet_run_in_family(event, first, count, scratch, run_own_units)
                            : run_own_units(event, first, count, scratch);
}

static bool submit(cl_device_id device, cl_event event)
{
    return jet_pool_submit(pool_of(device), event);
}

static cl_int run_without_pool(cl_event event)
{
    if ((event->is_step || event->in_family || jet_as_kernel_event(event)) && !jet_thread_has_deep_stack())
        return jet_refuse(
            event->context, CL_OUT_OF_RESOURCES,
            "the system refused a worker thread, and this thread has too little stack for a kernel");
    struct jet_scratch scratch = {0};
    cl_int status = run_units(event, 0, event->units, &scratch);
    jet_storage_return(&scratch.storage);
    return status;
}

static cl_int run_here(cl_device_id device, cl_event event)
{
    (void)device;
    return event->brief ? run_units(event, 0, event->units, NULL) : run_without_pool(event);
}

static void help(cl_device_id device, cl_event awaited)
{
    jet_pool_help(pool_of(device), awaited);
}

static void destroy(cl_device_id device)
{
    jet_pool_destroy(pool_of(device));
    free(device);
}

static const struct jet_device_ops cpu_ops = {
    .submit = submit,
    .run_here = run_here,
    .help = help,
    .support = jet_cpu_support,
    .validate_spirv = jet_cpu_validate_spirv,
    .specialize_spirv = jet_spirv_specialize,
    .build = jet_compiler_build,
    .compile = jet_compiler_compile,
    .link = jet_compiler_link,
    .check_build_options = jet_compiler_check_build_options,
    .unload_compiler = jet_cpu_unload_compiler,
    .load_program = jet_cpu_load_program,
    .unload_program = jet_cpu_unload_program,
    .find_kernel = jet_cpu_find_kernel,
    .list_variables = jet_cpu_list_variables,
    .choose_group_size = jet_choose_group_size,
    .launch_size = sizeof(struct jet_cpu_launch),
    .local_argument_gap = JET_SCRATCH_PADDING,
    .prepare_launch = jet_prepare_launch,
    .prepare_child = jet_prepare_child,
    .find_events = jet_cpu_find_events,
    .affinity_domains = jet_cpu_affinity_domains,
    .partition = jet_cpu_partition,
    .destroy = destroy,
};

static cl_device_id create(const void *owner, const cpu_set_t *cpus, cl_uint compute_units)
{
    struct jet_cpu_device *device = calloc(1, sizeof *device);
    if (!device)
        return NULL;
    device->pool = jet_pool_create(cpus, compute_units, run_units);
    if (!device->pool) {
        free(device);
        return NULL;
    }
    jet_object_init(&device->base.base, JET_DEVICE, owner);
    device->base.ops = &cpu_ops;
    device->base.id = jet_new_ids(1);
    device->cpus = *cpus;
    return &device->base;
}

cl_device_id jet_cpu_device_create(cl_platform_id platform)
{
    has_time_limit = jet_read_time_limit();
    cpu_set_t cpus;
    cl_uint compute_units = jet_usable_cpus(&cpus);
    cl_device_id device = create(platform, &cpus, compute_units);
    if (device)
        jet_cpu_describe(&device->info, compute_units);
    return device;
}

cl_device_id jet_cpu_sub_device_create(cl_device_id parent, const cpu_set_t *cpus, cl_uint compute_units)
{
    cl_device_id device = create(parent, cpus, compute_units);
    if (!device)
        return NULL;
    jet_device_retain(parent);
    device->parent = parent;
    device->info = parent->info;
    device->info.compute_units = compute_units;
    return device;
}
