#include "tools/subscriptions.h"

#include "support/futex.h"
#include "tools/notices.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

/* The place of one subscription after another. It is never freed, as threads walk the list unannounced. */
struct slot {
    /* A thread first counts itself in, and then looks at the kinds. Unsubscribing does the reverse. */
    _Atomic cl_notice_kind_jetcl kinds;
    atomic_int callers;
    cl_notice_callback_jetcl callback;
    void *user_data;
    struct slot *_Atomic next;

    /* Under the lock. */
    cl_subscription_jetcl subscription; /* 0 after unsubscribing */
    bool awaited;                       /* a thread waits for its callers to leave */
};

/* The callbacks that this thread is inside of. */
static _Thread_local struct call {
    struct slot *slot;
    struct call *outer;
} *innermost_call;

static struct slot *_Atomic slots;
static _Atomic cl_notice_kind_jetcl wanted_kinds;

/* No callback runs under it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cl_subscription_jetcl last_subscription;

bool jet_notice_is_wanted(cl_notice_kind_jetcl kinds)
{
    return atomic_load_explicit(&wanted_kinds, memory_order_relaxed) & kinds;
}

void jet_notice_deliver(const cl_notice_jetcl *notice)
{
    int applications_errno = errno;
    struct call call = {.outer = innermost_call};
    for (struct slot *slot = slots; slot; slot = slot->next) {
        if (!(slot->kinds & notice->kind))
            continue;
        slot->callers++;
        if (slot->kinds & notice->kind) {
            call.slot = slot;
            innermost_call = &call;
            slot->callback(notice, slot->user_data);
            innermost_call = call.outer;
        }
        if (--slot->callers == 0 && slot->kinds == 0)
            jet_futex_wake(&slot->callers, INT_MAX);
    }
    errno = applications_errno;
}

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void forget_other_threads(void)
{
    for (struct slot *slot = slots; slot; slot = slot->next) {
        slot->callers = 0;
        slot->awaited = false;
    }
    for (struct call *call = innermost_call; call; call = call->outer)
        call->slot->callers++;
    drop_lock();
}

static void watch_for_forks(void)
{
    pthread_atfork(take_lock, drop_lock, forget_other_threads);
}

/* Under the lock. */
static void sum_kinds(void)
{
    cl_notice_kind_jetcl kinds = 0;
    for (struct slot *slot = slots; slot; slot = slot->next)
        kinds |= slot->kinds;
    wanted_kinds = kinds;
    jet_notices_switch(kinds != 0);
}

/* Under the lock. NULL without memory. */
static struct slot *find_free_slot(void)
{
    struct slot *_Atomic *link = &slots;
    for (struct slot *slot; (slot = *link); link = &slot->next)
        if (slot->subscription == 0 && !slot->awaited && slot->callers == 0)
            return slot;
    return *link = calloc(1, sizeof(struct slot));
}

bool jet_subscribe(cl_notice_kind_jetcl kinds, cl_notice_callback_jetcl callback, void *user_data,
                   cl_subscription_jetcl *subscription)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);

    take_lock();
    struct slot *slot = find_free_slot();
    if (slot) {
        slot->callback = callback;
        slot->user_data = user_data;
        slot->subscription = ++last_subscription;
        if (subscription)
            *subscription = slot->subscription;
        slot->kinds = kinds;
        sum_kinds();
    }
    drop_lock();
    return slot != NULL;
}

bool jet_unsubscribe(cl_subscription_jetcl subscription)
{
    if (subscription == 0 || !slots)
        return false;
    /* Two callbacks that waited for each other would never return. */
    bool waits = !innermost_call;

    take_lock();
    struct slot *slot = slots;
    while (slot && slot->subscription != subscription)
        slot = slot->next;
    if (slot) {
        slot->subscription = 0;
        slot->awaited = waits;
        slot->kinds = 0;
        sum_kinds();
    }
    drop_lock();

    if (slot && waits) {
        for (int callers; (callers = slot->callers) != 0;)
            jet_futex_wait(&slot->callers, callers);
        take_lock();
        slot->awaited = false;
        drop_lock();
    }
    return slot != NULL;
}
