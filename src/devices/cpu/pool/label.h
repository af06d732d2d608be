/* What a thread may know of a command that it does not hold, and that could end at any moment. */
#pragma once

#include "core/event.h"

/* The pointers are only for comparing. */
struct jet_label {
    cl_context context;
    cl_command_queue queue;
    uint64_t sequence;
};

/* Which commands a thread will run. Where one is asked for, NULL means any. */
struct jet_wish {
    bool (*accepts)(const struct jet_label *label, const void *subject);
    const void *subject;
    size_t search_depth; /* how many waiting commands it considers */
};

/* A label that may be overwritten while it is read. The reader checks some version afterwards. */
struct jet_shared_label {
    _Atomic(cl_context) context;
    _Atomic(cl_command_queue) queue;
    _Atomic uint64_t sequence;
};

static inline struct jet_label jet_label_of(cl_event event)
{
    return (struct jet_label){event->context, event->queue, event->sequence};
}

static inline void jet_share_label(struct jet_shared_label *shared, cl_event event)
{
    atomic_store_explicit(&shared->context, event->context, memory_order_release);
    atomic_store_explicit(&shared->queue, event->queue, memory_order_release);
    atomic_store_explicit(&shared->sequence, event->sequence, memory_order_release);
}

static inline bool jet_wishes_for(const struct jet_wish *wish, const struct jet_shared_label *shared)
{
    return !wish || wish->accepts(&(struct jet_label){shared->context, shared->queue, shared->sequence},
                                  wish->subject);
}
