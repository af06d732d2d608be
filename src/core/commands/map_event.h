/* Mapping hands out a pointer into the object's own memory, so both commands only take their place in the
 * order. */
#pragma once

#include "core/memory.h"
#include "core/queue.h"

cl_int jet_enqueue_map(cl_command_queue queue, cl_command_type type, cl_mem memory, void *pointer,
                       const struct jet_enqueue *how);
/* Gives CL_INVALID_VALUE if the pointer is not mapped. */
cl_int jet_enqueue_unmap(cl_command_queue queue, cl_mem memory, void *pointer, const struct jet_enqueue *how);
