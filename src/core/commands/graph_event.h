/* One submission of a graph. The queue sees one command; its steps are events that only devices see. */
#pragma once

#include "core/schedule.h"

/* Returns NULL without memory. */
cl_event jet_graph_event_create(cl_command_queue queue, cl_command_type type, struct jet_schedule *schedule);

/* How a device does units of a recorded command. `worker` is its own. */
typedef cl_int (*jet_run_recorded_fn)(cl_event command, size_t first, size_t count, void *worker);

/* For devices: does units of an event whose `is_step` is set. */
cl_int jet_run_step(cl_event event, size_t first, size_t count, jet_run_recorded_fn run, void *worker);
