/*
 * List the plans that differ from the chosen one in one respect, for the device to try on a hot kernel. The
 * estimates only put them in order, and leave out what is hopeless.
 *
 * Needs:  the whole plan, and the events of the regions.
 * Leaves: traits.alternatives.
 */
#include "compiler/vectorize/lanes.h"
#include "compiler/vectorize/parts.h"
#include "compiler/vectorize/vectorize.h"
#include "support/arith.h"

#include <string.h>

enum {
    /* Instructions in all parts together. */
    MAX_TRIED_SIZE = 12000,
    FEWEST_LANES = 4,
};

/* Estimates have been seen to be off by these factors. */
static const double HOPELESS_GAIN = 0.25;
static const double DOUBTFUL_GAIN = 2;
static const double SURE_GAIN = 6;
static const double LEAST_SHARE_OF_BEST_GAIN = 0.4;

static void add(struct jet_kernel *kernel, struct jet_plan plan)
{
    struct jet_plan *listed = kernel->traits.alternatives;
    if (memcmp(&plan, &kernel->traits.plan, sizeof plan) == 0)
        return;
    for (unsigned i = 0; i < JET_MAX_ALTERNATIVES && memcmp(&plan, &listed[i], sizeof plan) != 0; i++) {
        if (listed[i].lanes == 0) {
            listed[i] = plan;
            return;
        }
    }
}

/* The cost model chooses the parts afresh. */
static void add_lanes(struct jet_kernel *kernel, unsigned lanes, unsigned dimension)
{
    if (!kernel->found.in_lock_step)
        add(kernel, (struct jet_plan){.lanes = (uint8_t)lanes,
                                      .dimension = (uint8_t)dimension,
                                      .gathering = kernel->traits.plan.gathering,
                                      .prefetching = kernel->traits.plan.prefetching});
}

/* The factors are in halves. A region that cannot follow stays as it is. */
static void add_parts(struct jet_kernel *kernel, unsigned column_halves, unsigned row_halves)
{
    struct jet_plan plan = kernel->traits.plan;
    unsigned most = 1;
    for (struct jet_parts *parts = plan.parts; parts < plan.parts + JET_PLANNED_REGIONS && parts->columns;
         parts++) {
        unsigned columns = parts->columns * column_halves / 2;
        unsigned rows = parts->rows * row_halves / 2;
        if (columns == 0 && row_halves == 2)
            columns = 1, rows /= 2;
        if (columns * rows > 0 && columns * rows <= JET_MAX_PARTS)
            *parts = (struct jet_parts){(uint8_t)columns, (uint8_t)rows};
        most = (unsigned)jet_max(most, (size_t)parts->columns * parts->rows);
    }
    if (column_halves * row_halves <= 4 || most * kernel->traits.size <= MAX_TRIED_SIZE)
        add(kernel, plan);
}

static void add_gathering(struct jet_kernel *kernel, enum jet_gathering gathering)
{
    struct jet_plan plan = kernel->traits.plan;
    plan.gathering = (uint8_t)gathering;
    add(kernel, plan);
}

static void add_other_prefetching(struct jet_kernel *kernel)
{
    struct jet_plan plan = kernel->traits.plan;
    if (plan.prefetching)
        plan.prefetching = plan.prefetching == JET_PREFETCH_ON ? JET_PREFETCH_OFF : JET_PREFETCH_ON;
    add(kernel, plan);
}

static void add_other_dimensions(struct jet_kernel *kernel, double least_gain)
{
    const struct jet_lane_option *options = kernel->found.lane_options;
    for (unsigned d = 0; d < 3; d++)
        if (options[d].lanes > 1 && options[d].gain > least_gain &&
            (kernel->traits.lanes == 1 || d != kernel->traits.lane_dimension))
            add_lanes(kernel, options[d].lanes, d);
}

static void list_for_lanes(struct jet_kernel *kernel)
{
    struct jet_plan plan = kernel->traits.plan;
    /* 0 if the lanes were given, as by a trial that they have won. */
    double gain = kernel->found.lane_options[plan.dimension].gain;
    bool gathers = kernel->traits.events & (JET_HARDWARE_EVENT(GATHER) | JET_HARDWARE_EVENT(SCATTER));
    if (gain > 0 && gain < DOUBTFUL_GAIN)
        add_lanes(kernel, 1, 0);
    if (kernel->found.lane_options[plan.dimension].lanes > plan.lanes)
        add_lanes(kernel, kernel->found.lane_options[plan.dimension].lanes, plan.dimension);
    add_parts(kernel, 4, 2);
    if (gathers && kernel->ir->target->unit.has_gather)
        add_gathering(kernel, plan.gathering == JET_GATHER_BY_INSTRUCTION ? JET_GATHER_BY_LOADS
                                                                          : JET_GATHER_BY_INSTRUCTION);
    if (gathers && kernel->found.has_barriers)
        add_gathering(kernel, JET_GATHER_NEVER);
    add_parts(kernel, 1, 2);
    add_other_prefetching(kernel);
    add_other_dimensions(kernel, LEAST_SHARE_OF_BEST_GAIN * gain);
    if (gain > 0 && gain < SURE_GAIN && (gathers || kernel->traits.private_size > 0))
        add_lanes(kernel, 1, 0);
    if (jet_may_use_rows(kernel)) {
        add_parts(kernel, 1, 4);
        add_parts(kernel, 4, 1);
        add_parts(kernel, 2, 4);
    }
    if (plan.lanes > FEWEST_LANES &&
        (gathers || kernel->traits.private_size > 0 || plan.parts[0].columns == 1))
        add_lanes(kernel, plan.lanes / 2, plan.dimension);
    add_parts(kernel, 8, 2);
}

void jet_list_alternatives(struct jet_kernel *kernel)
{
    if (jet_reason_for_one_lane(kernel) || kernel->asked.forced_width || kernel->asked.checked)
        return;
    if (kernel->traits.lanes > 1) {
        list_for_lanes(kernel);
        return;
    }
    add_other_dimensions(kernel, HOPELESS_GAIN);
    add_parts(kernel, 4, 2);
    add_parts(kernel, 1, 2);
}
