/* What a kernel's call of enqueue_kernel or enqueue_marker does. Nothing starts here. */
#include "core/children/members.h"

#include "core/context.h"
#include "core/device_queue.h"
#include "core/memory.h"
#include "core/queue.h"
#include "support/arith.h"

#include <string.h>

static int refuse(const struct jet_parent *parent, enum jet_enqueue_error error, const char *reason)
{
    return jet_refuse(parent->event->context, error, "kernel '%s' cannot enqueue a command: %s",
                      parent->launch->kernel->info->name, reason);
}

static cl_kernel find_block(struct jet_family *family, uint32_t number)
{
    cl_kernel known = family->blocks[number];
    if (known)
        return known;
    cl_kernel block = jet_block_create(family->launch->kernel->program, family->event->queue->device, number);
    if (!block || atomic_compare_exchange_strong(&family->blocks[number], &known, block))
        return block;
    jet_kernel_release(block);
    return known;
}

/* The object of the head's that the value leads to, which tells the device what a child can reach. NULL in
 * doubt. */
static cl_mem find_memory(const struct jet_kernel_event *head, uintptr_t value)
{
    cl_mem found = NULL;
    for (uint32_t i = 0; i < head->kernel->info->arg_count; i++) {
        cl_mem memory = head->memories[i];
        if (!memory || memory == found)
            continue;
        if (memory->type != CL_MEM_OBJECT_BUFFER && value == (uintptr_t)memory->kernel_value)
            return memory;
        if (memory->type != CL_MEM_OBJECT_BUFFER || value - (uintptr_t)memory->data > memory->size)
            continue;
        cl_mem whole = memory->parent ?: memory;
        if (found && (found->parent ?: found) != whole)
            return NULL;
        found = found ? whole : memory;
    }
    return found;
}

static int take_arguments(const struct jet_parent *parent, const struct jet_family *family,
                          struct jet_kernel_event *launch, const char *arguments)
{
    const struct jet_kernel_info *info = launch->kernel->info;
    size_t local_limit = launch->base.queue->device->info.local_memory_size, local_size = info->local_size;
    memcpy(launch->args, arguments, info->arg_block_size);
    for (uint32_t i = 0; i < info->arg_count; i++) {
        enum jet_arg_kind kind = info->args[i].kind;
        if (kind == JET_ARG_VALUE)
            continue;
        uint64_t value;
        memcpy(&value, arguments + info->args[i].offset, sizeof value);
        if (kind == JET_ARG_LOCAL) {
            if (value == 0)
                return refuse(parent, JET_INVALID_ARG_SIZE, "the size of a local argument is 0");
            local_size += jet_min(value, local_limit + 1);
            jet_place_local_argument(launch, i, value);
        } else if (kind != JET_ARG_SAMPLER && kind != JET_ARG_QUEUE) {
            launch->memories[i] = find_memory(family->launch, value);
        }
    }
    return local_size > local_limit
               ? refuse(parent, JET_OUT_OF_RESOURCES, "the block needs too much local memory")
               : 0;
}

static int add_launch(const struct jet_parent *parent, struct jet_member *member,
                      const struct jet_child_request *request)
{
    struct jet_family *family = member->family;
    cl_command_queue queue = family->event->queue;
    cl_kernel block =
        (uint32_t)request->block < family->block_count ? find_block(family, request->block) : NULL;
    struct jet_kernel_event *launch =
        block ? jet_kernel_event_allocate(queue, block, CL_COMMAND_NDRANGE_KERNEL) : NULL;
    if (!launch)
        return refuse(parent, JET_OUT_OF_RESOURCES, "there is not enough memory");
    cl_event event = member->launch = &launch->base;
    event->is_child = event->in_family = true;
    event->sequence = family->event->sequence;
    event->profiled = request->wants_event;
    atomic_init(&event->member, member);
    launch->device_kernel = jet_kernel_for_device(block, queue->device);
    launch->default_queue = family->launch->default_queue;

    const struct jet_ndrange *range = request->range;
    if (jet_set_range(launch, &(struct jet_range_request){
                                  range->dimensions, range->offset, range->global_size,
                                  range->local_size[0] ? range->local_size : NULL}) != CL_SUCCESS)
        return JET_INVALID_NDRANGE;
    const size_t *size = launch->range.global_size;
    member->weight = jet_min(size[0] * size[1] * size[2], UINT32_MAX);
    member->launch_size = (char *)(launch->memories + block->info->arg_count) - (char *)launch;
    return take_arguments(parent, family, launch, request->arguments);
}

static void drop_launch(struct jet_member *member)
{
    if (member->launch)
        jet_command_discard(member->launch);
    member->launch = NULL;
    member->launch_size = 0;
}

/* Under the lock. */
static int64_t adopt(struct jet_member *member, const struct jet_child_request *request, const char **reason)
{
    struct jet_family *family = member->family;
    *reason = "its wait list has an entry that is no event";
    for (uint32_t i = 0; i < request->wait_count; i++)
        if (!jet_find_event(family, request->wait_list[i]))
            return JET_INVALID_EVENT_WAIT_LIST;
    *reason = "the commands that descend from one launch would take over 1 GiB";
    if (family->size + member->size + member->launch_size > JET_DEVICE_QUEUE_SIZE)
        return JET_DEVICE_QUEUE_FULL;
    *reason = "there is not enough memory";
    if (request->wants_event && !jet_list_event(member))
        return JET_EVENT_ALLOCATION_FAILURE;

    family->size += member->size + member->launch_size;
    struct jet_wait *waits = (struct jet_wait *)(member + 1);
    for (uint32_t i = 0; i < request->wait_count; i++)
        jet_wait_for_member(member, &waits[i], jet_find_event(family, request->wait_list[i]));
    member->parent->unfinished++;
    STAILQ_INSERT_TAIL(&member->parent->children, member, in_line);
    return member->handle;
}

int64_t jet_enqueue_child(const struct jet_parent *parent, const struct jet_child_request *request)
{
    if (!request->queue)
        return refuse(parent, JET_INVALID_QUEUE,
                      "its queue is CLK_NULL_QUEUE; the host may have made no default queue");
    if ((request->wait_count == 0) != (request->wait_list == NULL) ||
        (request->block == JET_NO_BLOCK && !request->wait_list))
        return refuse(parent, JET_INVALID_EVENT_WAIT_LIST, "its wait list is missing, or has no events");
    struct jet_member *elder = jet_member_of(parent);
    size_t size = sizeof *elder + request->wait_count * sizeof(struct jet_wait);
    struct jet_member *member = elder ? malloc(size) : NULL;
    if (!member)
        return refuse(parent, JET_OUT_OF_RESOURCES, "there is not enough memory");
    struct jet_family *family = elder->family;
    *member =
        (struct jet_member){.family = family, .parent = elder, .size = size, .blockers = 1, .unfinished = 1};
    STAILQ_INIT(&member->children);

    int64_t result = request->block == JET_NO_BLOCK ? 0 : add_launch(parent, member, request);
    /* An empty range only orders others. */
    if (member->weight == 0)
        drop_launch(member);
    if (result == 0) {
        const char *reason;
        jet_lock(&family->lock);
        result = adopt(member, request, &reason);
        jet_unlock(&family->lock);
        if (result < 0)
            refuse(parent, (enum jet_enqueue_error)result, reason);
    }
    if (result < 0) {
        drop_launch(member);
        free(member);
    }
    return result;
}
