/*
 * The random choices that make up a case.
 *
 * Each statement and expression is a node with a stream of its own, so that one can be cut, or replaced by
 * another, and leave the rest as it was. An edited case comes from the same generator, so it is valid too.
 */
#pragma once

#include "support/arith.h"

#include <stdint.h>

enum {
    MAX_EDITS = 1000,
    MAX_NODES = 8192,
    /* In a cut node every choice is 0, which must be the simplest. */
    CUT_NODE = 0,
};

struct recipe {
    uint64_t seed;
    bool has_no_faults; /* that checked mode would be right to report */
    unsigned edit_count;
    struct edit {
        uint64_t node;
        uint64_t replacement;
    } edits[MAX_EDITS];
};

enum node_kind {
    NODE_STATEMENT,
    NODE_EXPRESSION,
    NODE_CONDITION,
    NODE_TERM,
    NODE_DETAIL,
};

/* Nodes in the order in which they were entered. */
struct outline {
    unsigned count;
    struct node {
        uint64_t id;
        enum node_kind kind;
        unsigned end; /* the first node that is not inside it */
    } nodes[MAX_NODES];
};

struct frame {
    uint64_t outer_stream;
    unsigned index;
    unsigned depth; /* as passed to enter_node, for the node that now stands here */
};

void start_choices(const struct recipe *recipe, struct outline *outline);
/* The depth is below 8. */
struct frame enter_node(enum node_kind kind, unsigned depth);
void leave_node(struct frame frame);
bool is_cut(void);

uint64_t next_random(uint64_t *stream);
unsigned choose(size_t count);
int between(int low, int high);
bool chance(unsigned percent);
#define PICK(array) ((array)[choose(JET_COUNT(array))])
#define ONE_OF(...) PICK(((const int[]){__VA_ARGS__}))
#define ONE_TEXT_OF(...) PICK(((const char *const[]){__VA_ARGS__}))
