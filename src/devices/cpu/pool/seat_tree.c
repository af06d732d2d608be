#include "devices/cpu/pool/seat_tree.h"

#include <stdlib.h>

static int compare_places(const void *a, const void *b)
{
    const struct jet_cpu_place *first = a, *second = b;
    return first->node != second->node ? first->node - second->node : first->cache - second->cache;
}

/* How far a seat is from the one before it. */
static int gap_before(const struct jet_seat_tree *tree, int seat)
{
    struct jet_cpu_place before = tree->leaves[seat - 1].place, own = tree->leaves[seat].place;
    return before.node != own.node ? 2 : before.cache != own.cache;
}

/* The widest gap, and of those the most central. */
static int find_middle(const struct jet_seat_tree *tree, int first, int end)
{
    int best = first + 1;
    for (int seat = best + 1; seat < end; seat++) {
        int wider = gap_before(tree, seat) - gap_before(tree, best);
        if (wider > 0 || (wider == 0 && abs(2 * seat - first - end) < abs(2 * best - first - end)))
            best = seat;
    }
    return best;
}

static void grow(struct jet_seat_tree *tree, unsigned branch, unsigned parent, int first, int end)
{
    int middle = find_middle(tree, first, end);
    tree->branches[branch] = (struct jet_branch){first, middle, end, parent};
    if (jet_is_leaf(tree, branch)) {
        tree->leaves[first].branch = branch;
        return;
    }
    grow(tree, jet_child(tree, branch, false), branch, first, middle);
    grow(tree, jet_child(tree, branch, true), branch, middle, end);
}

bool jet_seat_tree_init(struct jet_seat_tree *tree, const cpu_set_t *cpus, unsigned seats)
{
    *tree = (struct jet_seat_tree){
        .seat_count = seats,
        .branches = malloc((2 * seats - 1) * sizeof *tree->branches),
        .leaves = malloc(seats * sizeof *tree->leaves),
        .places = malloc(CPU_SETSIZE * sizeof *tree->places),
    };
    if (!tree->branches || !tree->leaves || !tree->places) {
        jet_seat_tree_finish(tree);
        return false;
    }

    jet_read_cpu_places(cpus, tree->places);
    struct jet_cpu_place in_order[CPU_SETSIZE];
    size_t count = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, cpus))
            in_order[count++] = tree->places[cpu];
    qsort(in_order, count, sizeof *in_order, compare_places);
    for (unsigned seat = 0; seat < seats; seat++)
        tree->leaves[seat].place = in_order[seat * count / seats];
    grow(tree, 0, 0, 0, (int)seats);
    return true;
}

void jet_seat_tree_finish(struct jet_seat_tree *tree)
{
    free(tree->branches);
    free(tree->leaves);
    free(tree->places);
    *tree = (struct jet_seat_tree){0};
}
