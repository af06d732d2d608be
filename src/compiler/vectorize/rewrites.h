/* Changes to a region's loops and accesses, made for one work-item, that pay once it is widened. Each returns
 * whether it changed the function, which then needs jet_prepare_for_analysis and a new analysis. */
#pragma once

#include "compiler/analysis/shapes.h"

/*
 * Puts a copy before each small loop that lanes leave one by one. The copy runs while all of them go on, so
 * it needs no masks: `for (j = id; j < n; j += size)` then spends all but its last turn there.
 */
bool jet_peel_while_all_on(const struct jet_shapes *shapes);

/* group_accesses.c */
bool jet_group_accesses(const struct jet_shapes *shapes);

/* Unrolls loops in which each lane walks along a row of its own, so that jet_group_accesses finds neighbours.
 */
bool jet_unroll_row_walks(const struct jet_shapes *shapes);
