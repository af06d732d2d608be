#include "compiler/vectorize/lanes.h"

#include "compiler/analysis/access.h"
#include "compiler/explain/report.h"
#include "compiler/ir/kept.h"
#include "support/arith.h"

#include "compiler/vectorize/rewrites.h"
#include "compiler/vectorize/vectorize.h"
#include <math.h>

enum {
    MIN_LANES = 4,
    CACHE_WAYS = 8,
    LONGEST_PREFETCHED_ROW = 64,
    /* Forced, this is one vector on any CPU, so tests reach what AVX-512 and narrow kernels use. */
    LONG_VECTOR_WIDTH = 16,
    /* Above this, a vector's share of private memory would leave the caches, and the range of small offsets.
     */
    MAX_PRIVATE_SIZE = 1 << 20,
};

static void set_dimension(struct jet_kernel *kernel, unsigned dimension, unsigned lanes)
{
    kernel->traits.lane_dimension = dimension;
    kernel->traits.lanes = lanes;
}

/* 1 if the dimension is too short. */
static unsigned lanes_for(const struct jet_kernel *kernel, unsigned dimension)
{
    size_t lanes = kernel->ir->target->unit.bits / 32;
    size_t size = jet_known_tile_size(kernel, dimension);
    if (kernel->asked.forced_width == LONG_VECTOR_WIDTH)
        lanes = LONG_VECTOR_WIDTH;
    if (kernel->asked.forced_width)
        return size == 1 ? 1 : (unsigned)jet_min(lanes, jet_power_of_two_below(kernel->asked.forced_width));
    if (size == 0 && (dimension == 0) == kernel->asked.facts.short_rows &&
        (dimension == 0 || !kernel->asked.facts.knows_flatness))
        return 1;
    if (size == 0 && kernel->asked.facts.shallow[dimension])
        return 1;
    if (size > 0)
        lanes = jet_min(lanes, jet_power_of_two_above(size));
    return lanes >= MIN_LANES ? (unsigned)lanes : 1;
}

double jet_cost_per_item(const struct jet_kernel *kernel, const struct jet_estimate *estimate)
{
    size_t lanes = kernel->traits.lanes;
    size_t size = jet_known_tile_size(kernel, kernel->traits.lane_dimension);
    double used = size ? (double)size / (double)jet_divide_up(size, lanes) : (double)lanes;
    return estimate->vector / used;
}

const char *jet_reason_for_one_lane(const struct jet_kernel *kernel)
{
    if (kernel->asked.tier == JET_TIER_QUICK)
        return "this is quick code, for launches to start on";
    if (!kernel->optimize)
        return kernel->asked.checked ? "optimisation is off, or it has too many checks"
                                     : "optimisation is off";
    if (kernel->asked.forced_width == 1)
        return "JETCL_WIDTH is 1";
    return kernel->asked.info->private_size > MAX_PRIVATE_SIZE
               ? "a work-item has over 1 MiB of private memory"
               : NULL;
}

static void explain_gain(struct jet_kernel *kernel, const struct jet_shapes *shapes, double gain)
{
    if (kernel->asked.forced_width) {
        jet_explain_lanes(kernel, "JETCL_WIDTH asks for them");
    } else if (gain > jet_costs(kernel)->least_gain) {
        jet_explain_lanes(kernel, "by estimate, %.1f times as fast as one", gain);
    } else {
        jet_explain_lanes(kernel, "by estimate, %u lanes along dimension %u would be only %.1f times as fast",
                          kernel->traits.lanes, kernel->traits.lane_dimension, gain);
        jet_explain_refused_lanes(kernel, shapes);
    }
}

static struct jet_estimate estimate_one_part(const struct jet_kernel *kernel, LLVMValueRef function,
                                             struct jet_shapes *shapes)
{
    struct jet_bundle bundle = jet_describe_bundle(kernel, 1, 1);
    jet_analyze_shapes(kernel->ir, shapes, function, &bundle);
    return jet_estimate(shapes);
}

/* The cost of a vector once neighbouring accesses are joined, which takes a copy of the kernel to find. */
static double cost_when_grouped(const struct jet_kernel *kernel, double cost)
{
    struct jet_shapes shapes;
    LLVMValueRef copy = jet_llvm_specialize(kernel->body, NULL, NULL);
    estimate_one_part(kernel, copy, &shapes);
    if (jet_group_accesses(&shapes)) {
        jet_run_passes(kernel->ir, copy, "adce");
        jet_prepare_for_analysis(kernel->ir, copy);
        cost = fmin(cost, estimate_one_part(kernel, copy, &shapes).vector);
    }
    LLVMDeleteFunction(copy);
    return cost;
}

/* Bytes and shorts fill only part of a register at one lane per word. */
static void fill_registers(struct jet_kernel *kernel, struct jet_estimate estimate)
{
    uint32_t *lanes = &kernel->traits.lanes;
    size_t size = jet_known_tile_size(kernel, kernel->traits.lane_dimension);
    while (estimate.narrow > jet_costs(kernel)->least_narrow_share * estimate.vector &&
           *lanes < JET_MAX_LANES && size % (2 * *lanes) == 0) {
        double cost = jet_cost_per_item(kernel, &estimate);
        struct jet_shapes shapes;
        *lanes *= 2;
        estimate = estimate_one_part(kernel, kernel->body, &shapes);
        if (jet_costs(kernel)->least_narrow_gain * jet_cost_per_item(kernel, &estimate) > cost) {
            *lanes /= 2;
            return;
        }
        explain_gain(kernel, &shapes, estimate.scalar / jet_cost_per_item(kernel, &estimate));
    }
}

/* Takes the fewer lanes if they cost less, when their cost is counted at this share. */
static void try_shorter(struct jet_kernel *kernel, unsigned fewer, double share,
                        struct jet_estimate *estimate, struct jet_shapes *shapes)
{
    unsigned lanes = kernel->traits.lanes;
    if (kernel->asked.forced_width || fewer < MIN_LANES || fewer >= lanes || !jet_is_power_of_two(fewer))
        return;
    double cost = jet_cost_per_item(kernel, estimate);
    struct jet_shapes shorter_shapes;
    kernel->traits.lanes = fewer;
    struct jet_estimate shorter = estimate_one_part(kernel, kernel->body, &shorter_shapes);
    if (share * jet_cost_per_item(kernel, &shorter) < cost) {
        *shapes = shorter_shapes;
        *estimate = shorter;
    } else {
        kernel->traits.lanes = lanes;
    }
}

static struct jet_estimate estimate_dimension(struct jet_kernel *kernel, struct jet_shapes *shapes)
{
    unsigned dimension = kernel->traits.lane_dimension;
    struct jet_estimate estimate = estimate_one_part(kernel, kernel->body, shapes);
    /* In a vector that spans several groups, their ids differ. */
    if (kernel->traits.ignores_groups)
        try_shorter(kernel, kernel->asked.facts.local_size[dimension], jet_costs(kernel)->short_vector_share,
                    &estimate, shapes);
    /* Where an index has `id % 8` in it, only a shorter vector is whole in memory. */
    if (estimate.apart > 0 && dimension == 0)
        try_shorter(kernel, kernel->traits.lanes / 2, jet_costs(kernel)->least_gain, &estimate, shapes);
    return estimate;
}

static void choose_lanes_by_cost(struct jet_kernel *kernel)
{
    unsigned best_dimension = 0;
    unsigned best_lanes = 1;
    double best_gain = 0;
    struct jet_estimate best = {0};
    jet_explain_lanes(kernel, "no dimension has enough work-items for a vector");
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        unsigned lanes = lanes_for(kernel, dimension);
        if (lanes == 1)
            continue;
        set_dimension(kernel, dimension, lanes);
        struct jet_shapes shapes;
        struct jet_estimate estimate = estimate_dimension(kernel, &shapes);
        if (estimate.may_spin && !kernel->found.has_barriers) {
            jet_explain_lanes(kernel, "%s", JET_REASON_SPINS);
            break;
        }

        if (best_gain == 0 &&
            estimate.scalar <= jet_costs(kernel)->least_gain * jet_cost_per_item(kernel, &estimate))
            estimate.vector = cost_when_grouped(kernel, estimate.vector);
        double gain = estimate.scalar / jet_cost_per_item(kernel, &estimate);
        kernel->found.lane_options[dimension] = (struct jet_lane_option){lanes, gain};
        if (dimension > 0 && lanes_for(kernel, 0) > 1)
            gain /= jet_costs(kernel)->other_dimension_penalty;
        if (kernel->asked.forced_width ? best_lanes == 1 : gain > best_gain) {
            best_dimension = dimension;
            best_lanes = kernel->traits.lanes;
            best_gain = gain;
            best = estimate;
            explain_gain(kernel, &shapes, gain);
        }
    }
    kernel->found.chases = best.hot.chases;
    bool pays = kernel->asked.forced_width || best_gain > jet_costs(kernel)->least_gain;
    if (pays && !kernel->asked.forced_width && best.apart > jet_costs(kernel)->most_apart_accesses) {
        jet_explain_lanes(kernel, "with lanes, %u scattered accesses would take long to compile", best.apart);
        pays = false;
    }
    set_dimension(kernel, pays ? best_dimension : 0, pays ? best_lanes : 1);
    if (!pays || kernel->asked.forced_width)
        return;
    if (best.strided > jet_costs(kernel)->most_strided_share * best.vector)
        kernel->traits.lanes = (uint32_t)jet_min(best_lanes, CACHE_WAYS);
    else
        fill_registers(kernel, best);
}

/* False if the lanes of the given plan could deadlock. */
static bool take_given_lanes(struct jet_kernel *kernel)
{
    const struct jet_plan *plan = &kernel->asked.plan;
    struct jet_shapes shapes;
    jet_explain_lanes(kernel, "the plan was given");
    bool has_lanes = plan->lanes > 1 && jet_known_tile_size(kernel, plan->dimension) != 1;
    set_dimension(kernel, has_lanes ? plan->dimension : 0, has_lanes ? plan->lanes : 1);
    return !has_lanes || kernel->found.has_barriers ||
           !estimate_one_part(kernel, kernel->body, &shapes).may_spin;
}

static void choose_lanes(struct jet_kernel *kernel)
{
    const char *obstacle = jet_reason_for_one_lane(kernel);
    if (obstacle && !kernel->found.in_lock_step) {
        jet_explain_lanes(kernel, "%s", obstacle);
        set_dimension(kernel, 0, 1);
        return;
    }
    jet_prepare_for_analysis(kernel->ir, kernel->body);
    if (kernel->found.in_lock_step) {
        jet_explain_lanes(kernel, "they are a sub-group%s",
                          kernel->found.is_linear ? ", which spans rows of the group" : "");
        set_dimension(kernel, 0, kernel->found.sub_group_size);
    } else if (!kernel->asked.plan.lanes || !take_given_lanes(kernel)) {
        choose_lanes_by_cost(kernel);
    }
}

static enum jet_gathering choose_gathering(const struct jet_kernel *kernel)
{
    const struct jet_costs *costs = jet_costs(kernel);
    double cost = costs->gather_instruction * (kernel->found.chases ? costs->chained_gather_share : 1);
    /* A load for each lane of a great many takes seconds to compile. */
    double kept_size = 0;
    JET_EACH_VALUE (function, kernel->kept)
        kept_size += (double)jet_call_summary(function).size;
    return kernel->ir->target->unit.has_gather && (cost < 1 || kept_size > costs->code_budget)
               ? JET_GATHER_BY_INSTRUCTION
               : JET_GATHER_BY_LOADS;
}

/* 0 where groups do not follow each other in short rows. */
static enum jet_prefetching choose_prefetching(const struct jet_kernel *kernel)
{
    const uint16_t *size = kernel->asked.facts.local_size;
    if (kernel->traits.lanes == 1 || kernel->traits.ignores_groups || kernel->asked.checked || size[0] == 0 ||
        size[0] > LONGEST_PREFETCHED_ROW)
        return 0;
    return kernel->asked.plan.prefetching ?: JET_PREFETCH_ON;
}

void jet_choose_lanes(struct jet_kernel *kernel)
{
    choose_lanes(kernel);
    if (kernel->traits.lanes > 1)
        kernel->wide_versions = JET_NEW(kernel->ir, struct jet_map, 1);
    struct jet_plan *plan = &kernel->traits.plan;
    plan->lanes = (uint8_t)kernel->traits.lanes;
    plan->dimension = (uint8_t)kernel->traits.lane_dimension;
    plan->prefetching = (uint8_t)choose_prefetching(kernel);
    plan->gathering = kernel->asked.plan.gathering ?: (uint8_t)choose_gathering(kernel);
}
