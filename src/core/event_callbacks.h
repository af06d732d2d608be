/* What clSetEventCallback registers. One event's callbacks run one at a time: by status, and then oldest
 * first. */
#pragma once

#include "core/event.h"

typedef void(CL_CALLBACK *jet_event_callback_fn)(cl_event event, cl_int status, void *user_data);

cl_int jet_event_add_callback(cl_event event, cl_int status, jet_event_callback_fn function, void *user_data);

/* For events that have callbacks: the status has changed. */
void jet_event_post_callbacks(cl_event event);
/* Likewise: the last reference is gone. False if some are still to be called, and nothing was freed. */
bool jet_event_free_callbacks(cl_event event);
