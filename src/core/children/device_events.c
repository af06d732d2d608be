/*
 * The events that kernels see. A handle is a place in its family's table, and above that a serial number, so
 * that a stale or made-up one does no harm.
 */
#include "core/children/members.h"

#include "core/device_queue.h"
#include "support/arith.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 16,
    SERIAL_SHIFT = 32,
};

static bool add_slot(struct jet_family *family)
{
    if (family->slot_count == family->slot_capacity) {
        uint32_t capacity = jet_max(2 * (size_t)family->slot_capacity, FIRST_CAPACITY);
        struct jet_event_slot *slots = realloc(family->slots, capacity * sizeof *slots);
        if (!slots)
            return false;
        family->slots = slots;
        family->slot_capacity = capacity;
    }
    family->slots[family->slot_count++] = (struct jet_event_slot){0};
    family->first_free = family->slot_count;
    return true;
}

bool jet_list_event(struct jet_member *member)
{
    struct jet_family *family = member->family;
    if (!family->first_free && !add_slot(family))
        return false;
    uint32_t index = family->first_free - 1;
    family->first_free = family->slots[index].next_free;
    family->slots[index].member = member;
    family->serial = family->serial % INT32_MAX + 1;
    member->handle = (int64_t)family->serial << SERIAL_SHIFT | index;
    member->references = 1;
    return true;
}

void jet_unlist_event(struct jet_member *member)
{
    struct jet_family *family = member->family;
    uint32_t index = (uint32_t)member->handle;
    family->slots[index] = (struct jet_event_slot){.next_free = family->first_free};
    family->first_free = index + 1;
}

struct jet_member *jet_find_event(const struct jet_family *family, int64_t handle)
{
    uint32_t index = (uint32_t)handle;
    struct jet_member *member = index < family->slot_count ? family->slots[index].member : NULL;
    return member && member->handle == handle && member->references > 0 ? member : NULL;
}

int64_t jet_create_device_event(const struct jet_parent *parent)
{
    const struct jet_member *creator = jet_member_of(parent);
    struct jet_member *member = creator ? malloc(sizeof *member) : NULL;
    if (!member)
        return JET_NULL_EVENT;
    struct jet_family *family = creator->family;
    *member = (struct jet_member){.family = family, .size = sizeof *member, .is_user_event = true};
    jet_lock(&family->lock);
    bool is_listed = family->size + member->size <= JET_DEVICE_QUEUE_SIZE && jet_list_event(member);
    family->size += is_listed ? member->size : 0;
    int64_t handle = is_listed ? member->handle : JET_NULL_EVENT;
    jet_unlock(&family->lock);
    if (!is_listed)
        free(member);
    return handle;
}

/* If it finds one, the family is locked. */
static struct jet_member *lock_event(const struct jet_parent *parent, int64_t handle)
{
    const struct jet_member *caller = parent->event->member;
    if (!caller)
        return NULL;
    jet_lock(&caller->family->lock);
    struct jet_member *member = jet_find_event(caller->family, handle);
    if (!member)
        jet_unlock(&caller->family->lock);
    return member;
}

uint32_t jet_count_event_references(const struct jet_parent *parent, int64_t event, int change)
{
    struct jet_member *member = lock_event(parent, event);
    if (!member)
        return 0;
    struct jet_family *family = member->family;
    uint32_t references = member->references += change;
    jet_free_member_if_unused(member);
    jet_unlock(&family->lock);
    return references;
}

void jet_set_device_event(const struct jet_parent *parent, int64_t event, cl_int status)
{
    struct jet_member *member = lock_event(parent, event);
    if (!member)
        return;
    if (member->is_user_event && status <= CL_COMPLETE)
        jet_settle_member(member, status == CL_COMPLETE ? status : JET_CANCELLED);
    jet_unlock(&member->family->lock);
}

void jet_hand_out_times(const struct jet_member *member)
{
    if (member->captured_times)
        memcpy(member->captured_times, member->times, sizeof member->times);
}

void jet_capture_event_times(const struct jet_parent *parent, int64_t event, void *times)
{
    JET_IF_CHECKING(jet_note_set(times, 2 * sizeof(uint64_t)));
    struct jet_member *member = lock_event(parent, event);
    if (!member)
        return;
    member->captured_times = times;
    if (member->unfinished == 0)
        jet_hand_out_times(member);
    jet_unlock(&member->family->lock);
}
