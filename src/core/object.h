/* The header that every OpenCL object starts with. */
#pragma once

#include "core/check/hooks.h"

#include <CL/cl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/* Unlikely values, so that a stale or foreign handle is seldom taken for an object. */
enum jet_object_kind {
    JET_DESTROYED,
    JET_PLATFORM = 0x4a65f401,
    JET_DEVICE,
    JET_CONTEXT,
    JET_QUEUE,
    JET_COMMAND_BUFFER,
    JET_MUTABLE_COMMAND,
    JET_EVENT,
    JET_MEMORY,
    JET_SAMPLER,
    JET_SEMAPHORE,
    JET_PROGRAM,
    JET_KERNEL,
    JET_TIMER_EVENT,
    JET_QUEUE_TIMER,
    JET_DEVICE_QUEUE,
};

struct jet_object {
    /* These come first, where the ICD loader looks for them. The second is its own, and old loaders have
     * none. */
    const void *dispatch;
    void *dispatch_data;
    enum jet_object_kind kind;
    /* Counts the application's references and those of other objects. */
    atomic_uint references;
};

/* `owner` is any object of the platform; the new one starts with one reference. */
static inline void jet_object_init(struct jet_object *object, enum jet_object_kind kind, const void *owner)
{
    object->dispatch = ((const struct jet_object *)owner)->dispatch;
    object->dispatch_data = ((const struct jet_object *)owner)->dispatch_data;
    object->kind = kind;
    atomic_init(&object->references, 1);
    JET_IF_CHECKING(jet_note_created(object));
}

/* The application gets a reference. If it never releases that, the leak is not the library's. */
static inline void *jet_hand_over(void *handle)
{
#ifdef __SANITIZE_ADDRESS__
    __lsan_ignore_object(handle);
#endif
    return handle;
}

static inline bool jet_object_is(const void *handle, enum jet_object_kind kind)
{
    if (handle && ((const struct jet_object *)handle)->kind == kind)
        return true;
    if (handle)
        JET_IF_CHECKING(jet_note_invalid(handle));
    return false;
}

/* The same, for a call that releases one of the application's references. */
static inline bool jet_object_may_release(const void *handle, enum jet_object_kind kind)
{
    return jet_object_is(handle, kind) && (!jet_host_checks || jet_note_released(handle));
}

static inline void jet_retain(void *handle)
{
    atomic_fetch_add_explicit(&((struct jet_object *)handle)->references, 1, memory_order_relaxed);
}

/* Drops a reference. True when it was the last: the caller then destroys the object. */
static inline bool jet_object_drop(struct jet_object *object)
{
    if (atomic_fetch_sub_explicit(&object->references, 1, memory_order_acq_rel) != 1)
        return false;
    *(volatile enum jet_object_kind *)&object->kind = JET_DESTROYED;
    return true;
}

/* The same, and cheaper for the last, if no list can lead a thread to the object without a reference. */
static inline bool jet_object_drop_unlisted(struct jet_object *object)
{
    if (atomic_load_explicit(&object->references, memory_order_acquire) != 1)
        return jet_object_drop(object);
    atomic_store_explicit(&object->references, 0, memory_order_relaxed);
    *(volatile enum jet_object_kind *)&object->kind = JET_DESTROYED;
    return true;
}

/* The last step of destroying it. */
static inline void jet_object_free(void *handle)
{
    if (jet_host_checks)
        jet_note_destroyed(handle);
    else
        free(handle);
}
