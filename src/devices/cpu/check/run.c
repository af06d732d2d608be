#include "devices/cpu/check/run.h"

#include "support/arith.h"

#include <string.h>

enum {
    /* A loop that searches beyond its buffer finds only zeros, and might never end. */
    MAX_FAULTS = 1 << 16,
    /* Shadows are moved as vectors are. */
    SHADOW_ALIGNMENT = 128,
};

static _Thread_local struct jet_checked_run *current;

struct jet_checked_run *jet_current_run(void)
{
    return current;
}

static size_t call_size(const struct jet_kernel_event *launch)
{
    return sizeof(struct jet_checked_launch) +
           launch->device_kernel->info->arg_count * sizeof(struct jet_reach);
}

static size_t header_size(const struct jet_kernel_event *launch)
{
    size_t spans = launch->device_kernel->info->arg_count * sizeof(struct jet_span);
    return jet_round_up(call_size(launch) + spans, SHADOW_ALIGNMENT);
}

size_t jet_checked_scratch_size(const struct jet_kernel_event *launch, const struct jet_checked_code *code,
                                const struct jet_launch *call)
{
    return SHADOW_ALIGNMENT + header_size(launch) +
           code->table->plane_count * JET_SHADOW_SCALE * call->local_memory_size +
           (code->table->follows_local ? call->local_memory_size + 2 * (size_t)JET_SCRATCH_PADDING : 0);
}

void jet_clear_shadows(const struct jet_checked_run *run)
{
    memset((void *)run->call->shadow, 0, run->code->table->plane_count * run->call->plane_size);
}

void jet_count_fault(struct jet_checked_run *run, size_t weight)
{
    run->fault_count += weight;
    if (run->fault_count < MAX_FAULTS)
        return;
    /* What the rest would have written is no further fault. */
    for (uint32_t i = 0; i < run->launch->device_kernel->info->arg_count; i++)
        if (run->call->extents[i].unset)
            memset(run->call->extents[i].unset, 0, run->arguments[i].size);
    longjmp(run->abandon, 1);
}

static void describe_arguments(struct jet_checked_run *run)
{
    const struct jet_kernel_info *info = run->launch->device_kernel->info;
    for (uint32_t i = 0; i < info->arg_count; i++) {
        const struct jet_span *span = &run->arguments[i];
        uintptr_t pointer = span->start;
        if (info->args[i].kind == JET_ARG_POINTER)
            memcpy(&pointer, run->launch->args + info->args[i].offset, sizeof pointer);
        struct jet_reach *reach = &run->call->extents[i];
        reach->before = pointer - span->start;
        reach->size = span->kind == JET_FREED_SPAN ? 0 : span->size;
        reach->writable_size = span->is_read_only ? 0 : reach->size;
    }
}

/* Nothing of this frame is used after a jump back to it. */
static void run_until_abandoned(struct jet_checked_run *run, size_t first, size_t count,
                                jet_tile_runner run_tiles)
{
    if (setjmp(run->abandon) == 0)
        run_tiles(run->launch, &run->call->launch, first, count);
}

cl_int jet_run_checked(const struct jet_kernel_event *launch, const struct jet_checked_code *code,
                       const struct jet_launch *call, size_t first, size_t count, jet_tile_runner run_tiles)
{
    char *memory =
        (char *)jet_round_up((uintptr_t)call->private_memory + call->private_memory_size, SHADOW_ALIGNMENT);
    struct jet_checked_run run = {.launch = launch,
                                  .code = code,
                                  .call = (struct jet_checked_launch *)memory,
                                  .arguments = (struct jet_span *)(memory + call_size(launch))};
    *run.call = (struct jet_checked_launch){.launch = *call,
                                            .shadow = (uintptr_t)memory + header_size(launch),
                                            .plane_size = JET_SHADOW_SCALE * call->local_memory_size};
    run.call->unset_distance = run.call->shadow + code->table->plane_count * run.call->plane_size +
                               JET_SCRATCH_PADDING - (uintptr_t)call->local_memory;
    jet_join_shadows(&run, count);
    describe_arguments(&run);
    memset(call->local_memory, 0, code->local_size);
    jet_clear_shadows(&run);
    if (code->table->follows_local)
        jet_unset_local_memory(&run);

    /* A callback that hears of a fault may run a kernel of its own. */
    struct jet_checked_run *outer = current;
    current = &run;
    run_until_abandoned(&run, first, count, run_tiles);
    current = outer;
    jet_leave_shadows(&run, count);
    return run.has_faults ? JET_RAN_WITH_FAULTS : CL_COMPLETE;
}
