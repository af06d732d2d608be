#include "compiler/vectorize/parts.h"

#include "compiler/vectorize/lanes.h"
#include "support/arith.h"

#include <math.h>

enum {
    FEW_REGISTERS = 4,
    PAGE_SIZE = 4096,
};

/* The chain that a core has to wait for, since it cannot overlap it with the next turn or bundle. */
static double exposed_latency(const struct jet_costs *costs, const struct jet_hot_spot *hot)
{
    return hot->size > costs->overlapped_size ? hot->longest : hot->carried;
}

/* Where each turn is pages from the last, the same cache sets are hit too, and the run cannot be too long. */
static size_t parts_for_run(const struct jet_kernel *kernel, const struct jet_hot_spot *hot)
{
    size_t row_size = jet_known_tile_size(kernel, kernel->traits.lane_dimension);
    if (hot->goes_apart)
        return 2;
    if (row_size / kernel->traits.lanes * hot->run > PAGE_SIZE)
        return JET_MAX_PARTS;
    return jet_min(jet_max((size_t)jet_costs(kernel)->least_run / hot->run, 2), JET_MAX_PARTS / 2);
}

/* More parts hide more latency, until the registers or the budget for code run out. */
static size_t choose_parts(const struct jet_kernel *kernel, const struct jet_estimate *estimate,
                           const char **reason)
{
    const struct jet_costs *costs = jet_costs(kernel);
    const struct jet_hot_spot *hot = &estimate->hot;
    *reason = estimate->may_spin ? JET_REASON_SPINS : "JETCL_WIDTH asks for it";
    /* One sub-group may be waiting for another. */
    if (estimate->may_spin)
        return 1;
    /* Each check is a few blocks in each part, and compile time grows faster than their number. */
    if (kernel->asked.checked && estimate->size > costs->code_budget / 4) {
        *reason = "its checks make too much code";
        return 1;
    }
    if (kernel->asked.forced_width)
        return jet_min(jet_max(jet_power_of_two_below(kernel->asked.forced_width) / kernel->traits.lanes, 1),
                       JET_MAX_PARTS);

    double waiting = exposed_latency(costs, hot);
    size_t wanted = jet_power_of_two_above(
        (size_t)ceil(fmin(costs->latency_margin * waiting / (hot->work + 0.1), JET_MAX_PARTS)));
    if (!hot->diverges)
        wanted = jet_max(wanted, jet_min((size_t)costs->smallest_bundle_size / (size_t)(2 * hot->work + 1),
                                         JET_MAX_PARTS / 2));
    if (estimate->has_loops && hot->shared_work > hot->work / 4)
        wanted = jet_max(wanted, 2);
    if (hot->shares_across_rows)
        wanted = JET_MAX_PARTS;

    /* Spilling costs less than waiting, where a chain is long and there is other work to spread it over. */
    size_t room = kernel->ir->target->unit.registers / jet_max(hot->pressure, 1);
    if (hot->size > costs->overlapped_size && hot->pressure > FEW_REGISTERS &&
        hot->carried < hot->longest / 2)
        room = jet_max(2 * room, 2);
    /* A long, thin chain needs its last register only briefly. */
    if (hot->size > costs->overlapped_size && hot->pressure < FEW_REGISTERS &&
        waiting > JET_MAX_PARTS * hot->work / 2)
        room = JET_MAX_PARTS;
    bool is_thin = waiting > costs->thin_chain * hot->work;
    if (hot->diverges && !is_thin)
        room = jet_min(room, (size_t)costs->divergent_parts);
    /* Each turn of a loop that steps by the size of a group or range is far from the last. */
    if (hot->run && hot->size <= costs->overlapped_size) {
        size_t for_run = parts_for_run(kernel, hot);
        wanted = jet_max(wanted, for_run);
        room =
            jet_max(room, jet_min(for_run, kernel->ir->target->unit.registers / jet_max(hot->pressure, 1)));
    }
    /* All three wait for memory, next to which spills are cheap. */
    bool has_many_streams = hot->streams >= costs->many_streams && !estimate->has_loops;
    if (hot->chases || hot->combines_updates || has_many_streams)
        wanted = room = hot->combines_updates && !hot->chases ? JET_MAX_PARTS : JET_MAX_PARTS / 2;
    double budget = costs->code_budget;
    if (is_thin || has_many_streams)
        budget *= 4;
    /* Divergent code gains least from more parts, and takes longest to compile. */
    if (hot->diverges && !hot->chases && !hot->combines_updates && !has_many_streams)
        budget *= costs->divergent_budget_share;
    size_t affordable = (size_t)budget / (estimate->size + 1);
    if (wanted <= jet_min(room, affordable))
        *reason = "enough to keep the core busy";
    else if (room > affordable)
        *reason = "more would make too much code";
    else
        *reason = hot->diverges ? "more would diverge more" : "more would not fit in the registers";
    return jet_power_of_two_below(jet_max(jet_min(jet_min(wanted, room), affordable), 1));
}

bool jet_may_use_rows(const struct jet_kernel *kernel)
{
    size_t rows = jet_known_tile_size(kernel, jet_row_dimension(kernel));
    return kernel->traits.ignores_groups ? rows != 1 && kernel->asked.facts.knows_flatness : rows > 1;
}

/* All 0 if the order leaves them open. */
static struct jet_parts given_parts(const struct jet_kernel *kernel, const struct jet_region *region)
{
    ptrdiff_t index = region - kernel->regions;
    return index < JET_PLANNED_REGIONS ? kernel->asked.plan.parts[index] : (struct jet_parts){0};
}

const char *jet_arrange_parts(const struct jet_kernel *kernel, struct jet_region *region,
                              const struct jet_estimate *estimate)
{
    const char *reason;
    size_t parts = choose_parts(kernel, estimate, &reason);
    struct jet_parts given = estimate->may_spin ? (struct jet_parts){0} : given_parts(kernel, region);
    if (given.columns) {
        parts = (size_t)given.columns * given.rows;
        reason = "the plan was given";
    }
    size_t row_size = jet_known_tile_size(kernel, kernel->traits.lane_dimension);
    size_t row_count = jet_known_tile_size(kernel, jet_row_dimension(kernel));
    size_t columns = row_size
                         ? jet_min(parts, jet_power_of_two_below(jet_max(row_size / kernel->traits.lanes, 1)))
                         : parts;
    if (given.columns)
        columns = jet_min(columns, given.columns);
    else if (estimate->hot.shares_across_rows && parts >= 4)
        columns = jet_min(columns, 2);

    size_t rows = jet_may_use_rows(kernel) ? parts / columns : 1;
    while (row_count && row_count % rows != 0)
        rows /= 2;
    region->columns = (unsigned)columns;
    region->rows = (unsigned)rows;
    return columns * rows < parts ? "the shape of the group or range allows no more" : reason;
}

bool jet_may_interleave(const struct jet_kernel *kernel, const struct jet_region *region,
                        const struct jet_estimate *estimate)
{
    unsigned given = given_parts(kernel, region).columns;
    return !estimate->may_spin &&
           (given ? given > 1 : exposed_latency(jet_costs(kernel), &estimate->hot) > 2 * estimate->hot.work);
}

unsigned jet_count_interleaved(const struct jet_kernel *kernel, const struct jet_region *region,
                               const struct jet_estimate *estimate)
{
    const char *unused;
    size_t row_size = jet_known_tile_size(kernel, kernel->traits.lane_dimension);
    size_t wanted = given_parts(kernel, region).columns ?: choose_parts(kernel, estimate, &unused);
    return estimate->diverges
               ? 1
               : (unsigned)jet_min(wanted, row_size ? jet_power_of_two_below(row_size) : JET_MAX_PARTS);
}
