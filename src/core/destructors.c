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

void jet_destructors_run(struct jet_destructors *list, void *handle)
{
    struct jet_destructor *next = atomic_exchange(&list->newest, NULL);
    while (next) {
        struct jet_destructor destructor = *next;
        free(next);
        destructor.function(handle, destructor.user_data);
        next = destructor.older;
    }
}
