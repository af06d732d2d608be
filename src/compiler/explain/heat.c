/* Where a kernel's time goes, by estimate. */
#include "compiler/analysis/cost.h"
#include "compiler/explain/report.h"

#include <math.h>

static bool leads_to(const struct jet_kernel *kernel, unsigned from, unsigned goal, bool *seen)
{
    const struct jet_region *region = &kernel->regions[from];
    for (unsigned i = 0; i < region->successor_count; i++) {
        unsigned next = region->successors[i];
        if (next == 0 || seen[next])
            continue;
        seen[next] = true;
        if (next == goal || leads_to(kernel, next, goal, seen))
            return true;
    }
    return false;
}

const struct jet_region *jet_hottest_region(const struct jet_kernel *kernel)
{
    const struct jet_region *hottest = kernel->regions;
    double highest = 0;
    for (unsigned i = 0; i < kernel->region_count; i++) {
        bool *seen = JET_NEW(kernel->ir, bool, kernel->region_count + kernel->scattered_count);
        double turns = leads_to(kernel, i, i, seen) ? jet_costs(kernel)->loop_weight : 1;
        if (turns * kernel->regions[i].cost > highest) {
            highest = turns * kernel->regions[i].cost;
            hottest = &kernel->regions[i];
        }
    }
    return hottest;
}

double jet_weighted_cost(const struct jet_shapes *shapes, LLVMValueRef instruction)
{
    const struct jet_block *block = jet_flow_block_of(&shapes->flow, instruction);
    if (!block || block->is_rare)
        return 0;
    return jet_vector_cost(shapes, instruction) * pow(shapes->ir->target->costs.loop_weight, block->depth);
}

double jet_cost_of_waiting(const struct jet_shapes *shapes, int header)
{
    double cost = 0;
    for (int i = header; i <= shapes->flow.blocks[header].latch; i++)
        JET_EACH_INSTRUCTION (instruction, shapes->flow.blocks[i].ir)
            cost += jet_weighted_cost(shapes, instruction);
    return cost * (shapes->ir->target->costs.ragged_loop_factor - 1);
}
