#include "core/timer_event.h"

#include "core/context.h"
#include "core/milestone.h"
#include "core/queue.h"
#include "core/shared_timer.h"
#include "support/clock.h"
#include "support/futex.h"
#include "support/thread.h"

#include <stdlib.h>

enum {
    /* About what it costs to sleep and be woken. */
    SPIN_NS = 50000,
};

/* One record of a shared timer, for whoever ends it or waits for it. */
struct shared_record {
    struct jet_shared_timer *shared; /* retained */
    uint64_t number;
    cl_event stand_in; /* retained; only for a waiter */
};

/* Takes over `shared`, also on failure. */
static cl_int create(cl_context context, cl_timer_event_flags_jetcl flags, struct jet_shared_timer *shared,
                     cl_timer_event_jetcl *timer)
{
    cl_timer_event_jetcl created = calloc(1, sizeof *created);
    if (!created) {
        if (shared)
            jet_shared_timer_release(shared);
        return CL_OUT_OF_HOST_MEMORY;
    }
    jet_object_init(&created->base, JET_TIMER_EVENT, context);
    jet_retain(context);
    created->context = context;
    created->flags = flags;
    created->shared = shared;
    *timer = created;
    return CL_SUCCESS;
}

cl_int jet_timer_event_create(cl_context context, cl_timer_event_flags_jetcl flags,
                              cl_timer_event_jetcl *timer)
{
    struct jet_shared_timer *shared = NULL;
    cl_int error =
        flags & CL_TIMER_EVENT_INTERPROCESS_JETCL ? jet_shared_timer_create(flags, &shared) : CL_SUCCESS;
    if (error != CL_SUCCESS)
        return jet_refuse(context, error,
                          "the system refused the two descriptors, one of them from /proc, that an "
                          "interprocess timer event needs");
    return create(context, flags, shared, timer);
}

cl_int jet_timer_event_import(cl_context context, int descriptor, cl_timer_event_jetcl *timer)
{
    struct jet_shared_timer *shared = NULL;
    cl_int error = jet_shared_timer_open(descriptor, &shared);
    if (error != CL_SUCCESS)
        return jet_refuse(context, error, "descriptor %d %s", descriptor,
                          error == CL_INVALID_VALUE ? "is not that of a timer event"
                                                    : "cannot be copied and mapped");
    return create(context, jet_shared_timer_flags(shared), shared, timer);
}

void jet_timer_event_release(cl_timer_event_jetcl timer)
{
    if (!jet_object_drop(&timer->base))
        return;
    if (timer->record)
        jet_event_release(timer->record);
    if (timer->shared)
        jet_shared_timer_release(timer->shared);
    jet_lock_finish(&timer->lock);
    jet_context_release(timer->context);
    jet_object_free(timer);
}

bool jet_timer_event_is_foreign(cl_timer_event_jetcl timer)
{
    return timer->shared && !jet_shared_timer_is_owned(timer->shared);
}

/* Ends the caller's hold on the lock too, since releasing an event can run the application's callbacks. */
static void replace_and_unlock(cl_timer_event_jetcl timer, cl_event record)
{
    cl_event replaced = timer->record;
    timer->record = record;
    jet_unlock(&timer->lock);
    if (replaced)
        jet_event_release(replaced);
}

void jet_timer_event_replace(cl_timer_event_jetcl timer, cl_event record)
{
    jet_lock(&timer->lock);
    replace_and_unlock(timer, record);
}

static void publish(void *data, uint64_t time)
{
    struct shared_record *record = data;
    jet_shared_timer_end(record->shared, record->number, time);
    jet_shared_timer_release(record->shared);
    free(record);
}

static cl_int record_shared(cl_timer_event_jetcl timer, struct jet_milestone *milestone, cl_event event)
{
    struct shared_record *record = malloc(sizeof *record);
    jet_lock(&timer->lock);
    uint64_t number = record ? jet_shared_timer_begin(timer->shared) : 0;
    if (number == 0) {
        jet_unlock(&timer->lock);
        jet_milestone_hand_over(milestone, NULL, NULL);
        jet_event_release(event);
        free(record);
        return jet_refuse(
            timer->context, CL_OUT_OF_RESOURCES,
            "there is no memory for the record, or the timer event's descriptors have been closed");
    }
    *record = (struct shared_record){.shared = timer->shared, .number = number};
    jet_shared_timer_retain(timer->shared);
    replace_and_unlock(timer, event);
    jet_milestone_hand_over(milestone, publish, record);
    return CL_SUCCESS;
}

cl_int jet_timer_event_record(cl_timer_event_jetcl timer, cl_command_queue queue)
{
    cl_event event = NULL;
    struct jet_milestone *milestone = jet_milestone_place(
        timer->context, queue, !(timer->flags & CL_TIMER_EVENT_DISABLE_TIMING_JETCL), &event);
    if (!milestone)
        return CL_OUT_OF_HOST_MEMORY;
    if (timer->shared)
        return record_shared(timer, milestone, event);
    jet_milestone_hand_over(milestone, NULL, NULL);
    jet_timer_event_replace(timer, event);
    return CL_SUCCESS;
}

cl_int jet_timer_event_read(cl_timer_event_jetcl timer, uint64_t *time)
{
    /* The owner reads what the others read, so that no process sees a record end before another. */
    if (timer->shared)
        return jet_shared_timer_read(timer->shared, time);

    jet_lock(&timer->lock);
    cl_int state = timer->record ? CL_TIMER_NOT_READY_JETCL : CL_TIMER_NOT_RECORDED_JETCL;
    if (timer->record && jet_event_has_ended(timer->record)) {
        *time = jet_milestone_time(timer->record);
        state = CL_SUCCESS;
    }
    jet_unlock(&timer->lock);
    return state;
}

static cl_event retain_record(cl_timer_event_jetcl timer)
{
    jet_lock(&timer->lock);
    cl_event record = timer->record;
    if (record)
        jet_retain(record);
    jet_unlock(&timer->lock);
    return record;
}

static uint64_t end_of_spin(cl_timer_event_jetcl timer)
{
    return timer->flags & CL_TIMER_EVENT_BLOCKING_SYNC_JETCL ? 0 : jet_clock_ns() + SPIN_NS;
}

static cl_int wait_for_owner(cl_timer_event_jetcl timer)
{
    uint64_t number = jet_shared_timer_pending(timer->shared);
    if (number == 0)
        return CL_SUCCESS;
    uint64_t deadline = end_of_spin(timer);
    while (jet_shared_timer_pending(timer->shared) == number && jet_clock_ns() < deadline)
        jet_spin_pause();
    return jet_shared_timer_wait(timer->shared, number);
}

cl_int jet_timer_event_wait(cl_timer_event_jetcl timer)
{
    if (jet_timer_event_is_foreign(timer))
        return wait_for_owner(timer);
    cl_event record = retain_record(timer);
    if (!record)
        return CL_SUCCESS;

    if (record->queue && !(timer->flags & CL_TIMER_EVENT_BLOCKING_SYNC_JETCL)) {
        /* The queue's device has work for this thread, and spins when it has none. */
        jet_event_wait(record);
    } else {
        uint64_t deadline = end_of_spin(timer);
        while (!jet_event_has_ended(record) && jet_clock_ns() < deadline)
            jet_spin_pause();
        jet_event_sleep(record);
    }
    jet_event_release(record);
    return CL_SUCCESS;
}

static cl_int report_losses(cl_context context)
{
    size_t count = 0;
    cl_command_queue *queues = jet_context_queues(context, &count);
    cl_int error = queues ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < count; i++) {
        if (jet_queue_report_loss(queues[i], UINT64_MAX) != CL_SUCCESS)
            error = CL_OUT_OF_RESOURCES;
        jet_queue_release(queues[i]);
    }
    free((void *)queues);
    return error;
}

cl_int jet_timer_event_report_loss(cl_timer_event_jetcl timer)
{
    cl_event record = jet_timer_event_is_foreign(timer) ? NULL : retain_record(timer);
    if (!record)
        return CL_SUCCESS;
    cl_int error = record->queue ? jet_queue_report_loss(record->queue, record->sequence)
                                 : report_losses(timer->context);
    jet_event_release(record);
    return error;
}

static void *watch(void *data)
{
    struct shared_record *record = data;
    cl_int status = jet_shared_timer_wait(record->shared, record->number);
    jet_shared_timer_release(record->shared);
    jet_user_event_finish(record->stand_in, status);
    jet_event_release(record->stand_in);
    free(record);
    return NULL;
}

/* A user event that a thread ends when another process's record has ended. NULL without resources. */
static cl_event make_stand_in(cl_timer_event_jetcl timer, uint64_t number)
{
    struct shared_record *record = malloc(sizeof *record);
    cl_event stand_in = record ? jet_user_event_create(timer->context) : NULL;
    if (stand_in) {
        stand_in->cancels = false;
        *record = (struct shared_record){timer->shared, number, stand_in};
        jet_shared_timer_retain(timer->shared);
        jet_retain(stand_in);
        if (jet_start_thread("jetcl-timer", NULL, watch, record))
            return stand_in;
        jet_shared_timer_release(timer->shared);
        jet_event_release(stand_in);
        jet_event_release(stand_in);
    }
    free(record);
    return NULL;
}

/* All the waits for one record share a stand-in, and so a thread. */
static cl_int capture_foreign(cl_timer_event_jetcl timer, uint64_t number, cl_event *event)
{
    jet_lock(&timer->lock);
    *event = timer->stand_in_for == number ? timer->record : make_stand_in(timer, number);
    if (!*event) {
        jet_unlock(&timer->lock);
        return jet_refuse(timer->context, CL_OUT_OF_RESOURCES,
                          "there is no thread to wait for the timer event's owner");
    }
    jet_retain(*event);
    if (*event == timer->record) {
        jet_unlock(&timer->lock);
    } else {
        timer->stand_in_for = number;
        replace_and_unlock(timer, *event);
    }
    return CL_SUCCESS;
}

cl_int jet_timer_event_capture(cl_timer_event_jetcl timer, cl_event *event)
{
    bool foreign = jet_timer_event_is_foreign(timer);
    uint64_t number = foreign ? jet_shared_timer_pending(timer->shared) : 0;
    if (number > 0)
        return capture_foreign(timer, number, event);
    *event = foreign ? NULL : retain_record(timer);
    if (!*event)
        *event = jet_past_milestone(timer->context, 0);
    return *event ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}
