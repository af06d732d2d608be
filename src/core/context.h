/* A context, and the way that reasons for errors reach the application. */
#pragma once

#include "core/destructors.h"
#include "core/object.h"
#include "support/lock.h"

typedef void(CL_CALLBACK *jet_notify_fn)(const char *text, const void *details, size_t size, void *user_data);

struct _cl_context {
    struct jet_object base;
    /* Guards the rarely used lists of the context's objects. Nothing else is locked or called under it. */
    struct jet_lock lock;
    jet_notify_fn notify;
    void *notify_data;
    cl_context_properties *properties;
    size_t properties_size; /* in bytes, with the closing 0; 0 when none were given */
    struct jet_destructors destructors;
    void *svm_allocations; /* a search tree, under the lock */
    cl_uint device_count;
    cl_device_id devices[];
};

/* Repeated devices count once. Returns NULL without memory. */
cl_context jet_context_create(const cl_context_properties *properties, size_t properties_size,
                              const cl_device_id *devices, cl_uint device_count, jet_notify_fn notify,
                              void *notify_data);
void jet_context_release(cl_context context);
bool jet_context_has_device(cl_context context, cl_device_id device);

/* Tells the callback of the context, if there is one. `context` may be NULL. Call it with no lock held. */
void jet_notify(cl_context context, const char *text);
/* The same for the reason of a refusal, which the log gets too. Returns `code`. */
cl_int jet_refuse(cl_context context, cl_int code, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
