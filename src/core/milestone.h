/* The point at which all the commands enqueued so far, in one queue or in all of a context's, have ended. */
#pragma once

#include "core/event.h"

struct jet_milestone;

/* Runs once, with no lock held, before the milestone's event is seen to end if that is still to come. */
typedef void (*jet_reached_fn)(void *data, uint64_t time);

/* `queue` may be NULL, for all. `*event`, which the caller releases, ends at the milestone; it never fails.
 * Returns NULL without memory, and otherwise needs a call of jet_milestone_hand_over. */
struct jet_milestone *jet_milestone_place(cl_context context, cl_command_queue queue, bool timed,
                                          cl_event *event);
/* Gives up the milestone. `reached` may be NULL. */
void jet_milestone_hand_over(struct jet_milestone *milestone, jet_reached_fn reached, void *data);

/* Calls `reached` once the commands that the context has now have ended. False, and no call, without memory.
 */
bool jet_after_commands(cl_context context, jet_reached_fn reached, void *data);

/* For the event of a timed milestone that has been reached. It is the moment at which the marker's last
 * blocker ended, so it leaves out that command's callbacks. */
static inline uint64_t jet_milestone_time(cl_event event)
{
    return event->times[JET_TIME_SUBMITTED];
}

/* The event of a milestone that was reached at `time`. NULL without memory. */
cl_event jet_past_milestone(cl_context context, uint64_t time);
