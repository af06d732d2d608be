/* The callbacks that an application asks for when a context or memory object goes. */
#pragma once

#include <CL/cl.h>
#include <stdatomic.h>

typedef void(CL_CALLBACK *jet_destructor_fn)(void *handle, void *user_data);

struct jet_destructors {
    struct jet_destructor *_Atomic newest;
};

cl_int jet_destructors_add(struct jet_destructors *list, jet_destructor_fn function, void *user_data);
/* Calls them, newest first, and empties the list. */
void jet_destructors_run(struct jet_destructors *list, void *handle);
