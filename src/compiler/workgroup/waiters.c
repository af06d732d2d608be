/*
 * Find the regions in which a work-item may wait for another of its group. lower/turns.c makes that work.
 *
 * Needs:  for the kernel, a body whose lanes are not chosen yet; for regions, the split.
 * Leaves: such a kernel running in groups, with private memory for each work-item.
 */
#include "compiler/analysis/waiting.h"
#include "compiler/workgroup/workgroup.h"

void jet_find_waiting(struct jet_kernel *kernel)
{
    kernel->found.waits = jet_find_waits(kernel->ir, kernel->body, false).count > 0;
    if (!kernel->found.waits)
        return;
    kernel->traits.ignores_groups = kernel->traits.any_local_size = false;
    kernel->traits.keeps_group_slots = true;
}

void jet_find_waiting_regions(struct jet_kernel *kernel)
{
    JET_EACH_REGION (region, kernel)
        region->waits = jet_find_waits(kernel->ir, region->scalar, false).count > 0;
}
