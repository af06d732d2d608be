/* Copies and fills of memory that is named by address: shared virtual memory and unified shared memory. */
#pragma once

#include "core/queue.h"

/* The queue, the wait list and the range. */
cl_int jet_check_pointer_command(cl_command_queue queue, const void *pointer, size_t size,
                                 const struct jet_enqueue *how);
cl_int jet_issue_pointer_copy(cl_command_queue queue, cl_command_type type, void *target, const void *source,
                              size_t size, const struct jet_enqueue *how);
cl_int jet_issue_pointer_fill(cl_command_queue queue, cl_command_type type, void *target, const void *pattern,
                              size_t pattern_size, size_t size, const struct jet_enqueue *how);
