/* How the parameters of the body differ across a bundle. */
#include "compiler/kernel/kernel.h"
#include "support/arith.h"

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
    bool is_aligned = kernel->asked.facts.no_offset &&
                      (traits->ignores_groups || (row_size && row_size % traits->lanes == 0));
    struct jet_seed apart = {.by_column = true, .column_step = 1};
    if (traits->lanes == 1)
        jet_seed_ids(kernel, seeds, apart, apart);
    else
        jet_seed_ids(kernel, seeds, (struct jet_seed){.stride = 1, .trailing_zeros = lane_bits},
                     (struct jet_seed){.stride = 1,
                                       .trailing_zeros = is_aligned ? lane_bits : 0,
                                       .may_wrap = !kernel->asked.facts.small_ids});
    seeds[JET_LOCAL_ID + jet_row_dimension(kernel)].row_step = 1;
    seeds[JET_GLOBAL_ID + jet_row_dimension(kernel)].row_step = 1;
    seeds[JET_GROUP_ID].group_step = 1;
    seeds[JET_GLOBAL_ID].group_step = kernel->asked.facts.local_size[0];
    seeds[JET_LANE] =
        (struct jet_seed){.stride = traits->lanes > 1, .by_column = true, .trailing_zeros = lane_bits};

    int64_t block_size = (int64_t)(traits->private_size * traits->lanes);
    size_t blocks_per_row = traits->keeps_group_slots ? jet_divide_up(row_size, traits->lanes) : columns;
    seeds[JET_PRIVATE] = (struct jet_seed){
        .by_column = true, .column_step = block_size, .row_step = block_size * (int64_t)blocks_per_row};
    return (struct jet_bundle){.lanes = traits->lanes,
                               .columns = columns,
                               .rows = rows,
                               .row_size = row_size,
                               .seeds = seeds,
                               .wide_versions = kernel->wide_versions,
                               .prefetches = traits->plan.prefetching == JET_PREFETCH_ON,
                               .avoids_gathers = traits->plan.gathering > JET_GATHER_BY_INSTRUCTION};
}

unsigned jet_row_dimension(const struct jet_kernel *kernel)
{
    unsigned dimension = kernel->traits.lane_dimension;
    unsigned next = dimension == 0 ? 1 : 0;
    return jet_known_tile_size(kernel, next) == 1 && kernel->traits.lanes > 1 ? 3 - dimension - next : next;
}
