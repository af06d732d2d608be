/* Decides whether, along which dimension and how widely a kernel and each of its regions is vectorized. */
#include "compiler/backend/kernel.h"
#include "compiler/explain/report.h"
#include "compiler/passes/passes.h"
#include "compiler/vectorize/access.h"
#include "compiler/vectorize/assume.h"
#include "compiler/vectorize/cost.h"
#include "compiler/vectorize/lane_calls.h"
#include "compiler/vectorize/loops.h"
#include "compiler/vectorize/sieve.h"
#include "compiler/vectorize/widen.h"
#include "support/arith.h"

#include <math.h>

enum {
    MIN_LANES = 4,
    MAX_PARTS = 8,
    /* Instructions in all copies of a region together. */
    CODE_BUDGET = 1500,
    /* Above this, one masked copy serves for all. */
    MAX_SIZE_FOR_FAST_COPY = 6000,
    /* Above this, a vector's share of private memory would leave the caches, and the range of small offsets.
     */
    MAX_PRIVATE_SIZE = 1 << 20,
    /* A core overlaps the turns of a loop, or successive bundles, of up to about this many instructions. */
    OVERLAPPED_SIZE = 48,
    /* A bundle of fewer instructions than this spends too much of its time on checks and loop control. */
    SMALLEST_BUNDLE_SIZE = 56,
    FEW_REGISTERS = 4,
    CHEAP_CHECK_SIZE = 32,
};

/* Dimension 0 is where programs put what is contiguous, so another has to be clearly better. */
static const double OTHER_DIMENSION_PENALTY = 1.7;

/* Lanes cost shuffles and masks that the estimate misses, and code on wide vectors has no need of them. */
static const double LEAST_GAIN = 1.15;
static const double LATENCY_MARGIN = 1.2;

static const char SPINS[] = "a loop may wait for an atomic value, which could deadlock lanes";

static size_t power_of_two_above(size_t value)
{
    size_t power = 1;
    while (power < value)
        power *= 2;
    return power;
}

static size_t power_of_two_below(size_t value)
{
    return power_of_two_above(value + 1) / 2;
}

static void set_ids(const struct jet_kernel *kernel, struct jet_seed *seeds, struct jet_seed local,
                    struct jet_seed global)
{
    seeds[JET_LOCAL_ID + kernel->traits.lane_dimension] = local;
    seeds[JET_GLOBAL_ID + kernel->traits.lane_dimension] = global;
}

struct jet_bundle jet_describe_bundle(const struct jet_kernel *kernel, unsigned columns, unsigned rows)
{
    const struct jet_kernel_traits *traits = &kernel->traits;
    struct jet_seed *seeds = JET_NEW(kernel->ir, struct jet_seed, LLVMCountParams(kernel->body));
    unsigned char lane_bits = (unsigned char)__builtin_ctz(traits->lanes);
    unsigned row_size = jet_known_tile_size(kernel, traits->lane_dimension);
    bool is_aligned =
        kernel->facts.no_offset && (traits->ignores_groups || (row_size && row_size % traits->lanes == 0));
    struct jet_seed apart = {.by_column = true, .column_step = 1};
    if (traits->lanes == 1)
        set_ids(kernel, seeds, apart, apart);
    else
        set_ids(kernel, seeds, (struct jet_seed){.stride = 1, .trailing_zeros = lane_bits},
                (struct jet_seed){.stride = 1,
                                  .trailing_zeros = is_aligned ? lane_bits : 0,
                                  .may_wrap = !kernel->facts.small_ids});
    seeds[JET_LOCAL_ID + kernel->row_dimension].row_step = 1;
    seeds[JET_GLOBAL_ID + kernel->row_dimension].row_step = 1;
    seeds[JET_LANE] =
        (struct jet_seed){.stride = traits->lanes > 1, .by_column = true, .trailing_zeros = lane_bits};

    int64_t block_size = (int64_t)(traits->private_size * traits->lanes);
    size_t blocks_per_row = traits->keeps_group_slots ? jet_divide_up(row_size, traits->lanes) : columns;
    seeds[JET_PRIVATE] = (struct jet_seed){
        .by_column = true, .column_step = block_size, .row_step = block_size * (int64_t)blocks_per_row};
    return (struct jet_bundle){
        .lanes = traits->lanes, .columns = columns, .rows = rows, .row_size = row_size, .seeds = seeds};
}

static void set_dimension(struct jet_kernel *kernel, unsigned dimension, unsigned lanes)
{
    kernel->traits.lane_dimension = dimension;
    kernel->traits.lanes = lanes;
    unsigned next = dimension == 0 ? 1 : 0;
    unsigned last = 3 - dimension - next;
    kernel->row_dimension = jet_known_tile_size(kernel, next) == 1 && lanes > 1 ? last : next;
}

/* 1 if the dimension is too short. */
static unsigned lanes_for(const struct jet_kernel *kernel, unsigned dimension)
{
    size_t lanes = kernel->ir->target->unit.bits / 32;
    size_t size = jet_known_tile_size(kernel, dimension);
    if (kernel->forced_width)
        return size == 1 ? 1 : (unsigned)jet_min(lanes, power_of_two_below(kernel->forced_width));
    if (size == 0 && (dimension == 0) == kernel->facts.short_rows &&
        (dimension == 0 || !kernel->facts.knows_flatness))
        return 1;
    if (size > 0)
        lanes = jet_min(lanes, power_of_two_above(size));
    return lanes >= MIN_LANES ? (unsigned)lanes : 1;
}

static void prepare_for_analysis(struct jet_ir *ir, LLVMValueRef function)
{
    jet_canonicalize_flow(ir, function);
    jet_normalize_addresses(ir, function);
}

static double cost_per_item(const struct jet_kernel *kernel, const struct jet_estimate *estimate)
{
    size_t lanes = kernel->traits.lanes;
    size_t size = jet_known_tile_size(kernel, kernel->traits.lane_dimension);
    double used = size ? (double)size / (double)jet_divide_up(size, lanes) : (double)lanes;
    return estimate->vector / used;
}

/* NULL if nothing stands in the way of lanes. */
static const char *reason_for_one_lane(const struct jet_kernel *kernel)
{
    if (!kernel->optimize)
        return "optimisation is off";
    if (kernel->forced_width == 1)
        return "JETCL_WIDTH is 1";
    return kernel->info->private_size > MAX_PRIVATE_SIZE ? "a work-item has over 1 MiB of private memory"
                                                         : NULL;
}

static void explain_gain(struct jet_kernel *kernel, const struct jet_shapes *shapes, double gain)
{
    if (kernel->forced_width) {
        jet_explain_lanes(kernel, "JETCL_WIDTH asks for them");
    } else if (gain > LEAST_GAIN) {
        jet_explain_lanes(kernel, "by estimate, %.1f times as fast as one", gain);
    } else {
        jet_explain_lanes(kernel, "by estimate, %u lanes along dimension %u would be only %.1f times as fast",
                          kernel->traits.lanes, kernel->traits.lane_dimension, gain);
        jet_explain_refused_lanes(kernel, shapes);
    }
}

static void choose_lanes_by_cost(struct jet_kernel *kernel)
{
    unsigned best_dimension = 0;
    unsigned best_lanes = 1;
    double best_gain = 0;
    jet_explain_lanes(kernel, "no dimension has enough work-items for a vector");
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        unsigned lanes = lanes_for(kernel, dimension);
        if (lanes == 1)
            continue;
        set_dimension(kernel, dimension, lanes);
        struct jet_shapes shapes;
        struct jet_bundle bundle = jet_describe_bundle(kernel, 1, 1);
        jet_analyze_shapes(kernel->ir, &shapes, kernel->body, &bundle);
        struct jet_estimate estimate = jet_estimate(&shapes);
        if (estimate.may_spin && !kernel->has_barriers) {
            jet_explain_lanes(kernel, "%s", SPINS);
            break;
        }

        double gain = estimate.scalar / cost_per_item(kernel, &estimate);
        if (dimension > 0 && lanes_for(kernel, 0) > 1)
            gain /= OTHER_DIMENSION_PENALTY;
        if (kernel->forced_width ? best_lanes == 1 : gain > best_gain) {
            best_dimension = dimension;
            best_lanes = lanes;
            best_gain = gain;
            explain_gain(kernel, &shapes, gain);
        }
    }
    bool pays = kernel->forced_width || best_gain > LEAST_GAIN;
    set_dimension(kernel, pays ? best_dimension : 0, pays ? best_lanes : 1);
}

void jet_choose_lanes(struct jet_kernel *kernel)
{
    const char *obstacle = reason_for_one_lane(kernel);
    if (obstacle && !kernel->in_lock_step) {
        jet_explain_lanes(kernel, "%s", obstacle);
        set_dimension(kernel, 0, 1);
        return;
    }
    prepare_for_analysis(kernel->ir, kernel->body);
    if (kernel->in_lock_step) {
        jet_explain_lanes(kernel, "they are a sub-group%s",
                          kernel->is_linear ? ", which spans rows of the group" : "");
        set_dimension(kernel, 0, kernel->sub_group_size);
    } else {
        choose_lanes_by_cost(kernel);
    }
}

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
    *reason = estimate->may_spin ? SPINS : "JETCL_WIDTH asks for it";
    /* One sub-group may be waiting for another. */
    if (estimate->may_spin)
        return 1;
    /* Each check is a few blocks in each part, and compile time grows faster than their number. */
    if (kernel->checked && estimate->size > CODE_BUDGET / 4) {
        *reason = "its checks make too much code";
        return 1;
    }
    if (kernel->forced_width)
        return jet_min(jet_max(power_of_two_below(kernel->forced_width) / kernel->traits.lanes, 1),
                       MAX_PARTS);

    double waiting = exposed_latency(hot);
    size_t wanted =
        power_of_two_above((size_t)ceil(fmin(LATENCY_MARGIN * waiting / (hot->work + 0.1), MAX_PARTS)));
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
    return power_of_two_below(jet_max(jet_min(jet_min(wanted, room), affordable), 1));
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
    size_t columns =
        row_size ? jet_min(parts, power_of_two_below(jet_max(row_size / kernel->traits.lanes, 1))) : parts;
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
    prepare_for_analysis(shapes->ir, shapes->function);
    jet_analyze_shapes(shapes->ir, shapes, shapes->function, &bundle);
}

/* A copy of the region for whole bundles, in which the guards pass. Returns their check. */
static LLVMValueRef make_fast_copy(const struct jet_kernel *kernel, LLVMValueRef scalar,
                                   const struct jet_bundle *bundle, struct jet_shapes *shapes)
{
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef copy = jet_llvm_specialize(scalar, NULL, NULL);
    prepare_for_analysis(ir, copy);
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
                                   struct jet_shapes *shapes, bool has_tail)
{
    struct jet_bundle bundle = shapes->bundle;
    LLVMValueRef check = make_fast_copy(kernel, region->scalar, &bundle, shapes);
    struct jet_estimate estimate = jet_estimate(shapes);
    const char *reason = arrange_parts(kernel, region, &estimate);
    shapes->bundle = jet_describe_bundle(kernel, region->columns, region->rows);
    bool peeled = jet_peel_while_all_on(shapes);
    if (!check && !peeled && !has_tail && region->columns * region->rows == 1)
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
    /* Skipping relies on the first work-items to say which region is next. */
    region->idle_check = kernel->returns_early ? NULL : jet_build_idle_check(&shapes);
    bool loses =
        kernel->has_barriers && !kernel->forced_width && cost_per_item(kernel, &estimate) > estimate.scalar;
    if ((estimate.may_spin || loses) && !jet_has_lane_calls(region->scalar)) {
        jet_explain_region(kernel, region, &shapes,
                           estimate.may_spin ? SPINS : "by estimate, lanes would be slower here");
        return;
    }

    bool has_tail = row_size == 0 || row_size % lanes != 0;
    size_t largest = kernel->checked ? CODE_BUDGET / 2 : MAX_SIZE_FOR_FAST_COPY;
    const char *reason = "the code is too long or unoptimised, or a row too short, for more than one vector";
    if (kernel->optimize && estimate.size <= largest && (row_size == 0 || row_size >= lanes))
        reason = widen_fast_copy(kernel, region, &shapes, has_tail);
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
    set_ids(kernel, with_lanes.seeds, (struct jet_seed){.stride = 1},
            (struct jet_seed){.stride = 1, .may_wrap = !kernel->facts.small_ids});
    LLVMValueRef copy = jet_llvm_specialize(region->scalar, NULL, NULL);
    prepare_for_analysis(ir, copy);
    LLVMValueRef check = jet_assume_guards(ir, copy, &with_lanes);
    jet_analyze_shapes(ir, &shapes, copy, &bundle);
    estimate = jet_estimate(&shapes);
    size_t row_size = jet_known_tile_size(kernel, kernel->traits.lane_dimension);
    const char *unused;
    size_t columns = jet_min(choose_parts(kernel, &estimate, &unused),
                             row_size ? power_of_two_below(row_size) : MAX_PARTS);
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
    if (traits->lanes == 1 && (kernel->forced_width || reason_for_one_lane(kernel)))
        return;
    prepare_for_analysis(kernel->ir, region->scalar);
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
