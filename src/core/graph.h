/* A graph: commands that are validated and prepared once, and run many times. Any thread may use it. */
#pragma once

#include "core/queue.h"
#include "support/lock.h"

struct jet_node {
    cl_event command; /* NULL while the node is empty */
    cl_command_type type;
    uint32_t predecessor_count;
    uint32_t *predecessors; /* earlier nodes, in ascending order */
};

struct jet_graph {
    uint64_t id;
    cl_command_queue queue; /* retained; its commands are made for this queue's device */
    bool in_order;

    /* Guards what follows, and is held while tools hear of it. */
    struct jet_long_lock lock;
    struct jet_node *nodes;
    uint32_t node_count;
    uint32_t node_capacity;
    uint32_t empty_count;
    uint32_t fence_end; /* one past the last node that all later ones wait for, or 0 */
    uint32_t join_end;  /* one past the last node that waits for all earlier ones, or 0 */
    bool is_final;
    struct jet_schedule *schedule; /* NULL until it is final and has no empty node */
};

/* Where a command goes in place of its queue. The nodes to wait for exist. */
struct jet_recording {
    struct jet_graph *graph;
    uint32_t wait_count;
    const uint32_t *wait_list;
    uint32_t *node; /* may be NULL */
};

struct jet_replacement {
    uint32_t node;
    cl_event command; /* NULL empties the node */
};

/* Returns NULL without memory. */
struct jet_graph *jet_graph_create(cl_command_queue queue);
/* Submissions that have not ended go on. */
void jet_graph_destroy(struct jet_graph *graph);

/* Takes over the reference to the command, also on failure. Gives CL_INVALID_OPERATION if the graph is final.
 */
cl_int jet_graph_add(const struct jet_recording *recording, cl_command_type type, cl_event command);
/* Gives CL_INVALID_OPERATION if it is final already. */
cl_int jet_graph_finalize(struct jet_graph *graph);
/* Makes all the changes or none, for later submissions. Takes over the commands, also on failure,
 * and uses the list as scratch. */
cl_int jet_graph_replace(struct jet_graph *graph, struct jet_replacement *changes, size_t count);
