/*
 * A graph's nodes as they will run: cut into steps, each of which is one event when the graph is submitted.
 * Small commands share a step, which saves them the cost of an event each. A schedule never changes.
 */
#pragma once

#include "core/graph.h"

enum jet_step_kind {
    JET_STEP_SINGLE, /* its units are those of its one command */
    JET_STEP_CHAIN,  /* each command waits for the one before; the whole is one unit */
    JET_STEP_BATCH,  /* independent brief commands, a unit each */
};

/* Nodes that were recorded in a row. */
struct jet_step {
    enum jet_step_kind kind;
    uint32_t first_node;
    uint32_t node_count;
    size_t units;
    bool brief;
    uint32_t stack_size;
    uint32_t predecessor_count;
    const uint32_t *predecessors; /* earlier steps */
};

struct jet_schedule {
    atomic_uint references;
    uint64_t graph_id;
    uint32_t node_count;
    cl_event *commands; /* by node; retained */
    uint32_t step_count;
    struct jet_step *steps; /* the last has no nodes, and follows all the others */
    uint32_t *edges;
};

/* The graph is locked, and has no empty node. Returns NULL without memory. */
struct jet_schedule *jet_schedule_create(const struct jet_graph *graph);
/* `schedule` may be NULL. */
void jet_schedule_release(struct jet_schedule *schedule);
