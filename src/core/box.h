/* Boxes of bytes, with their rows and slices at any pitch: comparing, copying and filling them. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>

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
    cl_mem owner; /* NULL for the host's memory */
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

static inline size_t jet_box_size(struct jet_extent extent)
{
    return extent.row_size * extent.rows * extent.slices;
}

/* A copy or a fill. */
struct jet_transfer {
    struct jet_place target;
    struct jet_place source; /* no start and no pitches for a fill */
    struct jet_extent extent;
};

/* Rows and slices that follow each other without a gap, in both places, become one long row. */
struct jet_extent jet_join_rows(struct jet_extent extent, const struct jet_place *a,
                                const struct jet_place *b);
/* Does `size` of the box's bytes, from byte `first` on. `pattern` has JET_MAX_PATTERN_SIZE bytes, or is NULL
 * for a copy. */
void jet_transfer_bytes(const struct jet_transfer *transfer, const char *pattern, size_t first, size_t size);
/* A whole copy. The boxes do not overlap. */
void jet_copy_box(struct jet_place target, struct jet_place source, struct jet_extent extent);
