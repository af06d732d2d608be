/* The shadows of a launch's arguments. The first thread to come finds them, and the last to go lets them go.
 */
#include "core/check/commands.h"
#include "core/check/memory.h"
#include "core/device.h"
#include "core/memory.h"
#include "core/queue.h"
#include "devices/cpu/check/planes.h"
#include "devices/cpu/check/run.h"
#include "support/arith.h"
#include "support/lock.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Threads that touch a tag at the same moment miss each other. In a small launch that is likely, as they
     * start together, so they take turns. */
    LARGEST_SERIAL_LAUNCH = 1 << 14,
};

struct argument {
    struct jet_span span;
    struct jet_reach reach; /* only its shadows */
    struct jet_unset_shadow *unset;
};

struct jet_launch_shadows {
    size_t claimed_units;
    atomic_size_t done_units;
    struct jet_tags tags;
    uint32_t tag_count;
    size_t budget;
    bool is_short;
    bool takes_turns;
    struct jet_long_lock turn;
    struct jet_plane *planes;
    uint32_t count;
    struct argument arguments[];
};

static void *take_plane(struct jet_launch_shadows *shadows, enum jet_plane_use use, size_t size)
{
    struct jet_plane *plane = jet_take_plane(use, size, shadows->tags.era, shadows->budget);
    shadows->is_short |= !plane;
    if (!plane)
        return NULL;
    plane->next = shadows->planes;
    shadows->planes = plane;
    return plane->data;
}

static bool has_memory(const struct jet_span *span)
{
    return span->kind >= JET_BUFFER_SPAN && span->kind <= JET_HOST_MEMORY;
}

/* Arguments that overlap share their tags. Returns the first of them, and widens the range to hold all. */
static uint32_t find_sharers(const struct jet_launch_shadows *shadows, const uint8_t *watches, uint32_t index,
                             struct jet_address_range *range)
{
    uint32_t first = index;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = 0; i < shadows->count; i++) {
            const struct jet_span *span = &shadows->arguments[i].span;
            if ((watches[i] ^ watches[index]) & (JET_GRAIN_MASK | JET_WATCHES_READERS) || !has_memory(span) ||
                span->start >= range->end || span->start + span->size <= range->start)
                continue;
            has_grown |= span->start < range->start || span->start + span->size > range->end;
            *range = (struct jet_address_range){jet_min(range->start, span->start),
                                                jet_max(range->end, span->start + span->size)};
            first = (uint32_t)jet_min(first, i);
        }
    }
    return first;
}

static void find_tags(struct jet_launch_shadows *shadows, const uint8_t *watches, uint32_t index)
{
    struct argument *argument = &shadows->arguments[index];
    struct jet_address_range range = {argument->span.start, argument->span.start + argument->span.size};
    const struct argument *first = &shadows->arguments[find_sharers(shadows, watches, index, &range)];
    ptrdiff_t grain = watches[index] & JET_GRAIN_MASK;
    ptrdiff_t distance =
        (ptrdiff_t)(argument->span.start - (first == argument ? range.start : first->span.start));
    if (distance % grain != 0 || (first != argument && !first->reach.tags[JET_WRITER]))
        return;

    size_t size = (jet_divide_up(range.end - range.start, grain) + 1) * sizeof(uint32_t);
    struct jet_reach found = argument->reach;
    for (unsigned party = 0; party < (watches[index] & JET_WATCHES_READERS ? JET_PARTY_COUNT : 1); party++) {
        uint32_t *tags = first->reach.tags[party] ?: take_plane(shadows, JET_TAG_PLANE, size);
        uint32_t *notes = first->reach.notes[party] ?: take_plane(shadows, JET_NOTE_PLANE, size);
        if (!tags || !notes)
            return;
        found.tags[party] = tags + distance / grain;
        found.notes[party] = notes + distance / grain;
    }
    argument->reach = found;
}

static void find_unset(struct argument *argument, bool is_followed)
{
    const struct jet_span *span = &argument->span;
    struct jet_known_memory known;
    if (!jet_find_memory(span->start, &known) || !known.is_unset)
        return;
    if (!is_followed || !jet_range_fits(span->start - known.start, span->size, known.size))
        jet_set_whole_memory(known.start, known.size);
    argument->unset = jet_find_unset_shadow(span->start);
    if (argument->unset)
        argument->reach.unset = argument->unset->bytes + (span->start - known.start);
}

static struct jet_launch_shadows *create(struct jet_checked_run *run)
{
    const struct jet_kernel_event *launch = run->launch;
    const struct jet_kernel_info *info = launch->device_kernel->info;
    const struct jet_check_table *table = run->code->table;
    struct jet_launch_shadows *shadows =
        calloc(1, sizeof *shadows + info->arg_count * sizeof(struct argument));
    if (!shadows)
        return NULL;
    shadows->count = info->arg_count;
    shadows->budget = launch->base.queue->device->info.global_memory_size / 2;
    for (uint32_t i = 0; i < info->arg_count; i++)
        shadows->arguments[i].span = jet_span_of_argument(run, i);

    const size_t *size = launch->range.global_size;
    size_t work_items = size[0] * size[1] * size[2];
    shadows->tag_count = work_items <= INT32_MAX ? (uint32_t)work_items : 0;
    shadows->tags = jet_take_tags(shadows->tag_count);
    for (uint32_t i = 0; i < info->arg_count; i++) {
        struct argument *argument = &shadows->arguments[i];
        uint8_t watch = table->watches[i];
        if (!has_memory(&argument->span))
            continue;
        find_unset(argument, watch & JET_FOLLOWS_UNSET);
        if (watch & JET_GRAIN_MASK && shadows->tag_count > 0)
            find_tags(shadows, table->watches, i);
        shadows->takes_turns |= watch & JET_GRAIN_MASK && work_items <= LARGEST_SERIAL_LAUNCH;
        shadows->is_short |= watch & JET_GRAIN_MASK && shadows->tag_count == 0;
        for (int writes = 0; writes < 2 && watch & JET_NOTES_FOOTPRINT && launch->base.checked; writes++)
            argument->reach.footprints[writes] =
                take_plane(shadows, JET_FOOTPRINT_PLANE, argument->span.size);
    }
    jet_tally(JET_TALLY_LAUNCHES);
    if (table->hands_off)
        jet_tally(JET_TALLY_HAND_OFFS);
    return shadows;
}

void jet_join_shadows(struct jet_checked_run *run, size_t units)
{
    static struct jet_long_lock lock;
    struct jet_kernel_event *launch = (struct jet_kernel_event *)run->launch;
    jet_long_lock(&lock);
    bool is_first = !launch->shadows;
    struct jet_launch_shadows *shadows = run->shadows = launch->shadows ?: create(run);
    if (shadows)
        shadows->claimed_units += units;
    /* A command of a graph runs again. */
    launch->shadows = shadows && shadows->claimed_units < launch->base.units ? shadows : NULL;
    jet_long_unlock(&lock);
    if (!shadows || (is_first && shadows->is_short))
        jet_lack_shadow();

    const struct jet_kernel_info *info = launch->device_kernel->info;
    for (uint32_t i = 0; i < info->arg_count; i++) {
        bool is_shared = shadows && info->args[i].kind == JET_ARG_POINTER;
        run->arguments[i] = is_shared ? shadows->arguments[i].span : jet_span_of_argument(run, i);
        run->call->extents[i] = is_shared ? shadows->arguments[i].reach : (struct jet_reach){0};
        if (!shadows && has_memory(&run->arguments[i]))
            jet_note_set((void *)run->arguments[i].start, run->arguments[i].size);
    }
    run->call->first_tag = shadows ? shadows->tags.first : 0;
    run->call->tag_count = shadows ? shadows->tag_count : 0;
    if (shadows && shadows->takes_turns)
        jet_long_lock(&shadows->turn);
}

/* Also clears the plane. */
static void hand_in_footprint(const struct jet_kernel_event *launch, uint32_t index,
                              const struct argument *argument, bool writes)
{
    uint8_t *touched = argument->reach.footprints[writes];
    const struct jet_span *span = &argument->span;
    size_t at = touched ? jet_count_zeros(touched, span->size) : span->size;
    if (at == span->size)
        return;
    struct jet_footprint *footprint =
        jet_new_footprint(span->argument, launch->memories[index], span->start, writes, JET_MAX_RANGES);
    while (at < span->size) {
        const uint8_t *gap = memchr(touched + at, 0, span->size - at);
        size_t end = gap ? (size_t)(gap - touched) : span->size;
        memset(touched + at, 0, end - at);
        if (footprint && footprint->range_count < JET_MAX_RANGES)
            footprint->ranges[footprint->range_count++] =
                (struct jet_address_range){span->start + at, span->start + end};
        at = end + jet_count_zeros(touched + end, span->size - end);
    }
    if (!footprint)
        return;
    void *smaller =
        realloc(footprint, sizeof *footprint + footprint->range_count * sizeof *footprint->ranges);
    jet_add_footprint((cl_event)&launch->base, smaller ?: footprint);
}

void jet_leave_shadows(struct jet_checked_run *run, size_t units)
{
    struct jet_launch_shadows *shadows = run->shadows;
    if (!shadows)
        return;
    if (shadows->takes_turns)
        jet_long_unlock(&shadows->turn);
    size_t done = atomic_fetch_add(&shadows->done_units, units) + units;
    if (done < run->launch->base.units || done != shadows->claimed_units)
        return;
    for (uint32_t i = 0; i < shadows->count; i++) {
        jet_release_unset_shadow(shadows->arguments[i].unset);
        hand_in_footprint(run->launch, i, &shadows->arguments[i], false);
        hand_in_footprint(run->launch, i, &shadows->arguments[i], true);
    }
    jet_return_planes(shadows->planes);
    free(shadows);
}

void jet_add_check_facts(const struct jet_kernel_event *launch, struct jet_check_history *history,
                         struct jet_launch_facts *facts)
{
    const struct jet_kernel_info *info = launch->kernel->info;
    uint32_t unset = 0, write_only = 0;
    for (uint32_t i = 0; i < info->arg_count && i < JET_KNOWN_VALUES; i++) {
        if (info->args[i].kind != JET_ARG_POINTER)
            continue;
        uintptr_t pointer;
        memcpy(&pointer, launch->args + info->args[i].offset, sizeof pointer);
        /* Checks take a small argument to be at the start, and a block may capture any pointer. */
        if (launch->memories[i] && pointer != (uintptr_t)launch->memories[i]->data)
            facts->small_buffers = false;
        struct jet_known_memory known;
        unset |= (uint32_t)(jet_find_memory(pointer, &known) && known.is_unset) << i;
        write_only |= (uint32_t)(launch->memories[i] && launch->memories[i]->flags & CL_MEM_WRITE_ONLY) << i;
    }
    facts->unset_arguments = atomic_fetch_or(&history->unset_arguments, unset) | unset;
    facts->write_only_arguments = atomic_fetch_or(&history->write_only_arguments, write_only) | write_only;
    facts->wants_footprints = jet_wants_footprints(launch->base.queue);
}
