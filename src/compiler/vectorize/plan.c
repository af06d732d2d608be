/* Decides how many vectors each region runs side by side, and which copies of it are widened. */
#include "compiler/explain/report.h"
#include "compiler/vectorize/access.h"
#include "compiler/vectorize/assume.h"
#include "compiler/vectorize/lane_calls.h"
#include "compiler/vectorize/lanes.h"
#include "compiler/vectorize/loops.h"
#include "compiler/vectorize/sieve.h"
#include "compiler/vectorize/widen.h"
#include "support/arith.h"

#include <math.h>

enum {
    MAX_PARTS = 8,
    /* Instructions in all copies of a region together. */
    CODE_BUDGET = 1500,
    /* Above this, one masked copy serves for all. */
    MAX_SIZE_FOR_FAST_COPY = 6000,
    /* Above this, a second copy has to be worth its compile time. */
    LONG_REGION_SIZE = 1000,
    /* A core overlaps the turns of a loop, or successive bundles, of up to about this many instructions. */
    OVERLAPPED_SIZE = 48,
    /* A bundle of fewer instructions than this spends too much of its time on checks and loop control. */
    SMALLEST_BUNDLE_SIZE = 56,
    FEW_REGISTERS = 4,
    CHEAP_CHECK_SIZE = 32,
};

static const double LATENCY_MARGIN = 1.2;
static const double LEAST_FAST_GAIN = 1.15;

/* The chain that a core has to wait for, since it cannot overlap it with the next turn or bundle. */
static double exposed_latency(const struct jet_hot_spot *hot)
{
    return hot->size > OVERLAPPED_SIZE ? hot->longest : hot->carried;
}

/* More parts hide more latency, until the registers or the budget for code run out. */
static size_t choose_parts(const struct jet_kernel *kernel, const struct jet_estimate *estimate,
                           const char **reason)
{
    const struct jet_hot_spot *hot = &estimate->hot;
    *reason = estimate->may_spin ? JET_REASON_SPINS : "JETCL_WIDTH asks for it";
    /* One sub-group may be waiting for another. */
    if (estimate->may_spin)
        return 1;
    /* Each check is a few blocks in each part, and compile time grows faster than their number. */
    if (kernel->checked && estimate->size > CODE_BUDGET / 4) {
        *reason = "its checks make too much code";
        return 1;
    }
    if (kernel->forced_width)
        return jet_min(jet_max(jet_power_of_two_below(kernel->forced_width) / kernel->traits.lanes, 1),
                       MAX_PARTS);

    double waiting = exposed_latency(hot);
    size_t wanted =
        jet_power_of_two_above((size_t)ceil(fmin(LATENCY_MARGIN * waiting / (hot->work + 0.1), MAX_PARTS)));
    if (!hot->diverges)
        wanted = jet_max(wanted, jet_min(SMALLEST_BUNDLE_SIZE / (size_t)(2 * hot->work + 1), MAX_PARTS / 2));
    if (estimate->has_loops && hot->shared_work > hot->work / 4)
        wanted = jet_max(wanted, 2);
    if (hot->shares_across_rows)
        wanted = MAX_PARTS;

    /* Spilling costs less than waiting, where a chain is long and there is other work to spread it over. */
    size_t room = kernel->ir->target->unit.registers / jet_max(hot->pressure, 1);
    if (hot->size > OVERLAPPED_SIZE && hot->pressure > FEW_REGISTERS && hot->carried < hot->longest / 2)
        room = jet_max(2 * room, 2);
    /* A long, thin chain needs its last register only briefly. */
    if (hot->size > OVERLAPPED_SIZE && hot->pressure < FEW_REGISTERS && waiting > MAX_PARTS * hot->work / 2)
        room = MAX_PARTS;
    if (hot->diverges)
        room = jet_min(room, 2);
    /* Both wait for memory, next to which spills are cheap. */
    if (hot->chases || hot->combines_updates)
        wanted = room = hot->chases ? MAX_PARTS / 2 : MAX_PARTS;
    size_t affordable = CODE_BUDGET / (estimate->size + 1);
    /* Divergent code gains least from more parts, and takes longest to compile. */
    if (hot->diverges && !hot->chases && !hot->combines_updates)
        affordable /= 4;
    else if (waiting > 3 * hot->work)
        affordable *= 4;
    if (wanted <= jet_min(room, affordable))
        *reason = "enough to keep the core busy";
    else if (room > affordable)
        *reason = "more would make too much code";
    else
        *reason = hot->diverges ? "more would diverge more" : "more would not fit in the registers";
    return jet_power_of_two_below(jet_max(jet_min(jet_min(wanted, room), affordable), 1));
}

static bool may_use_rows(const struct jet_kernel *kernel)
{
    size_t rows = jet_known_tile_size(kernel, kernel->row_dimension);
    return kernel->traits.ignores_groups ? rows != 1 && kernel->facts.knows_flatness : rows > 1;
}

/* Returns the reason for their number. */
static const char *arrange_parts(const struct jet_kernel *kernel, struct jet_region *region,
                                 const struct jet_estimate *estimate)
{
    const char *reason;
    size_t parts = choose_parts(kernel, estimate, &reason);
    size_t row_size = jet_known_tile_size(kernel, kernel->traits.lane_dimension);
    size_t row_count = jet_known_tile_size(kernel, kernel->row_dimension);
    size_t columns = row_size
                         ? jet_min(parts, jet_power_of_two_below(jet_max(row_size / kernel->traits.lanes, 1)))
                         : parts;
    if (estimate->hot.shares_across_rows && parts >= 4)
        columns = jet_min(columns, 2);

    size_t rows = may_use_rows(kernel) ? parts / columns : 1;
    while (row_count && row_count % rows != 0)
        rows /= 2;
    region->columns = (unsigned)columns;
    region->rows = (unsigned)rows;
    return columns * rows < parts ? "the shape of the group or range allows no more" : reason;
}

/* For the copy of the region that most work-items run. */
static void note_usual_copy(struct jet_kernel *kernel, struct jet_region *region,
                            const struct jet_shapes *shapes, const char *reason)
{
    jet_sum_region_events(kernel, region, shapes);
    jet_explain_region(kernel, region, shapes, reason);
}

static void analyze_again(struct jet_shapes *shapes, const char *passes)
{
    struct jet_bundle bundle = shapes->bundle;
    if (passes)
        jet_run_passes(shapes->ir, shapes->function, passes);
    jet_prepare_for_analysis(shapes->ir, shapes->function);
    jet_analyze_shapes(shapes->ir, shapes, shapes->function, &bundle);
}

/* A copy of the region for whole bundles, in which the guards pass. Returns their check. */
static LLVMValueRef make_fast_copy(const struct jet_kernel *kernel, LLVMValueRef scalar,
                                   const struct jet_bundle *bundle, struct jet_shapes *shapes)
{
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef copy = jet_llvm_specialize(scalar, NULL, NULL);
    jet_prepare_for_analysis(ir, copy);
    LLVMValueRef check = jet_assume_guards(ir, copy, bundle);
    jet_analyze_shapes(ir, shapes, copy, bundle);
    if (jet_unroll_row_walks(shapes))
        analyze_again(shapes, "early-cse,simplifycfg");
    if (jet_group_accesses(shapes))
        analyze_again(shapes, "adce");
    return check;
}

/* Returns the reason for the width, also if it turns out that the general copy will do. */
static const char *widen_fast_copy(struct jet_kernel *kernel, struct jet_region *region,
                                   struct jet_shapes *shapes, const struct jet_estimate *general,
                                   bool has_tail)
{
    struct jet_bundle bundle = shapes->bundle;
    LLVMValueRef check = make_fast_copy(kernel, region->scalar, &bundle, shapes);
    struct jet_estimate estimate = jet_estimate(shapes);
    const char *reason = arrange_parts(kernel, region, &estimate);
    shapes->bundle = jet_describe_bundle(kernel, region->columns, region->rows);
    bool peeled = jet_peel_while_all_on(shapes);
    bool gains = check || has_tail;
    if (general->size > LONG_REGION_SIZE && estimate.size <= general->size)
        gains &= LEAST_FAST_GAIN * estimate.vector < general->vector;
    if (!gains && !peeled && region->columns * region->rows == 1)
        return reason;

    analyze_again(shapes, NULL);
    note_usual_copy(kernel, region, shapes, reason);
    region->fast = jet_widen(shapes, "fast");
    region->fast_check = check;
    region->checks_stretches = check && kernel->traits.ignores_groups && !estimate.has_loops &&
                               jet_instructions(kernel->ir, check).count > CHEAP_CHECK_SIZE;
    kernel->traits.reuses_across_rows |=
        region->rows > 1 && estimate.hot.shares_across_rows && estimate.has_loops;
    return reason;
}

static void widen_across_lanes(struct jet_kernel *kernel, struct jet_region *region)
{
    struct jet_ir *ir = kernel->ir;
    size_t lanes = kernel->traits.lanes;
    size_t row_size = jet_known_tile_size(kernel, kernel->traits.lane_dimension);
    /* Until its shape is chosen, a bundle has to be taken as having several columns and rows. */
    struct jet_shapes shapes;
    struct jet_bundle bundle = jet_describe_bundle(kernel, 2, may_use_rows(kernel) ? 2 : 1);
    jet_analyze_shapes(ir, &shapes, region->scalar, &bundle);
    if (jet_group_accesses(&shapes))
        analyze_again(&shapes, "adce");
    struct jet_estimate estimate = jet_estimate(&shapes);
    /* Skipping relies on the first work-items to say which region is next for all. */
    region->idle_check = region->is_parting ? NULL : jet_build_idle_check(&shapes);
    bool loses = kernel->has_barriers && !kernel->forced_width &&
                 jet_cost_per_item(kernel, &estimate) > estimate.scalar;
    if ((estimate.may_spin || loses) && !jet_has_lane_calls(region->scalar)) {
        jet_explain_region(kernel, region, &shapes,
                           estimate.may_spin ? JET_REASON_SPINS : "by estimate, lanes would be slower here");
        return;
    }

    bool has_tail = row_size == 0 || row_size % lanes != 0;
    size_t largest = kernel->checked ? CODE_BUDGET / 2 : MAX_SIZE_FOR_FAST_COPY;
    const char *reason = "the code is too long or unoptimised, or a row too short, for more than one vector";
    if (kernel->optimize && !region->scattered_copy_of && estimate.size <= largest &&
        (row_size == 0 || row_size >= lanes))
        reason = widen_fast_copy(kernel, region, &shapes, &estimate, has_tail);
    region->fast_covers_all = region->fast && !region->fast_check && !region->idle_check && !has_tail &&
                              row_size % (region->columns * lanes) == 0;
    if (region->fast_covers_all)
        return;
    bundle = jet_describe_bundle(kernel, 1, 1);
    bundle.partial = has_tail;
    jet_analyze_shapes(ir, &shapes, region->scalar, &bundle);
    if (!region->fast)
        note_usual_copy(kernel, region, &shapes, reason);
    region->general = jet_widen(&shapes, "general");
}

/* Code that is on wide vectors already keeps them, and may still run several work-items side by side. */
static void interleave_work_items(struct jet_kernel *kernel, struct jet_region *region)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_shapes shapes;
    struct jet_bundle bundle = jet_describe_bundle(kernel, 2, 1);
    jet_analyze_shapes(ir, &shapes, region->scalar, &bundle);
    struct jet_estimate estimate = jet_estimate(&shapes);
    if (estimate.may_spin || exposed_latency(&estimate.hot) <= 2 * estimate.hot.work ||
        estimate.size > MAX_SIZE_FOR_FAST_COPY)
        return;

    /* Guards are found by how ids run along the row, whose parts may start at any id. */
    struct jet_bundle with_lanes = jet_describe_bundle(kernel, 2, 1);
    with_lanes.lanes = 2;
    jet_seed_ids(kernel, with_lanes.seeds, (struct jet_seed){.stride = 1},
                 (struct jet_seed){.stride = 1, .may_wrap = !kernel->facts.small_ids});
    LLVMValueRef copy = jet_llvm_specialize(region->scalar, NULL, NULL);
    jet_prepare_for_analysis(ir, copy);
    LLVMValueRef check = jet_assume_guards(ir, copy, &with_lanes);
    jet_analyze_shapes(ir, &shapes, copy, &bundle);
    estimate = jet_estimate(&shapes);
    size_t row_size = jet_known_tile_size(kernel, kernel->traits.lane_dimension);
    const char *unused;
    size_t columns = jet_min(choose_parts(kernel, &estimate, &unused),
                             row_size ? jet_power_of_two_below(row_size) : MAX_PARTS);
    if (estimate.diverges || columns == 1)
        return;
    jet_explain_region(kernel, region, NULL, "work-items run side by side, so that their latencies overlap");
    region->columns = (unsigned)columns;
    shapes.bundle = jet_describe_bundle(kernel, region->columns, 1);
    analyze_again(&shapes, NULL);
    region->fast = jet_widen(&shapes, "fast");
    region->fast_check = check;
    region->fast_covers_all = !check && row_size && row_size % columns == 0;
}

void jet_vectorize_region(struct jet_kernel *kernel, struct jet_region *region)
{
    struct jet_kernel_traits *traits = &kernel->traits;
    note_usual_copy(kernel, region, NULL, "one work-item after another");
    if (traits->lanes == 1 &&
        (kernel->forced_width || region->scattered_copy_of || jet_reason_for_one_lane(kernel)))
        return;
    jet_prepare_for_analysis(kernel->ir, region->scalar);
    if (traits->lanes > 1)
        widen_across_lanes(kernel, region);
    else
        interleave_work_items(kernel, region);
    if (traits->lanes == 1 && !region->fast && !kernel->has_barriers && jet_sieve_region(kernel, region))
        jet_explain_region(kernel, region, NULL,
                           "its opening test runs in lanes, and the rest for each work-item that passes");

    uint32_t *size = traits->bundle_size;
    size[traits->lane_dimension] =
        (uint32_t)jet_max(size[traits->lane_dimension], (size_t)region->columns * traits->lanes);
    size[kernel->row_dimension] = (uint32_t)jet_max(size[kernel->row_dimension], region->rows);
}
