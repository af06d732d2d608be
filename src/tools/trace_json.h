/* Events in Chrome's trace format, and the tracks that they lie on. Each starts with ",\n". */
#pragma once

#include "support/bytes.h"

#include <stdint.h>

enum {
    JET_LANE_SETS = 4096,
};

/* Slices on one track must not overlap, so a row of the timeline has as many tracks, or lanes, as it needs.
 */
struct jet_lanes {
    uint64_t row;
    uint32_t count;
    struct jet_lane {
        uint64_t busy_until;
        uint32_t track;
    } *lanes;
};

/* Text that is quicker to copy whole than by its size. */
struct jet_short_text {
    char text[39];
    uint8_t size;
};

struct jet_timeline {
    struct jet_bytes json;
    uint32_t process;
    uint32_t track_count;
    uint32_t arrow_count;
    /* What most events have in common: the process, and the whole seconds of their time. */
    uint64_t second;
    struct jet_short_text place;
    struct jet_lanes rows[JET_LANE_SETS]; /* a cache: a row that has dropped out gets new tracks */
};

enum jet_row_kind {
    JET_ROW_COMPILES,
    JET_ROW_QUEUE,
    JET_ROW_GRAPHS, /* of a queue */
    JET_ROW_KIND_COUNT,
};

struct jet_slice {
    uint64_t start;
    uint64_t end;
    uint32_t track;
};

/* What a slice shows. Numbers that are 0 are left out. */
struct jet_slice_label {
    const char *name; /* a JSON string */
    size_t name_size;
    uint64_t command;
    uint64_t count;
    uint64_t waited_ns;
    uint64_t graph;
    uint64_t node;
    uint64_t bytes;
    uint32_t width;
    uint32_t quick;
    uint32_t dimensions;
    size_t global_size[3];
    size_t local_size[3];
    const char *members; /* JSON for further arguments, or NULL */
};

/* The timeline is all zeros before. */
void jet_timeline_init(struct jet_timeline *timeline, uint32_t process, const char *process_name);
void jet_timeline_name_track(struct jet_timeline *timeline, uint32_t track, const char *name);
/* A place in the row. Slices come roughly in the order of their ends. */
struct jet_slice jet_timeline_place(struct jet_timeline *timeline, enum jet_row_kind kind, uint64_t queue_id,
                                    uint64_t start, uint64_t end);

void jet_timeline_add_slice(struct jet_timeline *timeline, const struct jet_slice *slice,
                            const struct jet_slice_label *label);
void jet_timeline_add_arrow(struct jet_timeline *timeline, const struct jet_slice *from,
                            const struct jet_slice *to);
