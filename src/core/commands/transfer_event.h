/* Copies and fills of boxes of bytes. Every read, write, copy and fill of a buffer, image or SVM is one. */
#pragma once

#include "core/memory.h"
#include "core/queue.h"

enum {
    JET_MAX_PATTERN_SIZE = 128,
};

/* The size of a box. */
struct jet_extent {
    size_t row_size; /* in bytes */
    size_t rows;
    size_t slices;
};

/* Where a box lies. */
struct jet_place {
    cl_mem owner; /* kept until the command ends; NULL for the host's memory */
    char *start;
    size_t row_pitch;
    size_t slice_pitch;
};

static inline struct jet_extent jet_linear_extent(size_t size)
{
    return (struct jet_extent){size, 1, 1};
}

/* Whether two boxes share a byte. In each, the rows and slices ascend and do not overlap. */
bool jet_boxes_overlap(struct jet_place a, struct jet_place b, struct jet_extent extent);

/* The boxes have been validated. They do not overlap, unless they are the same. */
cl_int jet_enqueue_copy(cl_command_queue queue, cl_command_type type, struct jet_place target,
                        struct jet_place source, struct jet_extent extent, const struct jet_enqueue *how);
/* The same copy, at once and on the calling thread. */
void jet_copy_box(struct jet_place target, struct jet_place source, struct jet_extent extent);

/* `pattern_size` is a power of two, at most JET_MAX_PATTERN_SIZE, that divides the row size. */
cl_int jet_enqueue_fill(cl_command_queue queue, cl_command_type type, struct jet_place target,
                        struct jet_extent extent, const void *pattern, size_t pattern_size,
                        const struct jet_enqueue *how);
