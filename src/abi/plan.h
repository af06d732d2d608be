/* How a kernel is vectorized. Results do not depend on it. What an order leaves at 0, the cost model chooses.
 */
#pragma once

#include <stdint.h>

enum {
    JET_MAX_LANES = 32,
    JET_MAX_PARTS = 8,
    /* The parts of later regions are always the cost model's choice. */
    JET_PLANNED_REGIONS = 12,
    JET_MAX_ALTERNATIVES = 8,
};

/* How lanes load from addresses that lie apart. */
enum jet_gathering {
    JET_GATHER_BY_INSTRUCTION = 1,
    JET_GATHER_BY_LOADS,
    /* In a kernel with barriers: a region that gathers or scatters runs one work-item at a time. */
    JET_GATHER_NEVER,
};

/* Whether a group asks for memory ahead of time. A finished plan has 0 where that cannot be done. */
enum jet_prefetching {
    JET_PREFETCH_OFF = 1,
    JET_PREFETCH_ON,
};

/* The vectors that run side by side: along the lanes' dimension, and along another. */
struct jet_parts {
    uint8_t columns;
    uint8_t rows;
};

struct jet_plan {
    uint8_t lanes;
    uint8_t dimension; /* of the lanes, if they are given */
    uint8_t gathering;
    uint8_t prefetching;
    struct jet_parts parts[JET_PLANNED_REGIONS];
};
