#include "devices/cpu/device_enqueue.h"

#include "core/children/family.h"
#include "core/commands/graph_event.h"
#include "core/device_queue.h"
#include "core/queue.h"
#include "devices/cpu/code/program.h"
#include "devices/cpu/tiling.h"
#include "support/arith.h"

static _Thread_local const struct jet_parent *current;

struct worker {
    struct jet_scratch *scratch;
    jet_run_fn run;
};

static cl_int run_child(cl_event child, void *argument)
{
    const struct worker *worker = argument;
    return jet_run_in_family(child, 0, child->units, worker->scratch, worker->run);
}

cl_int jet_run_in_family(cl_event event, size_t first, size_t count, struct jet_scratch *scratch,
                         jet_run_fn run)
{
    if (jet_is_brood(event)) {
        jet_run_brood(event, first, count, run_child, &(struct worker){scratch, run});
        return CL_COMPLETE;
    }
    struct jet_parent parent = {
        event, jet_as_kernel_event(event->is_step ? jet_first_command_of_step(event) : event)};
    /* A callback may run a kernel of its own. */
    const struct jet_parent *outer = current;
    current = &parent;
    cl_int status = run(event, first, count, scratch);
    current = outer;
    return status;
}

/* A command buffer may have been recorded before there was one. */
uint64_t jet_cpu_default_queue(void)
{
    return current->launch->default_queue
               ?: jet_default_queue_id(current->event->context, current->event->queue->device);
}

int64_t jet_cpu_enqueue(uint64_t queue, const struct jet_ndrange *range, int block, const char *arguments,
                        uint32_t wait_count, const int64_t *wait_list, uint32_t wants_event)
{
    return jet_enqueue_child(current, &(struct jet_child_request){queue, block, range, arguments, wait_count,
                                                                  wait_list, wants_event});
}

static size_t count_group(const struct jet_device_kernel *block, const struct jet_ndrange *range)
{
    size_t global_size[3], size[3];
    for (unsigned d = 0; d < 3; d++) {
        global_size[d] = d < range->dimensions ? jet_max(range->global_size[d], 1) : 1;
        size[d] = d < range->dimensions ? range->local_size[d] : 1;
    }
    if (size[0] == 0)
        jet_choose_group_size(current->event->queue->device, block, global_size, size);
    return size[0] * size[1] * size[2];
}

uint32_t jet_cpu_describe_block(uint32_t block, enum jet_block_question question,
                                const struct jet_ndrange *range)
{
    const struct jet_cpu_program *program =
        ((const struct jet_cpu_kernel *)current->launch->device_kernel)->program;
    const struct jet_device_kernel *kernel =
        &program->kernels[jet_visible_kernel_count(program->base.module) + block].base;
    switch (question) {
    case JET_BLOCK_GROUP_SIZE:
        return kernel->max_group_size;
    case JET_BLOCK_GROUP_MULTIPLE:
        return kernel->preferred_group_multiple;
    case JET_BLOCK_SUB_GROUP_SIZE:
        return kernel->sub_group_size;
    default:
        return jet_divide_up(count_group(kernel, range), kernel->sub_group_size);
    }
}

int64_t jet_cpu_create_user_event(void)
{
    return jet_create_device_event(current);
}

uint32_t jet_cpu_count_references(int64_t event, int change)
{
    return jet_count_event_references(current, event, change);
}

void jet_cpu_set_user_event(int64_t event, int status)
{
    jet_set_device_event(current, event, status);
}

void jet_cpu_capture_times(int64_t event, void *times)
{
    jet_capture_event_times(current, event, times);
}
