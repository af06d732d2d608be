/*
 * Choose each region's parts and which copies of it are wanted, and then widen those.
 *
 * Needs:  regions, and the lanes.
 * Leaves: after choosing, the whole plan in the traits, and the copies still as code for one work-item.
 */
#include "compiler/analysis/access.h"
#include "compiler/analysis/lane_calls.h"
#include "compiler/explain/report.h"
#include "compiler/vectorize/assume.h"
#include "compiler/vectorize/lanes.h"
#include "compiler/vectorize/rewrites.h"
#include "compiler/vectorize/row_checks.h"
#include "compiler/vectorize/sieve.h"
#include "compiler/widen/widen.h"
#include "support/arith.h"

#include "compiler/vectorize/parts.h"
#include "compiler/vectorize/vectorize.h"

enum {
    /* Above this, one masked copy serves for all. */
    MAX_SIZE_FOR_FAST_COPY = 6000,
    /* Above this, a second copy has to be worth its compile time. */
    LONG_REGION_SIZE = 1000,
    CHEAP_CHECK_SIZE = 32,
};

/* The copies to widen. A function of NULL stands for one that is not wanted. */
struct jet_region_plan {
    struct jet_shapes fast;
    struct jet_shapes general;
};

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
static const char *plan_fast_copy(struct jet_kernel *kernel, struct jet_region *region,
                                  struct jet_shapes *shapes, const struct jet_estimate *general,
                                  bool has_tail)
{
    struct jet_bundle bundle = shapes->bundle;
    LLVMValueRef check = make_fast_copy(kernel, region->scalar, &bundle, shapes);
    struct jet_estimate estimate = jet_estimate(shapes);
    const char *reason = jet_arrange_parts(kernel, region, &estimate);
    shapes->bundle = jet_describe_bundle(kernel, region->columns, region->rows);
    bool peeled = jet_peel_while_all_on(shapes);
    bool gains = check || has_tail;
    if (general->size > LONG_REGION_SIZE && estimate.size <= general->size)
        gains &= jet_costs(kernel)->least_fast_gain * estimate.vector < general->vector;
    if (!gains && !peeled && region->columns * region->rows == 1)
        return reason;

    analyze_again(shapes, NULL);
    note_usual_copy(kernel, region, shapes, reason);
    region->plan->fast = *shapes;
    region->fast_check = check;
    region->checks_stretches = check && kernel->traits.ignores_groups && !estimate.has_loops &&
                               jet_instructions(kernel->ir, check).count > CHEAP_CHECK_SIZE;
    kernel->traits.reuses_across_rows |=
        region->rows > 1 && estimate.hot.shares_across_rows && estimate.has_loops;
    return reason;
}

static void plan_lanes(struct jet_kernel *kernel, struct jet_region *region)
{
    struct jet_ir *ir = kernel->ir;
    size_t lanes = kernel->traits.lanes;
    size_t row_size = jet_known_tile_size(kernel, kernel->traits.lane_dimension);
    /* Until its shape is chosen, a bundle has to be taken as having several columns and rows. */
    struct jet_shapes shapes;
    struct jet_bundle bundle = jet_describe_bundle(kernel, 2, jet_may_use_rows(kernel) ? 2 : 1);
    jet_analyze_shapes(ir, &shapes, region->scalar, &bundle);
    if (jet_group_accesses(&shapes))
        analyze_again(&shapes, "adce");
    struct jet_estimate estimate = jet_estimate(&shapes);
    region->cost = estimate.scalar;
    /* Skipping relies on the first work-items to say which region is next for all. */
    region->idle_check = region->is_parting || region->waits ? NULL : jet_build_idle_check(&shapes);
    bool loses = kernel->found.has_barriers && !kernel->asked.forced_width &&
                 jet_cost_per_item(kernel, &estimate) > estimate.scalar;
    loses |= kernel->found.has_barriers && kernel->traits.plan.gathering == JET_GATHER_NEVER &&
             estimate.hot.goes_apart;
    if ((estimate.may_spin || loses) && !jet_has_lane_calls(region->scalar)) {
        jet_explain_region(kernel, region, &shapes,
                           estimate.may_spin ? JET_REASON_SPINS : "by estimate, lanes would be slower here");
        return;
    }

    bool has_tail = row_size == 0 || row_size % lanes != 0;
    size_t largest =
        kernel->asked.checked ? (size_t)jet_costs(kernel)->code_budget / 2 : MAX_SIZE_FOR_FAST_COPY;
    const char *reason = "the code is too long or unoptimised, or a row too short, for more than one vector";
    if (kernel->optimize && !region->scattered_copy_of && !region->waits && estimate.size <= largest &&
        (row_size == 0 || row_size >= lanes))
        reason = plan_fast_copy(kernel, region, &shapes, &estimate, has_tail);
    bool has_fast_copy = region->plan->fast.function;
    region->fast_covers_all = has_fast_copy && !region->fast_check && !region->idle_check && !has_tail &&
                              row_size % (region->columns * lanes) == 0;
    if (region->fast_covers_all)
        return;
    bundle = jet_describe_bundle(kernel, 1, 1);
    bundle.partial = has_tail;
    bundle.is_spare = has_fast_copy;
    jet_analyze_shapes(ir, &shapes, region->scalar, &bundle);
    if (!has_fast_copy)
        note_usual_copy(kernel, region, &shapes, reason);
    region->plan->general = shapes;
}

/* Code that is on wide vectors already keeps them, and may still run several work-items side by side. */
static void interleave_work_items(struct jet_kernel *kernel, struct jet_region *region)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_shapes shapes;
    struct jet_bundle bundle = jet_describe_bundle(kernel, 2, 1);
    jet_analyze_shapes(ir, &shapes, region->scalar, &bundle);
    struct jet_estimate estimate = jet_estimate(&shapes);
    region->cost = estimate.scalar;
    if (!jet_may_interleave(kernel, region, &estimate) || estimate.size > MAX_SIZE_FOR_FAST_COPY)
        return;

    /* Guards are found by how ids run along the row, whose parts may start at any id. */
    struct jet_bundle with_lanes = jet_describe_bundle(kernel, 2, 1);
    with_lanes.lanes = 2;
    jet_seed_ids(kernel, with_lanes.seeds, (struct jet_seed){.stride = 1},
                 (struct jet_seed){.stride = 1, .may_wrap = !kernel->asked.facts.small_ids});
    LLVMValueRef copy = jet_llvm_specialize(region->scalar, NULL, NULL);
    jet_prepare_for_analysis(ir, copy);
    LLVMValueRef check = jet_assume_guards(ir, copy, &with_lanes);
    jet_analyze_shapes(ir, &shapes, copy, &bundle);
    estimate = jet_estimate(&shapes);
    size_t row_size = jet_known_tile_size(kernel, kernel->traits.lane_dimension);
    unsigned columns = jet_count_interleaved(kernel, region, &estimate);
    if (columns == 1)
        return;
    jet_explain_region(kernel, region, NULL, "work-items run side by side, so that their latencies overlap");
    region->columns = columns;
    shapes.bundle = jet_describe_bundle(kernel, region->columns, 1);
    analyze_again(&shapes, NULL);
    region->plan->fast = shapes;
    region->fast_check = check;
    region->fast_covers_all = !check && row_size && row_size % columns == 0;
}

static void plan_region(struct jet_kernel *kernel, struct jet_region *region)
{
    struct jet_kernel_traits *traits = &kernel->traits;
    note_usual_copy(kernel, region, NULL, "one work-item after another");
    if (traits->lanes == 1 && (kernel->asked.forced_width || region->scattered_copy_of || region->waits ||
                               jet_reason_for_one_lane(kernel)))
        return;
    jet_prepare_for_analysis(kernel->ir, region->scalar);
    if (!kernel->asked.checked)
        jet_note_first_reads(kernel->ir, region->scalar);
    if (traits->lanes > 1)
        plan_lanes(kernel, region);
    else
        interleave_work_items(kernel, region);
    if (traits->lanes == 1 && !region->plan->fast.function && !kernel->found.has_barriers &&
        jet_sieve_region(kernel, region))
        jet_explain_region(kernel, region, NULL,
                           "its opening test runs in lanes, and the rest for each work-item that passes");
}

void jet_choose_parts(struct jet_kernel *kernel)
{
    struct jet_kernel_traits *traits = &kernel->traits;
    unsigned row_dimension = jet_row_dimension(kernel);
    uint32_t *size = traits->bundle_size;
    size[0] = size[1] = size[2] = 1;
    JET_EACH_REGION (region, kernel) {
        region->plan = JET_NEW(kernel->ir, struct jet_region_plan, 1);
        plan_region(kernel, region);
        bool is_widened = region->plan->fast.function || region->plan->general.function;
        region->width = is_widened ? region->columns * region->rows * traits->lanes : 1;
        size[traits->lane_dimension] =
            (uint32_t)jet_max(size[traits->lane_dimension], (size_t)region->columns * traits->lanes);
        size[row_dimension] = (uint32_t)jet_max(size[row_dimension], region->rows);
    }
    traits->hot_width = jet_hottest_region(kernel)->width;
    for (unsigned i = 0; i < kernel->region_count && i < JET_PLANNED_REGIONS; i++) {
        const struct jet_region *region = &kernel->regions[i];
        /* A sieve runs the kernel for one work-item at a time. */
        unsigned columns = region->plan->fast.function ? region->columns : 1;
        traits->plan.parts[i] = (struct jet_parts){(uint8_t)columns, (uint8_t)region->rows};
    }
}

void jet_widen_regions(struct jet_kernel *kernel)
{
    JET_EACH_REGION (region, kernel) {
        if (region->plan->fast.function)
            region->fast = jet_widen(&region->plan->fast, "fast");
        if (region->plan->general.function)
            region->general = jet_widen(&region->plan->general, "general");
    }
}
