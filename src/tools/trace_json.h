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

/* It starts as zeros, but for `process`. */
struct jet_timeline {
    struct jet_bytes json;
    uint32_t process;
    uint32_t track_count;
    uint32_t arrow_count;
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

struct jet_slice_argument {
    const char *key;
    uint64_t value; /* left out if 0 */
};

void jet_timeline_name_process(struct jet_timeline *timeline, const char *name);
void jet_timeline_name_track(struct jet_timeline *timeline, uint32_t track, const char *name);
/* A place in the row. Slices come roughly in the order of their ends. */
struct jet_slice jet_timeline_place(struct jet_timeline *timeline, enum jet_row_kind kind, uint64_t queue_id,
                                    uint64_t start, uint64_t end);

/* `name` is a JSON string. `members` is JSON, for other arguments than numbers, and may be empty. */
void jet_timeline_add_slice(struct jet_timeline *timeline, struct jet_slice slice, const char *name,
                            const struct jet_slice_argument *arguments, size_t argument_count,
                            const char *members);
void jet_timeline_add_arrow(struct jet_timeline *timeline, struct jet_slice from, struct jet_slice to);
