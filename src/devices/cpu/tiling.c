#include "devices/cpu/tiling.h"

#include "support/arith.h"
#include <jetcl/hardware_events.h>

enum {
    GROUP_SIZE_GOAL = 256,
    /* Small ranges get smaller groups, so that every worker has some, but not smaller than this. */
    GROUP_SIZE_FLOOR = 32,
    VECTOR_MULTIPLE = 8,
    TILES_PER_WORKER = 32,
    TILE_SIZE_GOAL = 4096,
    SQUARE_TILE_SIDE = 64,
    /* What bundles mostly divide, along a row and across. */
    COMMON_ROW_MULTIPLE = 128,
    COMMON_ROWS = 8,
    QUICK_TILE_SIZE_GOAL = 1024,
};

/* The largest divisor up to `limit`, but rather one that fills whole vectors if that is not much smaller. */
static size_t best_divisor(size_t size, size_t limit, size_t multiple)
{
    size_t largest = 0;
    for (size_t divisor = jet_min(size, limit); divisor > largest / 4; divisor--) {
        if (size % divisor != 0)
            continue;
        if (divisor % multiple == 0)
            return divisor;
        largest = jet_max(largest, divisor);
    }
    return largest;
}

void jet_choose_group_size(cl_device_id device, const struct jet_device_kernel *kernel,
                           const size_t global_size[3], size_t group_size[3])
{
    size_t per_worker = global_size[0] * global_size[1] * global_size[2] / device->info.compute_units;
    size_t room = jet_min(jet_max(per_worker, GROUP_SIZE_FLOOR), GROUP_SIZE_GOAL);
    room = jet_min(room, kernel->max_group_size);
    for (int d = 0; d < 3; d++) {
        group_size[d] = global_size[d] <= room
                            ? global_size[d]
                            : best_divisor(global_size[d], room, d == 0 ? VECTOR_MULTIPLE : 1);
        room /= group_size[d];
    }
}

void jet_choose_tile_size(const struct jet_kernel_traits *traits, const struct jet_kernel_traits *rival,
                          const size_t global_size[3], size_t workers, size_t tile_size[3])
{
    size_t work_items = global_size[0] * global_size[1] * global_size[2];
    size_t room = jet_min(jet_divide_up(work_items, workers * TILES_PER_WORKER), TILE_SIZE_GOAL);
    bool is_square = traits->reuses_across_rows || rival->reuses_across_rows ||
                     traits->lane_dimension != rival->lane_dimension;
    for (unsigned i = 0; i < 3; i++) {
        unsigned d = i == 0 ? traits->lane_dimension : i - (i <= traits->lane_dimension);
        size_t goal = i == 0 && is_square ? jet_min(room, SQUARE_TILE_SIDE) : room;
        /* Equal pieces, so that the last is no sliver. */
        size_t pieces = jet_divide_up(global_size[d], goal);
        size_t size = pieces == 1 ? global_size[d] : jet_divide_up(global_size[d], pieces);
        size_t multiple = jet_max(traits->bundle_size[d], rival->bundle_size[d]);
        /* A challenger may come while the launch runs. */
        if (pieces > 1 && size >= 8 * COMMON_ROW_MULTIPLE)
            multiple = jet_max(multiple, COMMON_ROW_MULTIPLE);
        tile_size[d] = jet_round_up(size, multiple);
        room = jet_divide_up(room, tile_size[d]);
    }
}

/* Work-items that are so few may be heavy, or wait for each other. */
static bool are_few(const size_t global_size[3], size_t workers)
{
    return global_size[0] * global_size[1] * global_size[2] < 2 * workers * JET_MAX_LANES;
}

void jet_choose_quick_tile_size(const size_t global_size[3], size_t workers, size_t tile_size[3])
{
    size_t work_items = global_size[0] * global_size[1] * global_size[2];
    size_t room = jet_min(jet_divide_up(work_items, workers * TILES_PER_WORKER), QUICK_TILE_SIZE_GOAL);
    size_t rows = jet_min(jet_min(global_size[1], COMMON_ROWS),
                          jet_power_of_two_below(jet_max(room / JET_MAX_LANES, 1)));
    size_t length =
        jet_power_of_two_below(jet_max(room / rows, are_few(global_size, workers) ? 1 : JET_MAX_LANES));
    tile_size[0] = jet_min(length, global_size[0]);
    tile_size[1] =
        jet_min(jet_max(rows, jet_power_of_two_below(jet_max(room / tile_size[0], 1))), global_size[1]);
    tile_size[2] =
        jet_min(jet_power_of_two_below(jet_max(room / tile_size[0] / tile_size[1], 1)), global_size[2]);
}

size_t jet_count_quick_groups(const struct jet_kernel_traits *traits, const struct jet_range *range,
                              size_t workers)
{
    size_t size = range->local_size[0];
    bool may_be_merged = size < JET_MAX_LANES && !(traits->events & CL_HARDWARE_EVENT_SET_JETCL(BARRIER)) &&
                         !are_few(range->global_size, workers);
    return may_be_merged ? JET_MAX_LANES / (size & -size) : 1;
}
