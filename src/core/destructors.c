#include "core/destructors.h"

#include <stdlib.h>

struct jet_destructor {
    jet_destructor_fn function;
    void *user_data;
    struct jet_destructor *older;
};

cl_int jet_destructors_add(struct jet_destructors *list, jet_destructor_fn function, void *user_data)
{
    struct jet_destructor *added = malloc(sizeof *added);
    if (!added)
        return CL_OUT_OF_HOST_MEMORY;
    *added = (struct jet_destructor){function, user_data, atomic_load(&list->newest)};
    while (!atomic_compare_exchange_weak(&list->newest, &added->older, added)) {
    }
    return CL_SUCCESS;
}

static void call_all(struct jet_callback *base)
{
    struct jet_destructors *list = (struct jet_destructors *)base;
    for (struct jet_destructor *next = list->newest; next;) {
        struct jet_destructor destructor = *next;
        free(next);
        destructor.function(list->handle, destructor.user_data);
        next = destructor.older;
    }
    list->destroy(list->handle);
}

void jet_destructors_run(struct jet_destructors *list, void *handle, void (*destroy)(void *handle))
{
    if (!list->newest) {
        destroy(handle);
        return;
    }
    list->base.run = call_all;
    list->handle = handle;
    list->destroy = destroy;
    jet_callback_post_and_wait(&list->base);
}
