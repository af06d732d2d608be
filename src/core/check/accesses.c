#include "core/check/accesses.h"

#include "core/check/memory.h"
#include "core/memory.h"
#include "support/arith.h"
#include "support/lock.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* Older ones are forgotten. */
    MAX_REMEMBERED = 1024,
};

struct past_access {
    struct past_access *older;
    struct jet_actor actor;
    struct jet_footprint *footprint;
};

struct mapping {
    struct mapping *next;
    uint64_t id;
    struct jet_address_range range;
    bool writes;
    bool is_open;
    bool is_claimed;
    struct jet_caller caller;
};

/* Guards what follows. */
static struct jet_lock lock;
static struct past_access *newest;
static struct mapping *mappings;
static uint64_t mapping_count;

struct jet_footprint *jet_new_footprint(const char *argument, cl_mem memory, uintptr_t address, bool writes,
                                        size_t range_room)
{
    struct jet_footprint *footprint = malloc(sizeof *footprint + range_room * sizeof *footprint->ranges);
    if (!footprint)
        return NULL;
    struct jet_known_memory known = {.start = address};
    const char *kind = "host memory";
    if (memory) {
        known = (struct jet_known_memory){(uintptr_t)memory->data, .size = memory->size};
        kind = memory->type != CL_MEM_OBJECT_BUFFER ? "an image"
               : memory->parent                     ? "a sub-buffer"
                                                    : "a buffer";
    } else if (jet_find_memory(address, &known)) {
        kind = known.is_allocation ? "an allocation" : "a buffer";
    }
    *footprint =
        (struct jet_footprint){.writes = writes, .is_on_device = argument || memory, .origin = known.start};
    char *name = footprint->memory;
    int length = argument ? snprintf(name, sizeof footprint->memory, "argument '%.40s', ", argument) : 0;
    if (known.size)
        snprintf(name + length, sizeof footprint->memory - length, "%s of %zu bytes", kind, known.size);
    else
        snprintf(name + length, sizeof footprint->memory - length, "%s at %#" PRIxPTR, kind, address);
    return footprint;
}

/* The first bytes that both have; empty if there are none. */
static struct jet_address_range find_overlap(const struct jet_footprint *footprint,
                                             const struct jet_address_range *others, size_t other_count)
{
    const struct jet_address_range *a = footprint->ranges, *b = others;
    while (a < footprint->ranges + footprint->range_count && b < others + other_count) {
        if (a->end <= b->start)
            a++;
        else if (b->end <= a->start)
            b++;
        else
            return (struct jet_address_range){jet_max(a->start, b->start), jet_min(a->end, b->end)};
    }
    return (struct jet_address_range){0};
}

static bool precedes(const struct jet_actor *actor, const struct jet_clock *clock)
{
    return clock->counts[actor->chain] >= actor->count;
}

static bool maps_or_unmaps(const struct jet_actor *actor)
{
    return actor->type == CL_COMMAND_MAP_BUFFER || actor->type == CL_COMMAND_UNMAP_MEM_OBJECT ||
           actor->type == CL_COMMAND_SVM_MAP || actor->type == CL_COMMAND_SVM_UNMAP;
}

static void describe(struct jet_bytes *text, const struct jet_actor *actor,
                     const struct jet_footprint *footprint, struct jet_address_range bytes)
{
    jet_bytes_printf(text, actor->is_kernel ? "  kernel '%s'" : "  %s", actor->name);
    jet_bytes_printf(text, " on queue %" PRIu64 " %s %zu byte%s at offset %td of %s\n", actor->queue_id,
                     footprint->writes ? "writes" : "reads", bytes.end - bytes.start,
                     bytes.end - bytes.start == 1 ? "" : "s", (ptrdiff_t)(bytes.start - footprint->origin),
                     footprint->memory);
}

static void judge_order(cl_context context, const struct jet_actor *actor, const struct jet_clock *clock,
                        const struct jet_footprint *footprint)
{
    struct jet_address_range bytes = {0};
    struct jet_actor rival;
    struct jet_footprint rivals_footprint;
    jet_lock(&lock);
    for (const struct past_access *past = newest; past && !bytes.end; past = past->older) {
        if (precedes(&past->actor, clock) || !(footprint->writes || past->footprint->writes) ||
            (maps_or_unmaps(actor) && maps_or_unmaps(&past->actor)))
            continue;
        bytes = find_overlap(footprint, past->footprint->ranges, past->footprint->range_count);
        rival = past->actor;
        rivals_footprint = *past->footprint;
    }
    jet_unlock(&lock);
    if (!bytes.end || !jet_is_host_news(JET_CHECK_ORDER, &actor->caller, &rival.caller) ||
        jet_is_suppressed(JET_CHECK_ORDER, actor->name, 0) ||
        jet_is_suppressed(JET_CHECK_ORDER, rival.name, 0))
        return;
    struct jet_bytes text = {0};
    jet_say_at(&text, &actor->caller, "error: unordered commands on the same memory");
    describe(&text, actor, footprint, bytes);
    jet_say_at(&text, &rival.caller, "note: no event, barrier or blocking call orders it with this command");
    describe(&text, &rival, &rivals_footprint, bytes);
    jet_send_report(context, JET_CHECK_ORDER, &text);
}

/* True if it meets a mapping. */
static bool judge_mappings(cl_context context, const struct jet_actor *actor,
                           const struct jet_footprint *footprint)
{
    struct jet_address_range bytes = {0};
    struct mapping met;
    jet_lock(&lock);
    for (const struct mapping *mapping = mappings; mapping && !bytes.end; mapping = mapping->next) {
        if (mapping->is_open && (mapping->writes || footprint->writes))
            bytes = find_overlap(footprint, &mapping->range, 1);
        met = *mapping;
    }
    jet_unlock(&lock);
    if (!bytes.end || !jet_is_host_news(JET_CHECK_MAPPINGS, &actor->caller, &met.caller) ||
        jet_is_suppressed(JET_CHECK_MAPPINGS, actor->name, 0))
        return bytes.end != 0;
    struct jet_bytes text = {0};
    jet_say_at(&text, &actor->caller, "error: %s a mapped region",
               footprint->writes ? "write to" : "read of");
    describe(&text, actor, footprint, bytes);
    jet_say_at(&text, &met.caller, "note: it is mapped here for %s", met.writes ? "writing" : "reading");
    jet_send_report(context, JET_CHECK_MAPPINGS, &text);
    return true;
}

static void drop(struct past_access **link)
{
    struct past_access *past = *link;
    *link = past->older;
    free(past->footprint);
    free(past);
}

/* Whatever would conflict with the old access also does with the new one. */
static bool replaces(const struct past_access *new, const struct jet_clock *clock,
                     const struct past_access *old)
{
    const struct jet_footprint *a = new->footprint, *b = old->footprint;
    return a->range_count == 1 && a->writes >= b->writes && a->ranges[0].start <= b->ranges[0].start &&
           a->ranges[0].end >= b->ranges[b->range_count - 1].end && precedes(&old->actor, clock) &&
           !maps_or_unmaps(&new->actor);
}

static void remember(const struct jet_actor *actor, const struct jet_clock *clock,
                     struct jet_footprint *footprint)
{
    struct past_access *added = malloc(sizeof *added);
    if (!added || actor->chain == JET_CHAIN_COUNT || footprint->range_count == 0) {
        free(added);
        free(footprint);
        return;
    }
    jet_lock(&lock);
    *added = (struct past_access){newest, *actor, footprint};
    newest = added;
    size_t count = 1;
    for (struct past_access **link = &added->older; *link;) {
        if (count == MAX_REMEMBERED || replaces(added, clock, *link)) {
            drop(link);
        } else {
            link = &(*link)->older;
            count++;
        }
    }
    jet_unlock(&lock);
}

void jet_judge_accesses(cl_context context, const struct jet_actor *actor, const struct jet_clock *clock,
                        struct jet_footprint *footprints)
{
    for (const struct jet_footprint *footprint = footprints; footprint; footprint = footprint->next) {
        bool meets_mapping = JET_CHECKS_HOST(MAPPINGS) && footprint->is_on_device && !maps_or_unmaps(actor) &&
                             judge_mappings(context, actor, footprint);
        if (JET_CHECKS_HOST(ORDER) && !meets_mapping)
            judge_order(context, actor, clock, footprint);
    }
    for (struct jet_footprint *next; footprints; footprints = next) {
        next = footprints->next;
        remember(actor, clock, footprints);
    }
}

void jet_forget_accesses_before(const struct jet_clock *clock)
{
    jet_lock(&lock);
    for (struct past_access **link = &newest; *link;) {
        if (precedes(&(*link)->actor, clock))
            drop(link);
        else
            link = &(*link)->older;
    }
    jet_unlock(&lock);
}

static void drop_mapping(struct mapping **link)
{
    struct mapping *mapping = *link;
    *link = mapping->next;
    free(mapping);
}

void jet_forget_accesses(uintptr_t start, size_t size)
{
    struct jet_address_range range = {start, start + size};
    jet_lock(&lock);
    for (struct past_access **link = &newest; *link;) {
        if (find_overlap((*link)->footprint, &range, 1).end)
            drop(link);
        else
            link = &(*link)->older;
    }
    for (struct mapping **link = &mappings; *link;) {
        if ((*link)->range.start - start < size)
            drop_mapping(link);
        else
            link = &(*link)->next;
    }
    jet_unlock(&lock);
}

uint64_t jet_plan_mapping(struct jet_address_range range, bool writes, const struct jet_caller *caller)
{
    struct mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return 0;
    jet_lock(&lock);
    uint64_t id = ++mapping_count;
    *mapping = (struct mapping){mappings, id, range, writes, .caller = *caller};
    mappings = mapping;
    jet_unlock(&lock);
    return id;
}

/* Mapping and unmapping count as what the host may do in between. */
static struct jet_footprint *change_mapping(uint64_t id, bool opens)
{
    jet_lock(&lock);
    struct mapping **link = &mappings;
    while (*link && (*link)->id != id)
        link = &(*link)->next;
    struct mapping found = *link ? **link : (struct mapping){0};
    if (*link && opens)
        (*link)->is_open = true;
    else if (*link)
        drop_mapping(link);
    jet_unlock(&lock);

    struct jet_footprint *footprint =
        found.id ? jet_new_footprint(NULL, NULL, found.range.start, found.writes, 1) : NULL;
    if (footprint)
        footprint->ranges[footprint->range_count++] = found.range;
    return footprint;
}

struct jet_footprint *jet_open_mapping(uint64_t id)
{
    return change_mapping(id, true);
}

struct jet_footprint *jet_close_mapping(uint64_t id)
{
    return change_mapping(id, false);
}

/* Nothing tells which of several at one address is meant, so the one that forbids most goes first. */
uint64_t jet_claim_mapping(uintptr_t start)
{
    jet_lock(&lock);
    struct mapping *chosen = NULL;
    for (struct mapping *mapping = mappings; mapping; mapping = mapping->next)
        if (mapping->range.start == start && !mapping->is_claimed &&
            (!chosen || mapping->writes > chosen->writes ||
             (mapping->writes == chosen->writes && mapping->range.end >= chosen->range.end)))
            chosen = mapping;
    if (chosen)
        chosen->is_claimed = true;
    uint64_t id = chosen ? chosen->id : 0;
    jet_unlock(&lock);
    return id;
}

bool jet_has_mappings(void)
{
    jet_lock(&lock);
    bool has_any = false;
    for (const struct mapping *mapping = mappings; mapping && !has_any; mapping = mapping->next)
        has_any = !mapping->is_claimed;
    jet_unlock(&lock);
    return has_any;
}
