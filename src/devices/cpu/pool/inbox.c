#include "devices/cpu/pool/inbox.h"

enum {
    EMPTY,
    FILLING,
    FULL,
    PHASES = 4,
};

void jet_inbox_init(struct jet_inbox *inbox)
{
    *inbox = (struct jet_inbox){.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
}

static bool fill_front(struct jet_inbox *inbox, cl_event event)
{
    uint64_t version = inbox->front_version;
    if (version % PHASES != EMPTY || inbox->backlog_size > 0 ||
        !atomic_compare_exchange_strong(&inbox->front_version, &version, version + FILLING))
        return false;
    atomic_store_explicit(&inbox->front, event, memory_order_release);
    jet_share_label(&inbox->front_label, event);
    inbox->front_version = version + FULL;
    return true;
}

void jet_inbox_add(struct jet_inbox *inbox, cl_event event)
{
    if (fill_front(inbox, event))
        return;
    event->next_ready = NULL;
    pthread_mutex_lock(&inbox->lock);
    *(inbox->oldest ? &inbox->newest->next_ready : &inbox->oldest) = event;
    inbox->newest = event;
    inbox->backlog_size++;
    pthread_mutex_unlock(&inbox->lock);
}

static cl_event take_front(struct jet_inbox *inbox, const struct jet_wish *wish)
{
    uint64_t version = inbox->front_version;
    while (version % PHASES == FULL && jet_wishes_for(wish, &inbox->front_label)) {
        cl_event event = inbox->front;
        if (atomic_compare_exchange_strong(&inbox->front_version, &version, version - FULL + PHASES))
            return event;
    }
    return NULL;
}

/* Under the lock. */
static cl_event take_from_backlog(struct jet_inbox *inbox, const struct jet_wish *wish)
{
    cl_event before = NULL;
    cl_event event = inbox->oldest;
    for (size_t depth = 1; event && wish; depth++, before = event, event = event->next_ready) {
        struct jet_label label = jet_label_of(event);
        if (wish->accepts(&label, wish->subject))
            break;
        if (depth == wish->search_depth)
            return NULL;
    }
    if (!event)
        return NULL;
    *(before ? &before->next_ready : &inbox->oldest) = event->next_ready;
    if (inbox->newest == event)
        inbox->newest = before;
    if (!before)
        inbox->oldest_version++;
    inbox->backlog_size--;
    return event;
}

cl_event jet_inbox_take(struct jet_inbox *inbox, const struct jet_wish *wish)
{
    cl_event event = take_front(inbox, wish);
    if (event || inbox->backlog_size == 0)
        return event;
    pthread_mutex_lock(&inbox->lock);
    event = take_from_backlog(inbox, wish);
    pthread_mutex_unlock(&inbox->lock);
    return event;
}

size_t jet_inbox_size(const struct jet_inbox *inbox)
{
    return (inbox->front_version % PHASES == FULL) + inbox->backlog_size;
}

uint64_t jet_inbox_progress(const struct jet_inbox *inbox)
{
    return inbox->front_version + inbox->oldest_version;
}
