/* A timer event: a handle on the latest milestone that it was recorded at. */
#pragma once

#include "core/queue.h"
#include "support/lock.h"

#include <jetcl/timer.h>

struct _cl_timer_event_jetcl {
    struct jet_object base;
    cl_context context;
    cl_timer_event_flags_jetcl flags;
    struct jet_shared_timer *shared; /* NULL unless it is interprocess */

    struct jet_lock lock; /* guards what follows */
    /* Retained; NULL if there is none. If another process owns the timer event, this is the last stand-in
     * made for a queue to wait on. */
    cl_event record;
    uint64_t stand_in_for; /* the number of that stand-in's shared record */
};

cl_int jet_timer_event_create(cl_context context, cl_timer_event_flags_jetcl flags,
                              cl_timer_event_jetcl *timer);
cl_int jet_timer_event_import(cl_context context, int descriptor, cl_timer_event_jetcl *timer);
void jet_timer_event_release(cl_timer_event_jetcl timer);
/* Whether another process owns it. */
bool jet_timer_event_is_foreign(cl_timer_event_jetcl timer);

/* `queue` may be NULL, for all of the context's. On failure the earlier record stays. */
cl_int jet_timer_event_record(cl_timer_event_jetcl timer, cl_command_queue queue);
/* For one that is not interprocess. Takes over `record`, a milestone's event or NULL. */
void jet_timer_event_replace(cl_timer_event_jetcl timer, cl_event record);

/* CL_SUCCESS with the time, CL_TIMER_NOT_RECORDED_JETCL, CL_TIMER_NOT_READY_JETCL or
 * CL_TIMER_OWNER_LOST_JETCL. */
cl_int jet_timer_event_read(cl_timer_event_jetcl timer, uint64_t *time);
cl_int jet_timer_event_wait(cl_timer_event_jetcl timer);
/* After a wait: jet_queue_report_loss, for each queue that the record was made in. */
cl_int jet_timer_event_report_loss(cl_timer_event_jetcl timer);
/* A retained event that ends with the present record, or has ended if there is none. */
cl_int jet_timer_event_capture(cl_timer_event_jetcl timer, cl_event *event);
