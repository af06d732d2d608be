#include "devices/cpu/launch.h"

#include "core/context.h"
#include "devices/cpu/code/tuning.h"
#include "devices/cpu/first_touch.h"
#include "devices/cpu/float_mode.h"
#include "devices/cpu/printf.h"
#include "devices/cpu/tiling.h"
#include "devices/cpu/worker_thread.h"
#include "support/arith.h"
#include "support/stack.h"

#include <jetcl/hardware_events.h>
#include <stdalign.h>
#include <string.h>

enum {
    /* Instructions; a few microseconds. */
    BRIEF_COST = 16384,
    BRIEF_SCRATCH_SIZE = 4096,
    CALLS_STACK_SIZE = 64 << 10,
    SCRATCH_STEP = 64 << 10,
    MAX_ITEM_PRIVATE_SIZE = 64 << 20,
    MAX_GROUP_PRIVATE_SIZE = 1 << 30,
};

static size_t local_memory_size(const struct jet_cpu_launch *launch, const struct jet_kernel_traits *traits)
{
    size_t alignment = traits->alignment;
    return (traits->local_size + launch->base.local_argument_size + alignment - 1) & -alignment;
}

static size_t private_memory_size(const struct jet_cpu_launch *launch, const struct jet_kernel_traits *traits)
{
    const size_t *local_size = launch->base.range.local_size;
    size_t slot_size = traits->private_size + traits->frame_size;
    size_t slots = 1;
    for (unsigned d = 0; d < 3 && slot_size > 0; d++) {
        size_t multiple = d == traits->lane_dimension ? traits->lanes : 1;
        slots *=
            traits->keeps_group_slots ? (local_size[d] + multiple - 1) & -multiple : traits->bundle_size[d];
    }
    return slots * slot_size + JET_SCRATCH_PADDING;
}

static bool uses_scratch(const struct jet_kernel_traits *traits)
{
    return traits->frame_size > 0 ||
           traits->events &
               (CL_HARDWARE_EVENT_SET_JETCL(LOCAL_READ) | CL_HARDWARE_EVENT_SET_JETCL(LOCAL_WRITE) |
                CL_HARDWARE_EVENT_SET_JETCL(PRIVATE_READ) | CL_HARDWARE_EVENT_SET_JETCL(PRIVATE_WRITE));
}

static bool fits_on_stack(const struct jet_cpu_launch *launch, const struct jet_kernel_traits *traits)
{
    return traits->alignment == JET_STORAGE_ALIGNMENT &&
           (!uses_scratch(traits) ||
            local_memory_size(launch, traits) + private_memory_size(launch, traits) <= BRIEF_SCRATCH_SIZE);
}

static bool is_brief(const struct jet_cpu_launch *launch, const struct jet_kernel_traits *traits)
{
    const size_t *size = launch->base.range.global_size;
    size_t work_items = size[0] * size[1] * size[2];
    return traits->bounded_cost > 0 && work_items <= BRIEF_COST &&
           work_items * traits->bounded_cost <= BRIEF_COST && fits_on_stack(launch, traits);
}

/* At worst, every instruction leaves the widest value of each lane on the stack. */
static size_t largest_frame(const struct jet_code *code)
{
    size_t values = (size_t)code->traits.bounded_cost * jet_code_width(code);
    size_t size = CALLS_STACK_SIZE + values * sizeof(cl_double16);
    return values > 0 && size < JET_DEEP_STACK_SIZE ? size : JET_DEEP_STACK_SIZE;
}

bool jet_code_fits(const struct jet_cpu_launch *launch, const struct jet_code *code)
{
    const struct jet_kernel_traits *traits = &code->traits;
    const struct jet_range *range = &launch->base.range;
    const uint16_t *assumed = code->order.facts.local_size;
    for (int d = 0; d < 3 && assumed[0] && !traits->any_local_size; d++)
        if (!range->uniform || range->local_size[d] != assumed[d])
            return false;
    if (launch->base.base.brief ? !fits_on_stack(launch, traits) || largest_frame(code) > jet_stack_left()
                                : private_memory_size(launch, traits) > MAX_GROUP_PRIVATE_SIZE)
        return false;
    if (!traits->ignores_groups)
        return launch->groups_per_tile > 0;
    /* Without an offset, it takes each vector to start at a multiple of its length. */
    unsigned d = traits->lane_dimension;
    return !code->order.facts.no_offset || launch->tile_count[d] == 1 ||
           launch->tile_size[d] % traits->lanes == 0;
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
    cl_int error = check_private_size(launch, launch->base.device_kernel->info->private_size,
                                      MAX_ITEM_PRIVATE_SIZE, "work-item");
    if (error == CL_SUCCESS && !launch->variant)
        error = jet_find_variant(&launch->base, &launch->variant);
    if (error != CL_SUCCESS)
        return error;
    launch->code = launch->variant->code;
    jet_announce_code(&launch->base, launch->code);
    return check_private_size(launch, private_memory_size(launch, &launch->code->traits),
                              MAX_GROUP_PRIVATE_SIZE, "work-group");
}

static void cut_into_tiles(struct jet_cpu_launch *launch, size_t workers)
{
    const struct jet_range *range = &launch->base.range;
    const struct jet_kernel_traits *traits = &launch->code->traits;
    bool is_quick = jet_is_quick(launch->code);
    if (!traits->ignores_groups) {
        launch->groups_per_tile = is_quick ? jet_count_quick_groups(traits, range, workers) : 1;
        memcpy(launch->tile_size, range->local_size, sizeof launch->tile_size);
        memcpy(launch->tile_count, range->group_count, sizeof launch->tile_count);
        if (launch->groups_per_tile > 1) {
            launch->tile_size[0] *= launch->groups_per_tile;
            launch->tile_count[0] = jet_divide_up(launch->tile_count[0], launch->groups_per_tile);
        }
    } else if (launch->base.base.brief) {
        memcpy(launch->tile_size, range->global_size, sizeof launch->tile_size);
        launch->tile_count[0] = launch->tile_count[1] = launch->tile_count[2] = 1;
    } else {
        const struct jet_code *challenger = jet_challenger(launch->variant);
        if (is_quick)
            jet_choose_quick_tile_size(range->global_size, workers, launch->tile_size);
        else
            jet_choose_tile_size(traits, challenger ? &challenger->traits : traits, range->global_size,
                                 workers, launch->tile_size);
        for (int d = 0; d < 3; d++)
            launch->tile_count[d] = jet_divide_up(range->global_size[d], launch->tile_size[d]);
    }
}

cl_int jet_prepare_launch(cl_device_id device, struct jet_kernel_event *event)
{
    struct jet_cpu_launch *launch = (struct jet_cpu_launch *)event;
    cl_int error = find_code(launch);
    if (error != CL_SUCCESS)
        return error;
    const struct jet_code *code = launch->code;
    event->width = jet_code_width(code);
    event->is_quick = jet_is_quick(code);
    event->base.brief =
        !code->checked.table && launch->variant->stage != JET_STAGE_MIXING && is_brief(launch, &code->traits);
    event->base.stack_size = largest_frame(code);
    launch->meets_new_buffers = !event->base.brief && jet_meets_new_buffers(event);
    cut_into_tiles(launch, device->info.compute_units);
    event->base.units = launch->tile_count[0] * launch->tile_count[1] * launch->tile_count[2];
    return CL_SUCCESS;
}

static char *reserve(struct jet_scratch *scratch, size_t size)
{
    if (size >= scratch->size) {
        jet_storage_return(&scratch->storage);
        size = jet_round_up(size + 1, SCRATCH_STEP);
        scratch->storage = jet_storage_allocate(size);
        scratch->size = scratch->storage.data ? size : 0;
    }
    return scratch->storage.data;
}

static void call_entry(const struct jet_cpu_launch *launch, const struct jet_code *code,
                       struct jet_launch *call)
{
    if (launch->groups_per_tile <= 1 || code->traits.ignores_groups) {
        code->entry(call);
        return;
    }
    struct jet_launch by_groups = *call;
    by_groups.tile_size[0] = launch->base.range.local_size[0];
    by_groups.first_tile[0] *= launch->groups_per_tile;
    by_groups.tile_run =
        jet_min(call->tile_run * launch->groups_per_tile, call->group_count[0] - by_groups.first_tile[0]);
    code->entry(&by_groups);
}

static void run_rows(const struct jet_cpu_launch *launch, const struct jet_code *code,
                     struct jet_launch *call, size_t first, size_t count)
{
    const size_t *tile_count = launch->tile_count;
    size_t row = first < tile_count[0] ? 0 : first / tile_count[0];
    call->first_tile[0] = first - row * tile_count[0];
    call->first_tile[2] = row < tile_count[1] ? 0 : row / tile_count[1];
    call->first_tile[1] = row - call->first_tile[2] * tile_count[1];
    while (count > 0) {
        call->tile_run = jet_min(count, tile_count[0] - call->first_tile[0]);
        call_entry(launch, code, call);
        count -= call->tile_run;
        call->first_tile[0] = 0;
        if (++call->first_tile[1] == tile_count[1]) {
            call->first_tile[1] = 0;
            call->first_tile[2]++;
        }
    }
}

static void run_checked_rows(const struct jet_kernel_event *event, struct jet_launch *call, size_t first,
                             size_t count)
{
    const struct jet_cpu_launch *launch = (const struct jet_cpu_launch *)event;
    run_rows(launch, launch->code, call, first, count);
}

cl_int jet_run_tiles(const struct jet_cpu_launch *launch, const struct jet_code *code, size_t first,
                     size_t count, struct jet_scratch *scratch)
{
    const struct jet_kernel_event *event = &launch->base;
    const struct jet_kernel_info *info = event->device_kernel->info;
    const struct jet_range *range = &event->range;
    struct jet_launch call;
    call.args = event->args;
    call.local_memory_size = local_memory_size(launch, &code->traits);
    call.private_memory_size = private_memory_size(launch, &code->traits);
    call.dimensions = range->dimensions;
    for (int d = 0; d < 3; d++) {
        call.global_offset[d] = range->offset[d];
        call.global_size[d] = range->global_size[d];
        call.enqueued_local_size[d] = range->local_size[d];
        call.group_count[d] = range->group_count[d];
        call.tile_size[d] = launch->tile_size[d];
    }

    alignas(JET_STORAGE_ALIGNMENT) char on_stack[BRIEF_SCRATCH_SIZE];
    size_t alignment = code->traits.alignment;
    size_t size = call.local_memory_size + call.private_memory_size + alignment - JET_STORAGE_ALIGNMENT;
    if (code->checked.table)
        size += jet_checked_scratch_size(event, &code->checked, &call);
    char *memory =
        scratch && (code->checked.table || uses_scratch(&code->traits)) ? reserve(scratch, size) : on_stack;
    if (!memory)
        return jet_refuse(
            event->base.context, CL_OUT_OF_RESOURCES,
            "the system refused the %zu bytes of local and private memory that kernel '%s' needs", size,
            info->name);
    memory += -(uintptr_t)memory & (alignment - 1);
    call.local_memory = memory;
    call.private_memory = memory + call.local_memory_size;

    uint64_t mode = jet_enter_float_mode(info->may_flush_denormals);
    cl_int status = CL_COMPLETE;
    if (code->checked.table)
        status = jet_run_checked(event, &code->checked, &call, first, count, run_checked_rows);
    else
        run_rows(launch, code, &call, first, count);
    jet_leave_float_mode(mode);
    if (code->traits.events & CL_HARDWARE_EVENT_SET_JETCL(PRINTF))
        jet_cpu_printf_flush();
    return status;
}
