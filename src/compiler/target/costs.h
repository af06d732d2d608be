/* What the vectorizer's estimates assume of a CPU. */
#pragma once

#include <stdbool.h>

/* As X(name, usual value). A cost is in simple vector operations, a latency in cycles, a size in
 * instructions. */
#define JET_COSTS(X)                                                                                         \
    X(operations_per_cycle, 2)                                                                               \
    X(arithmetic_latency, 4)                                                                                 \
    X(load_latency, 7)                                                                                       \
    X(gather_latency, 20)                                                                                    \
    X(division, 8)                                                                                           \
    X(library_call, 40)                                                                                      \
    X(locked, 40)                                                                                            \
    X(lane_call, 6)                                                                                          \
    X(shuffle, 1.5)                                                                                          \
    X(mask, 3)                                                                                               \
    /* What a work-item alone loses in each turn of a loop that waits for a load to find its next address.   \
     */                                                                                                      \
    X(chase, 30)                                                                                             \
    /* For vectors so long that two of them, with a register for each element, leave none free. */           \
    X(spill_factor, 1.5)                                                                                     \
    /* For a vector that fills only part of a register, against a whole one. */                              \
    X(short_vector_share, 0.7)                                                                               \
    /* For a vector that runs a kept function, against one work-item. */                                     \
    X(wide_call_factor, 2)                                                                                   \
    /* The most that a table may take to be permuted, with 512 bits in each. */                              \
    X(table_registers, 8)                                                                                    \
    /* For a value where lanes meet again, and for each element of a small array that they choose from. */   \
    X(blend, 0.5)                                                                                            \
    X(private_choice, 2)                                                                                     \
    /* From 1 up, lanes that lie apart load one by one at first. */                                          \
    X(gather_instruction, 0.9)                                                                               \
    /* That cost counts at this share where gathers follow each other in a chain. */                         \
    X(chained_gather_share, 0.85)                                                                            \
    /* These four are per lane. */                                                                           \
    X(strided, 0.75)                                                                                         \
    X(gather, 1.25)                                                                                          \
    X(scatter, 2)                                                                                            \
    X(serial, 5)                                                                                             \
    /* The turns that a loop is taken to have. */                                                            \
    X(loop_weight, 8)                                                                                        \
    /* How much longer a vector stays in a loop than its average lane, when data decides the trip count. */  \
    X(ragged_loop_factor, 2)                                                                                 \
    /* The share of work-items that enter a block under a divergent branch, and of vectors. */               \
    X(taken_share, 0.7)                                                                                      \
    X(vector_taken_share, 0.9)                                                                               \
    /* Lanes cost shuffles and masks that the estimate misses, and code on wide vectors has no need of them. \
     */                                                                                                      \
    X(least_gain, 1.15)                                                                                      \
    /* Dimension 0 is where programs put what is contiguous, so another has to be clearly better. */         \
    X(other_dimension_penalty, 1.7)                                                                          \
    /* More lanes than a register has words need this share of narrow work, and this gain for each doubling. \
     */                                                                                                      \
    X(least_narrow_share, 0.4)                                                                               \
    X(least_narrow_gain, 1.3)                                                                                \
    /* With more of its work in strided accesses, a vector has no more lanes than a cache has ways. */       \
    X(most_strided_share, 0.4)                                                                               \
    /* So many accesses that take the lanes one by one gain little from them, and take seconds to compile.   \
     */                                                                                                      \
    X(most_apart_accesses, 400)                                                                              \
    /* What a second copy of a long region has to gain, to be worth its compile time. */                     \
    X(least_fast_gain, 1.15)                                                                                 \
    /* Instructions in all copies of a region together; divergent code gets a share of that. */              \
    X(code_budget, 1500)                                                                                     \
    X(divergent_budget_share, 0.5)                                                                           \
    X(divergent_parts, 2)                                                                                    \
    /* A chain of so many times its work is worth more code, and more divergence. */                         \
    X(thin_chain, 1)                                                                                         \
    /* With so many streams the prefetchers lose track, so each has to take several cache lines at once. */  \
    X(many_streams, 48)                                                                                      \
    /* The bytes that a loop should take from a stream before it jumps on. */                                \
    X(least_run, 256)                                                                                        \
    X(latency_margin, 1.2)                                                                                   \
    /* A core overlaps the turns of a loop, or successive bundles, of up to about this size. */              \
    X(overlapped_size, 48)                                                                                   \
    /* A smaller bundle spends too much of its time on checks and loop control. */                           \
    X(smallest_bundle_size, 56)

#define JET_DECLARE_COST(name, usual) double name;
struct jet_costs {
    JET_COSTS(JET_DECLARE_COST)
};

/* `cpu` is LLVM's name for it. */
struct jet_costs jet_costs_of(const char *cpu);
/* `changes` reads like "gather=2,scatter=3". False if it does not. */
bool jet_change_costs(struct jet_costs *costs, const char *changes);
