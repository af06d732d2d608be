#include "compiler/vectorize/lanes.h"

#include "compiler/explain/report.h"
#include "compiler/passes/passes.h"
#include "compiler/vectorize/access.h"
#include "support/arith.h"

#include <math.h>

enum {
    MIN_LANES = 4,
    MAX_LANES = 32,
    /* Forced, this is one vector on any CPU, so tests reach what AVX-512 and narrow kernels use. */
    LONG_VECTOR_WIDTH = 16,
    /* Above this, a vector's share of private memory would leave the caches, and the range of small offsets.
     */
    MAX_PRIVATE_SIZE = 1 << 20,
};

/* Dimension 0 is where programs put what is contiguous, so another has to be clearly better. */
static const double OTHER_DIMENSION_PENALTY = 1.7;

/* Lanes cost shuffles and masks that the estimate misses, and code on wide vectors has no need of them. */
static const double LEAST_GAIN = 1.15;

/* More lanes than a register has words need this share of narrow work, and this gain for each doubling. */
static const double LEAST_NARROW_SHARE = 0.4;
static const double LEAST_NARROW_GAIN = 1.3;

void jet_seed_ids(const struct jet_kernel *kernel, struct jet_seed *seeds, struct jet_seed local,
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
        jet_seed_ids(kernel, seeds, apart, apart);
    else
        jet_seed_ids(kernel, seeds, (struct jet_seed){.stride = 1, .trailing_zeros = lane_bits},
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
    if (kernel->forced_width == LONG_VECTOR_WIDTH)
        lanes = LONG_VECTOR_WIDTH;
    if (kernel->forced_width)
        return size == 1 ? 1 : (unsigned)jet_min(lanes, jet_power_of_two_below(kernel->forced_width));
    if (size == 0 && (dimension == 0) == kernel->facts.short_rows &&
        (dimension == 0 || !kernel->facts.knows_flatness))
        return 1;
    if (size > 0)
        lanes = jet_min(lanes, jet_power_of_two_above(size));
    return lanes >= MIN_LANES ? (unsigned)lanes : 1;
}

void jet_prepare_for_analysis(struct jet_ir *ir, LLVMValueRef function)
{
    jet_canonicalize_flow(ir, function);
    jet_normalize_addresses(ir, function);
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
    if (!kernel->optimize)
        return kernel->checked ? "optimisation is off, or it has too many checks" : "optimisation is off";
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
    while (estimate.narrow > LEAST_NARROW_SHARE * estimate.vector && *lanes < MAX_LANES &&
           size % (2 * *lanes) == 0) {
        double cost = jet_cost_per_item(kernel, &estimate);
        struct jet_shapes shapes;
        *lanes *= 2;
        estimate = estimate_one_part(kernel, kernel->body, &shapes);
        if (LEAST_NARROW_GAIN * jet_cost_per_item(kernel, &estimate) > cost) {
            *lanes /= 2;
            return;
        }
        explain_gain(kernel, &shapes, estimate.scalar / jet_cost_per_item(kernel, &estimate));
    }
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
        struct jet_estimate estimate = estimate_one_part(kernel, kernel->body, &shapes);
        if (estimate.may_spin && !kernel->has_barriers) {
            jet_explain_lanes(kernel, "%s", JET_REASON_SPINS);
            break;
        }

        if (best_gain == 0 && estimate.scalar <= LEAST_GAIN * jet_cost_per_item(kernel, &estimate))
            estimate.vector = cost_when_grouped(kernel, estimate.vector);
        double gain = estimate.scalar / jet_cost_per_item(kernel, &estimate);
        if (dimension > 0 && lanes_for(kernel, 0) > 1)
            gain /= OTHER_DIMENSION_PENALTY;
        if (kernel->forced_width ? best_lanes == 1 : gain > best_gain) {
            best_dimension = dimension;
            best_lanes = lanes;
            best_gain = gain;
            best = estimate;
            explain_gain(kernel, &shapes, gain);
        }
    }
    bool pays = kernel->forced_width || best_gain > LEAST_GAIN;
    set_dimension(kernel, pays ? best_dimension : 0, pays ? best_lanes : 1);
    if (pays && !kernel->forced_width)
        fill_registers(kernel, best);
}

void jet_choose_lanes(struct jet_kernel *kernel)
{
    const char *obstacle = jet_reason_for_one_lane(kernel);
    if (obstacle && !kernel->in_lock_step) {
        jet_explain_lanes(kernel, "%s", obstacle);
        set_dimension(kernel, 0, 1);
        return;
    }
    jet_prepare_for_analysis(kernel->ir, kernel->body);
    if (kernel->in_lock_step) {
        jet_explain_lanes(kernel, "they are a sub-group%s",
                          kernel->is_linear ? ", which spans rows of the group" : "");
        set_dimension(kernel, 0, kernel->sub_group_size);
    } else {
        choose_lanes_by_cost(kernel);
    }
}
