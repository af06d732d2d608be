/* The callbacks that an application asks for when a context or memory object goes. */
#pragma once

#include "core/callbacks.h"

#include <CL/cl.h>
#include <stdatomic.h>

typedef void(CL_CALLBACK *jet_destructor_fn)(void *handle, void *user_data);

struct jet_destructors {
    struct jet_callback base;
    struct jet_destructor *_Atomic newest;
    void *handle;
    void (*destroy)(void *handle);
};

cl_int jet_destructors_add(struct jet_destructors *list, jet_destructor_fn function, void *user_data);
/* Has them called, newest first, and then `destroy`. Unless there are none, that is on another thread. */
void jet_destructors_run(struct jet_destructors *list, void *handle, void (*destroy)(void *handle));
