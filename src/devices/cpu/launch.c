#include "devices/cpu/launch.h"

#include "core/context.h"
#include "devices/cpu/float_mode.h"
#include "devices/cpu/printf.h"
#include "devices/cpu/tiling.h"
#include "devices/cpu/variants.h"
#include "support/arith.h"
#include "support/clock.h"

#include <jetcl/hardware_events.h>
#include <stdalign.h>
#include <string.h>

enum {
    /* Instructions; a few microseconds. */
    BRIEF_COST = 16384,
    BRIEF_SCRATCH_SIZE = 4096,
    SCRATCH_STEP = 64 << 10,
    MAX_ITEM_PRIVATE_SIZE = 64 << 20,
    MAX_GROUP_PRIVATE_SIZE = 1 << 30,
};

static size_t local_memory_size(const struct jet_cpu_launch *launch)
{
    const struct jet_variant *variant = launch->variant;
    size_t alignment = variant->traits.alignment;
    return (variant->traits.local_size + launch->base.local_argument_size + alignment - 1) & -alignment;
}

static size_t private_memory_size(const struct jet_cpu_launch *launch)
{
    const struct jet_kernel_traits *traits = &launch->variant->traits;
    const size_t *local_size = launch->base.range.local_size;
    size_t slots = 1;
    for (unsigned d = 0; d < 3; d++) {
        size_t multiple = d == traits->lane_dimension ? traits->lanes : 1;
        slots *=
            traits->keeps_group_slots ? (local_size[d] + multiple - 1) & -multiple : traits->bundle_size[d];
    }
    return slots * traits->private_size + JET_SCRATCH_PADDING;
}

static bool uses_scratch(const struct jet_kernel_traits *traits)
{
    return traits->events &
           (CL_HARDWARE_EVENT_SET_JETCL(LOCAL_READ) | CL_HARDWARE_EVENT_SET_JETCL(LOCAL_WRITE) |
            CL_HARDWARE_EVENT_SET_JETCL(PRIVATE_READ) | CL_HARDWARE_EVENT_SET_JETCL(PRIVATE_WRITE));
}

static bool is_brief(const struct jet_cpu_launch *launch, const struct jet_kernel_traits *traits)
{
    const size_t *size = launch->base.range.global_size;
    size_t work_items = size[0] * size[1] * size[2];
    return traits->bounded_cost > 0 && traits->alignment == JET_STORAGE_ALIGNMENT &&
           work_items <= BRIEF_COST && work_items * traits->bounded_cost <= BRIEF_COST &&
           (!uses_scratch(traits) ||
            launch->local_memory_size + launch->private_memory_size <= BRIEF_SCRATCH_SIZE);
}

static cl_int check_private_size(const struct jet_cpu_launch *launch, size_t size, size_t limit,
                                 const char *owner)
{
    if (size <= limit)
        return CL_SUCCESS;
    return jet_refuse(launch->base.base.context, CL_OUT_OF_RESOURCES,
                      "kernel '%s' needs %zu bytes of private memory per %s, above the limit of %zu MiB",
                      launch->base.device_kernel->info->name, size, owner, limit >> 20);
}

static cl_int find_code(struct jet_cpu_launch *launch)
{
    struct jet_variant *variant = NULL;
    cl_int error = check_private_size(launch, launch->base.device_kernel->info->private_size,
                                      MAX_ITEM_PRIVATE_SIZE, "work-item");
    if (error == CL_SUCCESS)
        error = jet_find_variant(&launch->base, &variant);
    if (error != CL_SUCCESS)
        return error;
    launch->variant = variant;
    launch->local_memory_size = local_memory_size(launch);
    launch->private_memory_size = private_memory_size(launch);
    return check_private_size(launch, launch->private_memory_size, MAX_GROUP_PRIVATE_SIZE, "work-group");
}

cl_int jet_prepare_launch(cl_device_id device, struct jet_kernel_event *event)
{
    struct jet_cpu_launch *launch = (struct jet_cpu_launch *)event;
    cl_int error = find_code(launch);
    if (error != CL_SUCCESS)
        return error;
    const struct jet_variant *variant = launch->variant;
    event->width = jet_variant_width(variant);
    event->base.brief = !variant->checked.table && is_brief(launch, &variant->traits);

    const struct jet_range *range = &event->range;
    if (!variant->traits.ignores_groups) {
        memcpy(launch->tile_size, range->local_size, sizeof launch->tile_size);
        memcpy(launch->tile_count, range->group_count, sizeof launch->tile_count);
    } else if (event->base.brief) {
        memcpy(launch->tile_size, range->global_size, sizeof launch->tile_size);
        launch->tile_count[0] = launch->tile_count[1] = launch->tile_count[2] = 1;
    } else {
        jet_choose_tile_size(&variant->traits, range->global_size, device->info.compute_units,
                             launch->tile_size);
        for (int d = 0; d < 3; d++)
            launch->tile_count[d] = jet_divide_up(range->global_size[d], launch->tile_size[d]);
    }
    event->base.units = launch->tile_count[0] * launch->tile_count[1] * launch->tile_count[2];
    return CL_SUCCESS;
}

static char *reserve(struct jet_scratch *scratch, size_t size)
{
    if (size >= scratch->size) {
        jet_storage_free(&scratch->storage);
        size = jet_round_up(size + 1, SCRATCH_STEP);
        scratch->storage = jet_storage_allocate(size);
        scratch->size = scratch->storage.data ? size : 0;
    }
    return scratch->storage.data;
}

static void run_tiles(const struct jet_kernel_event *event, struct jet_launch *call, size_t first,
                      size_t count)
{
    const struct jet_cpu_launch *launch = (const struct jet_cpu_launch *)event;
    const struct jet_variant *variant = launch->variant;
    const size_t *tile_count = launch->tile_count;
    size_t row = first < tile_count[0] ? 0 : first / tile_count[0];
    call->first_tile[0] = first - row * tile_count[0];
    call->first_tile[2] = row < tile_count[1] ? 0 : row / tile_count[1];
    call->first_tile[1] = row - call->first_tile[2] * tile_count[1];
    while (count > 0) {
        call->tile_run = jet_min(count, tile_count[0] - call->first_tile[0]);
        variant->entry(call);
        count -= call->tile_run;
        call->first_tile[0] = 0;
        if (++call->first_tile[1] == tile_count[1]) {
            call->first_tile[1] = 0;
            call->first_tile[2]++;
        }
    }
}

cl_int jet_run_launch(const struct jet_kernel_event *event, size_t first, size_t count,
                      struct jet_scratch *scratch)
{
    const struct jet_cpu_launch *launch = (const struct jet_cpu_launch *)event;
    const struct jet_kernel_info *info = event->device_kernel->info;
    const struct jet_range *range = &event->range;
    struct jet_launch call;
    call.args = event->args;
    call.local_memory_size = launch->local_memory_size;
    call.private_memory_size = launch->private_memory_size;
    call.dimensions = range->dimensions;
    for (int d = 0; d < 3; d++) {
        call.global_offset[d] = range->offset[d];
        call.global_size[d] = range->global_size[d];
        call.enqueued_local_size[d] = range->local_size[d];
        call.group_count[d] = range->group_count[d];
        call.tile_size[d] = launch->tile_size[d];
    }

    alignas(JET_STORAGE_ALIGNMENT) char on_stack[BRIEF_SCRATCH_SIZE];
    struct jet_variant *variant = launch->variant;
    size_t alignment = variant->traits.alignment;
    size_t size = call.local_memory_size + call.private_memory_size + alignment - JET_STORAGE_ALIGNMENT;
    if (variant->checked.table)
        size += jet_checked_scratch_size(event, &variant->checked, &call);
    char *memory = scratch && (variant->checked.table || uses_scratch(&variant->traits))
                       ? reserve(scratch, size)
                       : on_stack;
    if (!memory)
        return jet_refuse(
            event->base.context, CL_OUT_OF_RESOURCES,
            "the system refused the %zu bytes of local and private memory that kernel '%s' needs", size,
            info->name);
    memory += -(uintptr_t)memory & (alignment - 1);
    call.local_memory = memory;
    call.private_memory = memory + call.local_memory_size;

    uint64_t mode = jet_enter_float_mode(info->may_flush_denormals);
    bool is_timed = atomic_load_explicit(&variant->last_values, memory_order_relaxed) != 0;
    uint64_t start = is_timed ? jet_clock_ns() : 0;
    cl_int status = CL_COMPLETE;
    if (variant->checked.table)
        status = jet_run_checked(event, &variant->checked, &call, first, count, run_tiles);
    else
        run_tiles(event, &call, first, count);
    if (is_timed)
        atomic_fetch_add_explicit(&variant->busy_ns, jet_clock_ns() - start, memory_order_relaxed);
    jet_leave_float_mode(mode);
    if (variant->traits.events & CL_HARDWARE_EVENT_SET_JETCL(PRINTF))
        jet_cpu_printf_flush();
    return status;
}
