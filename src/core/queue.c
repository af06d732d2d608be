#include "core/queue.h"

#include "core/callbacks.h"
#include "core/context.h"
#include "core/device.h"
#include "core/graph.h"
#include "core/watcher.h"
#include "support/arith.h"

#include <stdlib.h>
#include <string.h>

static struct jet_lock all_queues_lock;
static LIST_HEAD(, _cl_command_queue) all_queues;

cl_command_queue jet_queue_create(cl_context context, cl_device_id device,
                                  cl_command_queue_properties properties,
                                  const cl_queue_properties *property_list, size_t property_list_size)
{
    cl_command_queue queue = calloc(1, sizeof *queue + property_list_size);
    if (!queue)
        return NULL;
    jet_object_init(&queue->base, JET_QUEUE, context);
    jet_retain(context);
    queue->context = context;
    jet_device_retain(device);
    queue->device = device;
    queue->id = jet_new_ids(1);
    atomic_init(&queue->properties, properties);
    if (property_list_size > 0) {
        queue->property_list = memcpy(queue + 1, property_list, property_list_size);
        queue->property_list_size = property_list_size;
    }
    jet_lock(&all_queues_lock);
    LIST_INSERT_HEAD(&all_queues, queue, among_all);
    jet_unlock(&all_queues_lock);
    return queue;
}

void jet_queue_release(cl_command_queue queue)
{
    if (!jet_object_drop(&queue->base))
        return;
    jet_lock(&all_queues_lock);
    LIST_REMOVE(queue, among_all);
    jet_unlock(&all_queues_lock);
    jet_lock_finish(&queue->lock);
    jet_device_release(queue->device);
    jet_context_release(queue->context);
    JET_IF_CHECKING(jet_note_dead_queue(queue));
    jet_object_free(queue);
}

/* False if the last reference is gone, and the queue is about to leave the list. */
static bool retain_if_alive(cl_command_queue queue)
{
    unsigned references = atomic_load(&queue->base.references);
    while (references > 0)
        if (atomic_compare_exchange_weak(&queue->base.references, &references, references + 1))
            return true;
    return false;
}

cl_command_queue *jet_context_queues(cl_context context, size_t *count)
{
    jet_lock(&all_queues_lock);
    size_t room = 1;
    for (cl_command_queue queue = LIST_FIRST(&all_queues); queue; queue = LIST_NEXT(queue, among_all))
        room += queue->context == context;
    cl_command_queue *queues = (cl_command_queue *)malloc(room * sizeof(cl_command_queue));
    *count = 0;
    for (cl_command_queue queue = LIST_FIRST(&all_queues); queue; queue = LIST_NEXT(queue, among_all))
        if (queues && queue->context == context && retain_if_alive(queue))
            queues[(*count)++] = queue;
    jet_unlock(&all_queues_lock);
    return queues;
}

/* Finds the unbroken run of commands before this one that its wait list leads to. */
static uint64_t find_first_needed(cl_event command, const struct jet_enqueue *how)
{
    uint64_t first = command->sequence;
    for (cl_uint i = how->wait_count; i-- > 0;) {
        cl_event other = how->wait_list[i];
        if (other->queue == command->queue && other->sequence + 1 >= first)
            first = jet_min(first, other->needs_from);
    }
    return first;
}

/* Under the queue's lock. False without memory. */
static bool link_command(cl_command_queue queue, cl_event command, const struct jet_enqueue *how)
{
    bool in_order = !(atomic_load_explicit(&queue->properties, memory_order_relaxed) &
                      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    bool joins = command->command_type == CL_COMMAND_MARKER || command->command_type == CL_COMMAND_BARRIER;
    command->follows_all = in_order || (joins && how->wait_count == 0);

    cl_event newest = command->follows_all ? queue->newest : queue->fence;
    size_t predecessors = newest != NULL;
    if (command->follows_all)
        for (cl_event other = newest; other && !other->follows_all && other->older; other = other->older)
            predecessors++;
    if (!jet_event_reserve_edges(command, how->wait_count + predecessors))
        return false;

    struct jet_edge *edge = command->edges;
    for (cl_uint i = 0; i < how->wait_count; i++)
        jet_event_block_on(command, how->wait_list[i], edge++, true);
    for (cl_event other = newest; predecessors > 0; predecessors--, other = other->older)
        jet_event_block_on(command, other, edge++, false);

    command->sequence = ++queue->enqueued_count;
    command->needs_from = command->follows_all ? 0 : find_first_needed(command, how);
    command->older = queue->newest;
    if (command->older)
        command->older->newer = command;
    atomic_store_explicit(&queue->newest, command, memory_order_release);
    if (in_order || command->command_type == CL_COMMAND_BARRIER)
        queue->fence = command;
    return true;
}

cl_int jet_queue_enqueue(cl_event command, const struct jet_enqueue *how)
{
    if (how->recording)
        return jet_graph_add(how->recording, command->command_type, command);

    cl_command_queue queue = command->queue;
    command->is_unseen = !how->event;
    jet_lock(&queue->lock);
    bool linked = link_command(queue, command, how);
    jet_unlock(&queue->lock);
    if (!linked) {
        jet_command_discard(command);
        return CL_OUT_OF_HOST_MEMORY;
    }

    JET_IF_CHECKING(jet_note_enqueued(command, how));
    if (command->id)
        JET_TELL_WATCHER(command_enqueued, command, how);
    if (how->event || how->blocking)
        jet_retain(command);
    if (how->event && !how->blocking)
        *how->event = jet_hand_over(command);
    jet_event_arm(command);
    if (!how->blocking)
        return CL_SUCCESS;

    cl_int status = jet_event_wait(command);
    JET_IF_CHECKING(jet_note_seen(command));
    jet_callbacks_linger();
    cl_int loss = jet_queue_report_loss(queue, command->sequence);
    if (status == CL_COMPLETE)
        status = loss;
    if (how->event && status == CL_COMPLETE)
        *how->event = jet_hand_over(command);
    else
        jet_event_release(command);
    return status;
}

void jet_queue_remove(cl_command_queue queue, cl_event command)
{
    jet_lock(&queue->lock);
    if (command->older)
        command->older->newer = command->newer;
    if (command->newer)
        command->newer->older = command->older;
    else
        atomic_store_explicit(&queue->newest, command->older, memory_order_release);
    if (queue->fence == command)
        queue->fence = NULL;
    jet_unlock(&queue->lock);
}

void jet_queue_note_loss(cl_command_queue queue, cl_event command)
{
    jet_lock(&queue->lock);
    uint64_t first = atomic_load(&queue->first_loss);
    atomic_store(&queue->first_loss, first ? jet_min(first, command->sequence) : command->sequence);
    queue->last_loss = first ? jet_max(queue->last_loss, command->sequence) : command->sequence;
    jet_unlock(&queue->lock);
}

cl_int jet_queue_report_loss(cl_command_queue queue, uint64_t sequence)
{
    if (!atomic_load(&queue->first_loss))
        return CL_SUCCESS;
    jet_lock(&queue->lock);
    uint64_t first = atomic_load(&queue->first_loss);
    bool is_due = first != 0 && first <= sequence;
    if (is_due)
        atomic_store(&queue->first_loss, sequence < queue->last_loss ? sequence + 1 : 0);
    jet_unlock(&queue->lock);
    if (!is_due)
        return CL_SUCCESS;
    return jet_refuse(queue->context, CL_OUT_OF_RESOURCES,
                      "a command of the queue could not run, so what it was to write is stale");
}

/* The newest command up to `sequence` that has not ended, retained; or NULL. */
static cl_event find_unfinished(cl_command_queue queue, uint64_t sequence)
{
    if (!queue->newest)
        return NULL;
    jet_lock(&queue->lock);
    cl_event command = queue->newest;
    while (command && (command->sequence > sequence || jet_event_has_ended(command)))
        command = command->older;
    if (command)
        jet_retain(command);
    jet_unlock(&queue->lock);
    return command;
}

cl_int jet_queue_finish(cl_command_queue queue)
{
    cl_event awaited = NULL; /* it keeps the queue, which a callback may release */
    for (;;) {
        cl_event command = find_unfinished(queue, awaited ? awaited->sequence : UINT64_MAX);
        if (!command)
            JET_IF_CHECKING(jet_note_finished(queue));
        cl_int loss = command ? CL_SUCCESS : jet_queue_report_loss(queue, UINT64_MAX);
        if (awaited)
            jet_event_release(awaited);
        if (!command)
            return loss;

        awaited = command;
        atomic_store_explicit(&awaited->is_awaited_with_all, true, memory_order_relaxed);
        jet_event_wait(awaited);
    }
}

void jet_queue_wait_for_users(cl_command_queue queue, const char *start, size_t size)
{
    for (uint64_t before = UINT64_MAX;;) {
        jet_lock(&queue->lock);
        cl_event user = queue->newest;
        while (user &&
               !(user->sequence < before && user->ops->may_use && user->ops->may_use(user, start, size)))
            user = user->older;
        if (user)
            jet_retain(user);
        jet_unlock(&queue->lock);
        if (!user)
            return;
        jet_event_wait(user);
        before = user->sequence;
        jet_event_release(user);
    }
}
