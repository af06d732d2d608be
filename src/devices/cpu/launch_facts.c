#include "devices/cpu/launch_facts.h"

#include "abi/image_view.h"
#include "core/memory.h"
#include "core/svm.h"

#include "support/arith.h"
#include <string.h>

enum {
    SHORT_ROW = 4,
    LONG_ROW = 16,
    /* A loop of more turns than this gains little from a known count. */
    LARGEST_KNOWN_VALUE = 16,
};

static void gather_range_facts(const struct jet_range *range, struct jet_launch_facts *facts)
{
    facts->knows_flatness = true;
    facts->no_offset = true;
    facts->small_ids = true;
    for (int d = 0; d < 3; d++) {
        facts->local_size[d] = range->uniform ? (uint16_t)range->local_size[d] : 0;
        facts->flat[d] = d > 0 && range->global_size[d] == 1;
        facts->shallow[d] = d > 0 && range->global_size[d] > 1 && range->global_size[d] < LONG_ROW / 2;
        facts->no_offset &= range->offset[d] == 0;
        facts->small_ids &= range->offset[d] + range->global_size[d] < JET_SMALL_LIMIT;
    }
    facts->small_groups =
        range->local_size[0] * range->local_size[1] * range->local_size[2] <= JET_SMALL_GROUP_SIZE;
    facts->short_rows = range->global_size[0] <= SHORT_ROW &&
                        (range->global_size[1] >= LONG_ROW || range->global_size[2] >= LONG_ROW);
}

/* The memory that an argument can reach. */
struct extent {
    uintptr_t start;
    size_t size; /* 0 if there is none, or if nobody knows it */
};

static uintptr_t value_of(const struct jet_kernel_event *launch, uint32_t index)
{
    uintptr_t value;
    memcpy(&value, launch->args + launch->kernel->info->args[index].offset, sizeof value);
    return value;
}

/* A pointer that is given by its address may move all over the allocation that holds it. */
static struct extent extent_of(const struct jet_kernel_event *launch, uint32_t index)
{
    cl_mem memory = launch->memories[index];
    if (memory)
        return (struct extent){(uintptr_t)memory->data, memory->size};
    if (launch->kernel->info->args[index].kind != JET_ARG_POINTER || !value_of(launch, index))
        return (struct extent){0};
    struct jet_allocation allocation =
        jet_allocation_find(launch->kernel->context, (const void *)value_of(launch, index));
    return (struct extent){(uintptr_t)allocation.start, allocation.size};
}

/* `known` has the extents of the first arguments, which saves looking them up again. */
static void note_overlaps(const struct jet_kernel_event *launch, const struct extent *known, uint32_t index,
                          struct extent extent, struct jet_launch_facts *facts)
{
    for (uint32_t i = 0; i < index; i++) {
        struct extent other = i < JET_KNOWN_VALUES ? known[i] : extent_of(launch, i);
        if (other.start >= extent.start + extent.size || extent.start >= other.start + other.size)
            continue;
        if (index < JET_KNOWN_VALUES)
            facts->overlapping |= UINT32_C(1) << i | UINT32_C(1) << index;
        else
            facts->disjoint_buffers = false;
    }
}

static void gather_argument_facts(const struct jet_kernel_event *launch, struct jet_launch_facts *facts)
{
    const struct jet_kernel_info *info = launch->kernel->info;
    struct extent known[JET_KNOWN_VALUES];
    unsigned handle_count = 0;
    facts->knows_handles = true;
    facts->small_buffers = true;
    facts->disjoint_buffers = true;
    for (uint32_t i = 0; i < info->arg_count; i++) {
        struct extent extent = extent_of(launch, i);
        if (i < JET_KNOWN_VALUES)
            known[i] = extent;
        enum jet_arg_kind kind = info->args[i].kind;
        if (kind == JET_ARG_VALUE || kind == JET_ARG_LOCAL)
            continue;
        uintptr_t value = value_of(launch, i);
        if ((kind == JET_ARG_IMAGE || kind == JET_ARG_SAMPLER) && handle_count < JET_KNOWN_HANDLES)
            facts->handles[handle_count++] =
                kind == JET_ARG_IMAGE ? ((const struct jet_image_view *)value)->format : (uint32_t)value;

        if (extent.size > 0) {
            /* Checked mode takes a small argument to be at the start. */
            facts->small_buffers &=
                extent.size < JET_SMALL_LIMIT && (launch->memories[i] || value == extent.start);
            note_overlaps(launch, known, i, extent, facts);
            if (extent.size <= JET_MAX_TABLE_SIZE && i < JET_KNOWN_VALUES && value == extent.start &&
                value % JET_TABLE_UNIT == 0 &&
                info->args[i].address_qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT)
                facts->table_sizes[i] = (uint8_t)jet_divide_up(extent.size, JET_TABLE_UNIT);
        } else if (kind == JET_ARG_POINTER && value) {
            /* Memory of the system's allocator. */
            facts->small_buffers = false;
            facts->disjoint_buffers = false;
        }
    }
}

void jet_gather_facts(const struct jet_kernel_event *launch, struct jet_launch_facts *facts)
{
    /* The compiler would choose a string instruction, which is slow to start. */
    explicit_bzero(facts, sizeof *facts);
    gather_range_facts(&launch->range, facts);
    gather_argument_facts(launch, facts);
}

bool jet_gather_values(const struct jet_kernel_event *launch, uint32_t arguments,
                       struct jet_launch_facts *facts)
{
    bool has_any = false;
    for (; arguments; arguments &= arguments - 1) {
        int index = __builtin_ctz(arguments);
        uint32_t value;
        memcpy(&value, launch->args + launch->kernel->info->args[index].offset, sizeof value);
        facts->values[index] = value <= LARGEST_KNOWN_VALUE ? (uint8_t)value : 0;
        has_any |= facts->values[index] != 0;
    }
    return has_any;
}
