#include "devices/cpu/tiling.h"

#include "support/arith.h"

enum {
    GROUP_SIZE_GOAL = 256,
    /* Small ranges get smaller groups, so that every worker has some, but not smaller than this. */
    GROUP_SIZE_FLOOR = 32,
    VECTOR_MULTIPLE = 8,
    TILES_PER_WORKER = 32,
    TILE_SIZE_GOAL = 4096,
    SQUARE_TILE_SIDE = 64,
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

void jet_choose_tile_size(const struct jet_kernel_traits *traits, const size_t global_size[3], size_t workers,
                          size_t tile_size[3])
{
    size_t work_items = global_size[0] * global_size[1] * global_size[2];
    size_t room = jet_min(jet_divide_up(work_items, workers * TILES_PER_WORKER), TILE_SIZE_GOAL);
    for (unsigned i = 0; i < 3; i++) {
        unsigned d = i == 0 ? traits->lane_dimension : i - (i <= traits->lane_dimension);
        size_t goal = i == 0 && traits->reuses_across_rows ? jet_min(room, SQUARE_TILE_SIDE) : room;
        /* Equal pieces, so that the last is no sliver. */
        size_t pieces = jet_divide_up(global_size[d], goal);
        size_t size = pieces == 1 ? global_size[d] : jet_divide_up(global_size[d], pieces);
        tile_size[d] = jet_round_up(size, traits->bundle_size[d]);
        room = jet_divide_up(room, tile_size[d]);
    }
}
