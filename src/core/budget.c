#include "core/budget.h"

#include "core/context.h"
#include "core/device.h"
#include "core/platform.h"
#include "support/arith.h"

static atomic_size_t used;

bool jet_budget_take(cl_context context, size_t size)
{
    const struct jet_device_info *device = &jet_platform()->device->info;
    if (!device->enforces_global_memory_size)
        return true;
    size_t before = atomic_load(&used);
    while (jet_range_fits(before, size, device->global_memory_size))
        if (atomic_compare_exchange_weak(&used, &before, before + size))
            return true;
    jet_refuse(context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
               "%zu bytes do not fit beside the %zu in use, as JETCL_DEVICE allows %zu", size, before,
               (size_t)device->global_memory_size);
    return false;
}

void jet_budget_return(size_t size)
{
    if (jet_platform()->device->info.enforces_global_memory_size)
        atomic_fetch_sub(&used, size);
}
