/*
 * A milestone is a marker in each of its queues. With one queue, the marker is its event. With all, a user
 * event joins them: a marker that waited for the others would hold up its own queue.
 */
#include "core/milestone.h"

#include "core/queue.h"
#include "support/clock.h"

#include <stdlib.h>

struct jet_milestone {
    atomic_size_t holders; /* the markers that have not ended, and the caller until it hands over */
    _Atomic uint64_t time; /* the latest so far */
    bool timed;
    bool is_hidden; /* from tools: the application did not ask for its markers */
    cl_event join;  /* retained; NULL for one queue */
    jet_reached_fn reached;
    void *data;
};

struct marker {
    struct _cl_event base;
    struct jet_milestone *milestone;
};

static void end_join(cl_event join, uint64_t time)
{
    join->times[JET_TIME_SUBMITTED] = time;
    jet_user_event_finish(join, CL_COMPLETE);
}

static void let_go(struct jet_milestone *milestone)
{
    if (atomic_fetch_sub(&milestone->holders, 1) != 1)
        return;
    uint64_t time = atomic_load(&milestone->time);
    if (!milestone->is_hidden)
        JET_IF_CHECKING(jet_note_all_seen());
    if (milestone->reached)
        milestone->reached(milestone->data, time);
    if (milestone->join) {
        end_join(milestone->join, time);
        jet_event_release(milestone->join);
    }
    free(milestone);
}

/* Not a callback, which would run after clFinish has returned. */
static void finish_marker(cl_event event)
{
    struct jet_milestone *milestone = ((struct marker *)event)->milestone;
    uint64_t time = jet_milestone_time(event);
    uint64_t latest = atomic_load(&milestone->time);
    while (latest < time && !atomic_compare_exchange_weak(&milestone->time, &latest, time))
        continue;
    let_go(milestone);
}

static bool add_marker(struct jet_milestone *milestone, cl_command_queue queue, cl_event *event)
{
    static const struct jet_event_ops ops = {.finish = finish_marker};
    struct marker *marker = jet_command_create(sizeof *marker, &ops, queue, CL_COMMAND_MARKER);
    if (!marker)
        return false;
    marker->base.profiled = milestone->timed;
    if (milestone->is_hidden)
        marker->base.id = 0;
    marker->milestone = milestone;
    atomic_fetch_add(&milestone->holders, 1);
    return jet_queue_enqueue(&marker->base, &(struct jet_enqueue){.event = event}) == CL_SUCCESS;
}

static bool is_idle(cl_command_queue queue)
{
    jet_lock(&queue->lock);
    bool idle = !queue->newest;
    jet_unlock(&queue->lock);
    return idle;
}

static bool join_all_queues(struct jet_milestone *milestone, cl_context context, cl_event *event)
{
    milestone->time = milestone->timed ? jet_clock_ns() : 0;
    milestone->join = jet_user_event_create(context);
    size_t count = 0;
    cl_command_queue *queues = milestone->join ? jet_context_queues(context, &count) : NULL;
    if (!queues)
        return false;
    bool placed = true;
    for (size_t i = 0; i < count; i++) {
        placed = placed && (is_idle(queues[i]) || add_marker(milestone, queues[i], NULL));
        jet_queue_release(queues[i]);
    }
    free((void *)queues);
    if (placed) {
        jet_retain(milestone->join);
        *event = milestone->join;
    }
    return placed;
}

static struct jet_milestone *place(cl_context context, cl_command_queue queue, bool timed, bool is_hidden,
                                   cl_event *event)
{
    struct jet_milestone *milestone = malloc(sizeof *milestone);
    if (!milestone)
        return NULL;
    *milestone = (struct jet_milestone){.holders = 1, .timed = timed, .is_hidden = is_hidden};
    if (!(queue ? add_marker(milestone, queue, event) : join_all_queues(milestone, context, event))) {
        let_go(milestone);
        return NULL;
    }
    return milestone;
}

struct jet_milestone *jet_milestone_place(cl_context context, cl_command_queue queue, bool timed,
                                          cl_event *event)
{
    if (queue && timed)
        queue->has_timer = true;
    return place(context, queue, timed, false, event);
}

void jet_milestone_hand_over(struct jet_milestone *milestone, jet_reached_fn reached, void *data)
{
    milestone->reached = reached;
    milestone->data = data;
    let_go(milestone);
}

bool jet_after_commands(cl_context context, jet_reached_fn reached, void *data)
{
    cl_event event = NULL;
    struct jet_milestone *milestone = place(context, NULL, false, true, &event);
    if (!milestone)
        return false;
    jet_event_release(event);
    jet_milestone_hand_over(milestone, reached, data);
    return true;
}

cl_event jet_past_milestone(cl_context context, uint64_t time)
{
    cl_event event = jet_user_event_create(context);
    if (event)
        end_join(event, time);
    return event;
}
