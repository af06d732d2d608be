/* The application's own references, apart from those that objects hold of each other. */
#include "core/check/commands.h"
#include "core/check/leaks.h"
#include "core/check/memory.h"
#include "core/object.h"
#include "support/lock.h"

#include <search.h>
#include <stdlib.h>

enum {
    /* So many destroyed objects are kept. */
    GRAVE_COUNT = 1 << 16,
};

struct handle {
    struct jet_object *object;
    enum jet_object_kind kind;
    unsigned references;
    int generation;
    struct jet_caller last_call; /* that created it or, once it has no references, released it */
};

/* Guards what follows. */
static struct jet_lock lock;
static void *handles; /* a search tree */
static struct handle **graves;
static size_t burial_count;

static const char *name_of(enum jet_object_kind kind)
{
    static const char *const names[] = {
        [JET_CONTEXT - JET_PLATFORM] = "context",
        [JET_QUEUE - JET_PLATFORM] = "queue",
        [JET_COMMAND_BUFFER - JET_PLATFORM] = "command buffer",
        [JET_EVENT - JET_PLATFORM] = "event",
        [JET_MEMORY - JET_PLATFORM] = "memory object",
        [JET_SAMPLER - JET_PLATFORM] = "sampler",
        [JET_SEMAPHORE - JET_PLATFORM] = "semaphore",
        [JET_PROGRAM - JET_PLATFORM] = "program",
        [JET_KERNEL - JET_PLATFORM] = "kernel",
        [JET_TIMER_EVENT - JET_PLATFORM] = "timer event",
        [JET_QUEUE_TIMER - JET_PLATFORM] = "queue timer",
        [JET_DEVICE_QUEUE - JET_PLATFORM] = "queue",
    };
    size_t index = kind - JET_PLATFORM;
    return index < sizeof names / sizeof *names ? names[index] : NULL;
}

static int compare_handles(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct handle *)left)->object;
    uintptr_t b = (uintptr_t)((const struct handle *)right)->object;
    return (a > b) - (a < b);
}

static struct handle *find(const struct jet_object *object)
{
    void *node = tfind(&(struct handle){.object = (struct jet_object *)object}, &handles, compare_handles);
    return node ? *(struct handle **)node : NULL;
}

void jet_note_created(struct jet_object *object)
{
    if (object->kind == JET_QUEUE)
        jet_note_new_queue();
    bool is_wanted = (JET_CHECKS_HOST(HANDLES) || JET_CHECKS_HOST(LEAKS)) && name_of(object->kind);
    struct handle *handle = is_wanted ? malloc(sizeof *handle) : NULL;
    if (!handle)
        return;
    *handle = (struct handle){object, object->kind, 1, .generation = jet_fork_generation()};
    if (JET_CHECKS_HOST(LEAKS))
        handle->last_call = jet_find_caller();
    jet_lock(&lock);
    void *node = tsearch(handle, &handles, compare_handles);
    /* An object whose creation failed may have been freed without a word. */
    struct handle *listed = node ? *(struct handle **)node : NULL;
    if (listed && listed != handle)
        *listed = *handle;
    jet_unlock(&lock);
    if (listed != handle)
        free(handle);
}

void jet_note_retained(const struct jet_object *object)
{
    jet_lock(&lock);
    struct handle *handle = find(object);
    if (handle)
        handle->references++;
    jet_unlock(&lock);
}

void jet_note_withheld(const struct jet_object *object)
{
    jet_lock(&lock);
    struct handle *handle = find(object);
    if (handle)
        handle->references = 0;
    jet_unlock(&lock);
}

static void report(const struct handle *handle, const char *fault)
{
    struct jet_caller caller = jet_find_caller();
    const char *name = name_of(handle->kind);
    if (!JET_CHECKS_HOST(HANDLES) || !jet_is_host_news(JET_CHECK_HANDLES, &caller, NULL) ||
        jet_is_suppressed(JET_CHECK_HANDLES, name, 0))
        return;
    struct jet_bytes text = {0};
    jet_say_at(&text, &caller, "error: %s %s", name, fault);
    jet_say_at(&text, &handle->last_call, "note: its last reference was released here");
    jet_send_report(NULL, JET_CHECK_HANDLES, &text);
}

bool jet_note_released(const struct jet_object *object)
{
    struct jet_caller caller = jet_find_caller();
    jet_lock(&lock);
    struct handle *handle = find(object);
    struct handle before = handle ? *handle : (struct handle){.references = 1};
    if (handle && handle->references > 0)
        handle->references--;
    if (handle && before.references == 1)
        handle->last_call = caller;
    jet_unlock(&lock);
    if (before.references == 0)
        report(&before, "released twice");
    return before.references > 0 || !JET_CHECKS_HOST(HANDLES);
}

void jet_note_invalid(const struct jet_object *object)
{
    if (object->kind != JET_DESTROYED)
        return;
    jet_lock(&lock);
    const struct handle *handle = find(object);
    struct handle copy = handle ? *handle : (struct handle){0};
    jet_unlock(&lock);
    if (handle)
        report(&copy, "used after release");
}

void jet_note_destroyed(struct jet_object *object)
{
    jet_lock(&lock);
    struct handle *handle = find(object);
    graves = graves ?: (struct handle **)calloc(GRAVE_COUNT, sizeof *graves);
    if (handle && graves) {
        struct handle **grave = &graves[burial_count++ % GRAVE_COUNT];
        struct handle *oldest = *grave;
        handle->references = 0;
        *grave = handle;
        handle = oldest;
        object = oldest ? oldest->object : NULL;
    }
    if (handle)
        tdelete(handle, &handles, compare_handles);
    jet_unlock(&lock);
    free(handle);
    free(object);
}

static void add_leak(const void *node, VISIT visit, int depth)
{
    (void)depth;
    const struct handle *handle = *(struct handle *const *)node;
    if ((visit == postorder || visit == leaf) && handle->references > 0 &&
        handle->generation == jet_fork_generation())
        jet_add_leak(name_of(handle->kind), &handle->last_call);
}

__attribute__((destructor)) static void list_leaks(void)
{
    if (!JET_CHECKS_HOST(LEAKS))
        return;
    jet_lock(&lock);
    twalk(handles, add_leak);
    jet_unlock(&lock);
    jet_add_leaked_allocations();
    jet_report_leaks();
}
