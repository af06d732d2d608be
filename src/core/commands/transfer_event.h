/* Copies and fills of boxes of bytes. Every read, write, copy and fill of a buffer, image or SVM is one. */
#pragma once

#include "core/box.h"
#include "core/memory.h"
#include "core/queue.h"

/* The boxes have been validated, and their owners are kept until the command ends. They do not overlap,
 * unless they are the same. */
cl_int jet_enqueue_copy(cl_command_queue queue, cl_command_type type, struct jet_place target,
                        struct jet_place source, struct jet_extent extent, const struct jet_enqueue *how);

/* `pattern_size` is a power of two, at most JET_MAX_PATTERN_SIZE, that divides the row size. */
cl_int jet_enqueue_fill(cl_command_queue queue, cl_command_type type, struct jet_place target,
                        struct jet_extent extent, const void *pattern, size_t pattern_size,
                        const struct jet_enqueue *how);

/* NULL for any other command. */
const struct jet_transfer *jet_transfer_of(cl_event event);
