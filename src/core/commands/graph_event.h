/* One submission of a graph. The queue sees one command; its steps are events that only devices see. */
#pragma once

#include "core/schedule.h"

/* Enqueues one command of that type, which runs every node. The queue has the graph's device.
 * Gives CL_INVALID_OPERATION unless the graph is final and has no empty node. */
cl_int jet_graph_submit(struct jet_graph *graph, cl_command_queue queue, cl_command_type type,
                        const struct jet_enqueue *how);

/* How a device does units of a recorded command. `worker` is its own. */
typedef cl_int (*jet_run_recorded_fn)(cl_event command, size_t first, size_t count, void *worker);

/* For devices: does units of an event whose `is_step` is set. */
cl_int jet_run_step(cl_event event, size_t first, size_t count, jet_run_recorded_fn run, void *worker);
cl_event jet_first_command_of_step(cl_event event);
