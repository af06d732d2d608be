/*
 * Threads that start on a new buffer together tend to fault on the same huge pages. Each then clears a page
 * of its own, and all but one throw theirs away. So they first take the buffer's pages in turns. With several
 * NUMA nodes they do not, since a page stays near the thread that touches it first.
 */
#include "devices/cpu/first_touch.h"

#include "core/memory.h"
#include "devices/cpu/topology.h"

enum {
    /* With more of a buffer for each work-item, a launch may well leave most of it alone. */
    MAX_BYTES_PER_WORK_ITEM = 1024,
};

/* NULL unless the launch is taken to go through all of it, and some of its pages may be missing. */
static struct jet_storage *untouched_storage(const struct jet_kernel_event *launch, uint32_t index)
{
    cl_mem memory = launch->memories[index];
    const size_t *size = launch->range.global_size;
    return memory && jet_storage_is_untouched(&memory->storage) &&
                   memory->size / MAX_BYTES_PER_WORK_ITEM <= size[0] * size[1] * size[2]
               ? &memory->storage
               : NULL;
}

bool jet_meets_new_buffers(const struct jet_kernel_event *launch)
{
    for (uint32_t i = 0; i < launch->device_kernel->info->arg_count; i++)
        if (untouched_storage(launch, i))
            return !jet_has_several_nodes();
    return false;
}

void jet_touch_new_buffers(const struct jet_kernel_event *launch)
{
    for (uint32_t i = 0; i < launch->device_kernel->info->arg_count; i++) {
        struct jet_storage *storage = untouched_storage(launch, i);
        if (storage)
            jet_storage_touch(storage);
    }
}
