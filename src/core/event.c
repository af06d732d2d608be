#include "core/event.h"

#include "core/children/family.h"
#include "core/context.h"
#include "core/device.h"
#include "core/event_callbacks.h"
#include "core/queue.h"
#include "core/watcher.h"
#include "support/clock.h"
#include "support/futex.h"
#include "support/stack.h"

#include <stdlib.h>
#include <string.h>

/* Stands in `dependents` once the event has ended. */
static struct jet_edge no_more_dependents;

/* Commands that this thread has unblocked and will end itself. A list, since chains can be very long. */
static _Thread_local struct {
    cl_event first;
    cl_event last;
    bool draining;
} unblocked;

static void init_event(cl_event event, cl_context context, cl_command_type type, cl_int status)
{
    jet_object_init(&event->base, JET_EVENT, context);
    event->context = context;
    event->command_type = type;
    atomic_init(&event->status, status);
}

void *jet_command_create(size_t size, const struct jet_event_ops *ops, cl_command_queue queue,
                         cl_command_type type)
{
    /* Not calloc, which bypasses the allocator's per-thread cache. */
    cl_event event = malloc(size);
    if (!event)
        return NULL;
    explicit_bzero(event, size);
    init_event(event, queue->context, type, CL_QUEUED);
    event->ops = ops;
    event->queue = queue;
    jet_retain(queue);
    atomic_init(&event->blockers, 1);
    event->profiled =
        atomic_load_explicit(&queue->properties, memory_order_relaxed) & CL_QUEUE_PROFILING_ENABLE;
    if (atomic_load_explicit(&jet_watcher, memory_order_relaxed))
        event->id = jet_new_ids(1);
    return event;
}

void jet_command_discard(cl_event event)
{
    if (event->ops->finish)
        event->ops->finish(event);
    jet_event_release(event);
}

cl_event jet_user_event_create(cl_context context)
{
    cl_event event = calloc(1, sizeof *event);
    if (!event)
        return NULL;
    init_event(event, context, CL_COMMAND_USER, CL_SUBMITTED);
    event->cancels = true;
    jet_retain(context);
    return event;
}

/* Nobody can end this user event any more. Its callbacks must be called before it goes, so it fails. */
static void abandon(cl_event event)
{
    jet_object_init(&event->base, JET_EVENT, event->context);
    event->claimed = true;
    jet_event_finish(event, CL_INVALID_EVENT);
}

void jet_event_release(cl_event event)
{
    if (!jet_object_drop_unlisted(&event->base))
        return;
    if (event->callbacks && !jet_event_free_callbacks(event)) {
        abandon(event);
        return;
    }
    if (event->is_recorded && event->ops->finish)
        event->ops->finish(event);
    if (event->queue)
        jet_queue_release(event->queue);
    else
        jet_context_release(event->context);
    if (event->edges != event->inline_edges)
        free(event->edges);
    JET_IF_CHECKING(jet_note_dead_event(event));
    jet_object_free(event);
}

static void post_due_callbacks(cl_event event)
{
    if (atomic_load(&event->callbacks))
        jet_event_post_callbacks(event);
}

static void stamp(cl_event event, enum jet_event_time time)
{
    if (event->profiled)
        event->times[time] = jet_clock_ns();
}

/* Either this or a callback that is being added sees the other. That takes a fence, which most are spared. */
static void advance(cl_event event, cl_int status)
{
    if (event->is_unseen) {
        atomic_store_explicit(&event->status, status, memory_order_release);
        return;
    }
    atomic_store(&event->status, status);
    post_due_callbacks(event);
}

void jet_event_start(cl_event event)
{
    advance(event, CL_RUNNING);
    if (event->id)
        jet_tell_started(event);
    stamp(event, JET_TIME_STARTED);
}

static void unblock(cl_event event)
{
    /* The last one has nobody to race with, and nobody looks at the count again. */
    if (atomic_load_explicit(&event->blockers, memory_order_acquire) != 1 &&
        atomic_fetch_sub_explicit(&event->blockers, 1, memory_order_acq_rel) != 1)
        return;

    stamp(event, JET_TIME_SUBMITTED);
    if (event->brief && event->stack_size > 0 && event->stack_size > jet_stack_left())
        event->brief = false;
    if (event->units > 0 && !event->brief && !atomic_load(&event->doom)) {
        advance(event, CL_SUBMITTED);
        if (event->queue->device->ops->submit(event->queue->device, event))
            return;
    }
    event->next_ready = NULL;
    if (unblocked.first)
        unblocked.last->next_ready = event;
    else
        unblocked.first = event;
    unblocked.last = event;
}

static void pass_failure(cl_event blocker, cl_event waiter)
{
    jet_add_failure(&waiter->doom,
                    blocker->cancels ? JET_CANCELLED : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static void unblock_dependents(cl_event event, bool failed)
{
    struct jet_edge *newest_first = atomic_exchange(&event->dependents, &no_more_dependents);
    struct jet_edge *edge = NULL;
    while (newest_first) {
        struct jet_edge *next = newest_first->next;
        newest_first->next = edge;
        edge = newest_first;
        newest_first = next;
    }
    while (edge) {
        struct jet_edge *next = edge->next; /* the edge goes with its waiter */
        if (failed && edge->passes_failure)
            pass_failure(event, edge->waiter);
        unblock(edge->waiter);
        if (!event->queue)
            jet_event_release(event);
        edge = next;
    }
}

/* Returns the status that the application sees. */
static cl_int note_failure(cl_event command, cl_int status)
{
    command->cancels = status == JET_CANCELLED;
    bool only_joins_steps = command->is_step && command->units == 0;
    if (jet_public_status(status) == status && !only_joins_steps && !command->is_child)
        jet_queue_note_loss(command->queue, command);
    return jet_public_status(status);
}

/* Ends the event and drops the reference that kept it until now. The head of a family comes here again. */
static void end(cl_event event, cl_int status)
{
    bool is_member = atomic_load_explicit(&event->member, memory_order_relaxed);
    if (is_member && !event->is_child) {
        stamp(event, JET_TIME_WORK_ENDED);
        jet_family_note_run(event, status);
        return;
    }
    cl_int own_status = status;
    stamp(event, JET_TIME_ENDED);
    JET_IF_CHECKING(jet_note_ended(event, status));
    if (status < 0 && event->queue)
        status = note_failure(event, status);
    if (event->id)
        jet_tell_ended(event, status);
    if (event->queue && event->ops->finish)
        event->ops->finish(event);
    if (event->is_unseen)
        atomic_store_explicit(&event->status, status, memory_order_release);
    else
        atomic_store(&event->status, status);
    if (event->queue && !event->is_step && !event->is_child)
        jet_queue_remove(event->queue, event);
    unblock_dependents(event, status < 0);
    if (atomic_load(&event->has_sleepers))
        jet_futex_wake(&event->status, INT_MAX);
    post_due_callbacks(event);
    if (is_member)
        jet_family_note_run(event, own_status);
    jet_event_release(event);
}

static void drain_unblocked(void)
{
    bool was_draining = unblocked.draining;
    unblocked.draining = true;
    while (unblocked.first) {
        cl_event event = unblocked.first;
        unblocked.first = event->next_ready;
        cl_int doom = atomic_load(&event->doom);
        if (doom) {
            end(event, doom);
            continue;
        }
        jet_event_start(event);
        cl_device_id device = event->queue->device;
        if (event->ops->begin)
            event->ops->begin(event);
        else
            end(event, event->units > 0 ? device->ops->run_here(device, event) : CL_COMPLETE);
    }
    unblocked.draining = was_draining;
}

/* Inside a command the outer loop goes on, so that chains through tools and milestones use no stack either.
 */
static void drain_unless_nested(void)
{
    if (unblocked.first && !unblocked.draining)
        drain_unblocked();
}

void jet_event_finish(cl_event event, cl_int status)
{
    end(event, status);
    drain_unless_nested();
}

bool jet_user_event_finish(cl_event event, cl_int status)
{
    if (atomic_exchange(&event->claimed, true))
        return false;
    jet_retain(event);
    jet_event_finish(event, status);
    return true;
}

bool jet_may_use_any(cl_event event, const char *start, size_t size)
{
    (void)event, (void)start, (void)size;
    return true;
}

bool jet_event_reserve_edges(cl_event event, size_t count)
{
    event->edges = count <= JET_INLINE_EDGES ? event->inline_edges : malloc(count * sizeof *event->edges);
    return event->edges != NULL;
}

void jet_event_block_on(cl_event waiter, cl_event blocker, struct jet_edge *edge, bool passes_failure)
{
    *edge = (struct jet_edge){waiter, atomic_load(&blocker->dependents), passes_failure};
    atomic_fetch_add_explicit(&waiter->blockers, 1, memory_order_relaxed);
    /* A command holds itself until it ends. A user event is held by those that wait for it. */
    bool holds = !blocker->queue;
    if (holds)
        jet_retain(blocker);
    /* In a forked child, the thread that ended the blocker may never come to its dependents. */
    while (edge->next != &no_more_dependents && !jet_event_has_ended(blocker))
        if (atomic_compare_exchange_weak(&blocker->dependents, &edge->next, edge))
            return;

    atomic_fetch_sub_explicit(&waiter->blockers, 1, memory_order_relaxed);
    if (passes_failure && atomic_load(&blocker->status) < 0)
        pass_failure(blocker, waiter);
    if (holds)
        jet_event_release(blocker);
}

void jet_event_arm(cl_event event)
{
    stamp(event, JET_TIME_QUEUED);
    unblock(event);
    drain_unless_nested();
}

void jet_event_hold(cl_event event)
{
    atomic_fetch_add_explicit(&event->blockers, 1, memory_order_relaxed);
}

void jet_event_let_go(cl_event event)
{
    unblock(event);
    drain_unless_nested();
}

cl_int jet_event_wait(cl_event event)
{
    if (jet_event_has_ended(event))
        return atomic_load(&event->status);

    drain_unblocked();
    if (event->queue && !jet_event_has_ended(event))
        event->queue->device->ops->help(event->queue->device, event);
    return jet_event_sleep(event);
}

cl_int jet_event_sleep(cl_event event)
{
    drain_unblocked();
    atomic_store(&event->has_sleepers, true);
    /* Such a command ends without a fence, but takes this lock before it looks for sleepers. */
    if (event->is_unseen) {
        jet_lock(&event->queue->lock);
        jet_unlock(&event->queue->lock);
    }
    for (;;) {
        cl_int status = atomic_load(&event->status);
        if (status <= CL_COMPLETE)
            return status;
        jet_futex_wait(&event->status, status);
    }
}
