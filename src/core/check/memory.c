#include "core/check/memory.h"

#include "abi/kernel.h"
#include "core/check/accesses.h"
#include "core/check/leaks.h"
#include "core/memory.h"
#include "core/svm.h"
#include "support/lock.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

enum {
    /* Freed allocations are kept up to this size, so that their addresses stay theirs. */
    GRAVEYARD_SIZE = 256 << 20,
    GRAVE_OVERHEAD = 4096,
};

struct listing {
    struct jet_known_memory known;
    struct jet_unset_shadow *shadow; /* NULL while nothing or all is set */
    bool may_leak;
    int generation;
    struct jet_storage remains;
    STAILQ_ENTRY(listing) among_graves;
};

/* Guards what follows. */
static struct jet_lock lock;
static void *entries; /* a search tree */
static STAILQ_HEAD(, listing) graves = STAILQ_HEAD_INITIALIZER(graves);
static size_t graveyard_size;

/* Ranges that overlap are equal. */
static int compare_entries(const void *left, const void *right)
{
    const struct jet_known_memory *a = left, *b = right;
    return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

static struct listing *find(uintptr_t address)
{
    void *node = tfind(&(struct jet_known_memory){.start = address, .size = 1}, &entries, compare_entries);
    return node ? *(struct listing **)node : NULL;
}

static void drop_shadow(struct jet_unset_shadow *shadow)
{
    if (shadow && atomic_fetch_sub(&shadow->references, 1) == 1)
        free(shadow);
}

static void stop_following(struct listing *entry)
{
    entry->known.is_unset = false;
    drop_shadow(entry->shadow);
    entry->shadow = NULL;
}

static void add(const void *start, size_t size, bool is_allocation, bool is_unset, bool may_leak)
{
    struct listing *entry = malloc(sizeof *entry);
    if (!entry)
        return;
    *entry = (struct listing){.known = {(uintptr_t)start, size, is_allocation, .last_call = jet_find_caller(),
                                        .is_unset = is_unset && JET_CHECKS_HOST(UNINITIALIZED)},
                              .may_leak = may_leak,
                              .generation = jet_fork_generation()};
    jet_lock(&lock);
    void *node = tsearch(entry, &entries, compare_entries);
    bool is_listed = node && *(struct listing **)node == entry;
    jet_unlock(&lock);
    if (!is_listed)
        free(entry);
}

static void forget(uintptr_t start, size_t size)
{
    jet_forget_accesses(start, size);
    jet_lock(&lock);
    struct listing *entry = find(start);
    if (entry) {
        tdelete(entry, &entries, compare_entries);
        stop_following(entry);
    }
    jet_unlock(&lock);
    if (entry)
        jet_storage_free(&entry->remains);
    free(entry);
}

void jet_note_new_memory(cl_mem memory)
{
    bool is_buffer = memory->type == CL_MEM_OBJECT_BUFFER;
    bool has_contents = memory->flags & CL_MEM_COPY_HOST_PTR;
    if (memory->storage.data)
        add(memory->data, memory->size, false, is_buffer && !has_contents, false);
    /* What kernels write to images is not followed. */
    else if (!is_buffer || (has_contents && !memory->parent))
        jet_note_set(memory->data, memory->size);
}

void jet_note_dying_memory(cl_mem memory)
{
    if (memory->destructors.newest)
        jet_note_all_seen();
}

void jet_note_dead_memory(cl_mem memory)
{
    if (memory->storage.data)
        forget((uintptr_t)memory->data, memory->size);
    else if (!memory->parent)
        jet_forget_accesses((uintptr_t)memory->data, memory->size);
}

void jet_note_allocation(const struct jet_allocation *allocation)
{
    bool is_buffer = allocation->kind == JET_BUFFER_ALLOCATION;
    add(allocation->start, allocation->size, true, is_buffer || allocation->is_coarse, !is_buffer);
}

void jet_note_free(cl_context context, const void *pointer, bool was_valid)
{
    struct jet_caller caller = jet_find_caller();
    jet_lock(&lock);
    struct listing *entry = find((uintptr_t)pointer);
    struct jet_known_memory before = entry ? entry->known : (struct jet_known_memory){0};
    if (entry && was_valid) {
        entry->may_leak = false;
        entry->known.is_freed = JET_CHECKS_HOST(FREED);
        entry->known.last_call = caller;
    }
    jet_unlock(&lock);
    if (!before.is_freed || !jet_is_host_news(JET_CHECK_FREED, &caller, NULL) ||
        jet_is_suppressed(JET_CHECK_FREED, "allocation", 0))
        return;
    struct jet_bytes text = {0};
    jet_say_at(&text, &caller, "error: allocation of %zu bytes freed twice", before.size);
    jet_say_at(&text, &before.last_call, "note: it was freed here");
    jet_send_report(context, JET_CHECK_FREED, &text);
}

/* NULL while there is room. */
static struct listing *take_oldest_grave(void)
{
    jet_lock(&lock);
    struct listing *oldest = graveyard_size > GRAVEYARD_SIZE ? STAILQ_FIRST(&graves) : NULL;
    if (oldest) {
        STAILQ_REMOVE_HEAD(&graves, among_graves);
        graveyard_size -= oldest->known.size + GRAVE_OVERHEAD;
    }
    jet_unlock(&lock);
    return oldest;
}

void jet_note_dead_allocation(const struct jet_allocation *allocation, struct jet_storage *storage)
{
    jet_lock(&lock);
    struct listing *entry = find((uintptr_t)allocation->start);
    bool is_kept = entry && entry->known.is_freed && allocation->size < GRAVEYARD_SIZE;
    if (is_kept) {
        stop_following(entry);
        entry->remains = *storage;
        *storage = (struct jet_storage){0};
        STAILQ_INSERT_TAIL(&graves, entry, among_graves);
        graveyard_size += entry->known.size + GRAVE_OVERHEAD;
    }
    jet_unlock(&lock);
    if (entry && !is_kept)
        forget((uintptr_t)allocation->start, allocation->size);
    while ((entry = take_oldest_grave()))
        forget(entry->known.start, entry->known.size);
}

bool jet_find_memory(uintptr_t address, struct jet_known_memory *found)
{
    jet_lock(&lock);
    const struct listing *entry = find(address);
    if (entry)
        *found = entry->known;
    jet_unlock(&lock);
    return entry != NULL;
}

static struct jet_unset_shadow *make_shadow(const struct jet_known_memory *known)
{
    struct jet_unset_shadow *shadow =
        known->size < JET_SMALL_LIMIT ? malloc(sizeof *shadow + known->size) : NULL;
    if (shadow) {
        *shadow = (struct jet_unset_shadow){1, known->start, known->size, 0};
        memset(shadow->bytes, JET_UNSET_BYTE, known->size);
    }
    return shadow;
}

struct jet_unset_shadow *jet_find_unset_shadow(uintptr_t address)
{
    jet_lock(&lock);
    struct listing *entry = find(address);
    bool is_new = entry && entry->known.is_unset && !entry->shadow;
    if (is_new) {
        entry->shadow = make_shadow(&entry->known);
        entry->known.is_unset = entry->shadow != NULL;
    }
    struct jet_unset_shadow *shadow = entry ? entry->shadow : NULL;
    if (shadow)
        atomic_fetch_add(&shadow->references, 1);
    jet_unlock(&lock);
    if (is_new && !shadow)
        jet_lack_shadow();
    return shadow;
}

void jet_release_unset_shadow(struct jet_unset_shadow *shadow)
{
    if (!shadow)
        return;
    size_t set_size = shadow->set_size;
    shadow->set_size = set_size += jet_count_zeros(shadow->bytes + set_size, shadow->size - set_size);
    if (set_size == shadow->size) {
        jet_lock(&lock);
        struct listing *entry = find(shadow->start);
        if (entry && entry->shadow == shadow)
            stop_following(entry);
        jet_unlock(&lock);
    }
    drop_shadow(shadow);
}

bool jet_set_whole_memory(uintptr_t start, size_t size)
{
    jet_lock(&lock);
    struct listing *entry = find(start);
    bool covers = entry && entry->known.start == start && entry->known.size <= size;
    if (covers)
        stop_following(entry);
    jet_unlock(&lock);
    return covers;
}

static void add_leak(const void *node, VISIT visit, int depth)
{
    (void)depth;
    const struct listing *entry = *(struct listing *const *)node;
    if ((visit == postorder || visit == leaf) && entry->may_leak &&
        entry->generation == jet_fork_generation())
        jet_add_leak("allocation", &entry->known.last_call);
}

void jet_add_leaked_allocations(void)
{
    jet_lock(&lock);
    twalk(entries, add_leak);
    jet_unlock(&lock);
}
