/*
 * A binary tree whose leaves are a pool's seats, in which seats with one cache, and then those of one NUMA
 * node, form a subtree. Waking, stealing and finishing all follow it.
 */
#pragma once

#include "devices/cpu/topology.h"

#include <stdbool.h>

/* The seats from `first` up to `end`. The second child starts at `middle`. */
struct jet_branch {
    uint16_t first;
    uint16_t middle;
    uint16_t end;
    uint16_t parent;
};

struct jet_leaf {
    uint16_t branch;
    struct jet_cpu_place place;
};

struct jet_seat_tree {
    unsigned seat_count;
    struct jet_branch *branches;  /* the root is 0, and a parent comes before its children */
    struct jet_leaf *leaves;      /* by seat */
    struct jet_cpu_place *places; /* by CPU */
};

/* Spreads the seats evenly over the CPUs. False without memory. */
bool jet_seat_tree_init(struct jet_seat_tree *tree, const cpu_set_t *cpus, unsigned seats);
void jet_seat_tree_finish(struct jet_seat_tree *tree);

static inline bool jet_is_leaf(const struct jet_seat_tree *tree, unsigned branch)
{
    return tree->branches[branch].end - tree->branches[branch].first == 1;
}

static inline unsigned jet_child(const struct jet_seat_tree *tree, unsigned branch, bool second)
{
    return branch + (second ? 2 * (tree->branches[branch].middle - tree->branches[branch].first) : 1);
}

/*
 * Work is dealt evenly over all the seats, so a given fraction of it falls to the same NUMA node in every
 * command. With fewer pieces than seats, some seats have no share.
 */
static inline uint32_t jet_share_start(const struct jet_seat_tree *tree, unsigned seat, uint32_t pieces)
{
    return ((uint64_t)seat * pieces + tree->seat_count - 1) / tree->seat_count;
}

static inline unsigned jet_share_owner(const struct jet_seat_tree *tree, uint32_t piece, uint32_t pieces)
{
    return (uint64_t)piece * tree->seat_count / pieces;
}

static inline bool jet_has_share(const struct jet_seat_tree *tree, unsigned branch, uint32_t pieces)
{
    const struct jet_branch *seats = &tree->branches[branch];
    return pieces >= tree->seat_count ||
           jet_share_start(tree, seats->first, pieces) < jet_share_start(tree, seats->end, pieces);
}
