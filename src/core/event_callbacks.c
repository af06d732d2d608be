#include "core/event_callbacks.h"

#include "core/callbacks.h"
#include "core/context.h"

#include <stdlib.h>

struct registration {
    jet_event_callback_fn function;
    void *user_data;
    STAILQ_ENTRY(registration) in_line;
};

/* Under the context's lock. */
struct jet_event_callbacks {
    struct jet_callback base;
    cl_event event; /* retained while posted */
    int posted_in;  /* the fork generation, or 0 */
    STAILQ_HEAD(, registration) by_status[CL_SUBMITTED + 1];
};

/* The earliest status that has been reached and still has callbacks; -1 if there is none. */
static cl_int due_status(const struct jet_event_callbacks *callbacks, cl_int reached)
{
    for (cl_int status = CL_SUBMITTED; status >= CL_COMPLETE && status >= reached; status--)
        if (!STAILQ_EMPTY(&callbacks->by_status[status]))
            return status;
    return -1;
}

static void run_due(struct jet_callback *base)
{
    struct jet_event_callbacks *callbacks = (struct jet_event_callbacks *)base;
    cl_event event = callbacks->event;
    for (;;) {
        jet_lock(&event->context->lock);
        cl_int reached = atomic_load(&event->status);
        cl_int status = due_status(callbacks, reached);
        if (status < 0)
            break;
        struct registration *due = STAILQ_FIRST(&callbacks->by_status[status]);
        STAILQ_REMOVE_HEAD(&callbacks->by_status[status], in_line);
        jet_unlock(&event->context->lock);
        due->function(event, reached < 0 ? reached : status, due->user_data);
        free(due);
    }
    callbacks->posted_in = 0;
    jet_unlock(&event->context->lock);
    jet_event_release(event);
}

void jet_event_post_callbacks(cl_event event)
{
    struct jet_event_callbacks *callbacks = event->callbacks;
    jet_lock(&event->context->lock);
    bool posts = callbacks->posted_in != jet_fork_generation() && due_status(callbacks, event->status) >= 0;
    if (posts) {
        callbacks->posted_in = jet_fork_generation();
        jet_retain(event);
    }
    jet_unlock(&event->context->lock);
    if (posts)
        jet_callback_post(&callbacks->base);
}

/* Under the context's lock. */
static bool make_lists(cl_event event)
{
    struct jet_event_callbacks *callbacks = malloc(sizeof *callbacks);
    if (!callbacks)
        return false;
    *callbacks = (struct jet_event_callbacks){.base.run = run_due, .event = event};
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        STAILQ_INIT(&callbacks->by_status[status]);
    event->callbacks = callbacks;
    return true;
}

cl_int jet_event_add_callback(cl_event event, cl_int status, jet_event_callback_fn function, void *user_data)
{
    struct registration *added = malloc(sizeof *added);
    if (!added)
        return CL_OUT_OF_HOST_MEMORY;
    *added = (struct registration){.function = function, .user_data = user_data};

    jet_retain(event); /* the callback may release the application's reference */
    jet_lock(&event->context->lock);
    bool has_lists = event->callbacks || make_lists(event);
    struct jet_event_callbacks *callbacks = event->callbacks;
    if (has_lists)
        STAILQ_INSERT_TAIL(&callbacks->by_status[status], added, in_line);
    jet_unlock(&event->context->lock);
    if (has_lists)
        jet_event_post_callbacks(event);
    else
        free(added);
    jet_event_release(event);
    return has_lists ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

bool jet_event_free_callbacks(cl_event event)
{
    if (due_status(event->callbacks, CL_COMPLETE) >= 0)
        return false;
    free(event->callbacks);
    return true;
}
