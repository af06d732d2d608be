/* A command that does no work and only takes its place in the order: a marker, barrier or migration. */
#pragma once

#include "core/queue.h"

cl_int jet_enqueue_marker(cl_command_queue queue, cl_command_type type, const struct jet_enqueue *how);
/* The same for a command that names memory objects, which it keeps until it has ended. */
cl_int jet_enqueue_marker_for(cl_command_queue queue, cl_command_type type, cl_uint count,
                              const cl_mem *objects, const struct jet_enqueue *how);
