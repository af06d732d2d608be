#include "core/svm.h"

#include "core/context.h"
#include "support/arith.h"
#include "support/storage.h"

#include <search.h>
#include <stdint.h>
#include <stdlib.h>

struct allocation {
    uintptr_t start;
    size_t size;
    struct jet_storage storage;
};

/* Ranges that overlap are equal, so a range of one byte finds the allocation around it. */
static int compare_ranges(const void *left, const void *right)
{
    const struct allocation *a = left;
    const struct allocation *b = right;
    if (a->start < b->start)
        return b->start - a->start < a->size ? 0 : -1;
    return a->start - b->start < b->size ? 0 : 1;
}

/* Under the context's lock. */
static struct allocation *find(cl_context context, const void *pointer)
{
    struct allocation key = {.start = (uintptr_t)pointer, .size = 1};
    void *node = tfind(&key, &context->svm_allocations, compare_ranges);
    return node ? *(struct allocation **)node : NULL;
}

static void destroy(struct allocation *allocation)
{
    jet_storage_free(&allocation->storage);
    free(allocation);
}

void *jet_svm_allocate(cl_context context, size_t size, size_t alignment)
{
    struct allocation *allocation = malloc(sizeof *allocation);
    if (!allocation)
        return NULL;
    alignment = jet_max(alignment, JET_STORAGE_ALIGNMENT);
    struct jet_storage storage = jet_storage_allocate(size + alignment - JET_STORAGE_ALIGNMENT);
    *allocation = (struct allocation){jet_round_up((uintptr_t)storage.data, alignment), size, storage};

    pthread_mutex_lock(&context->lock);
    bool listed = storage.data && tsearch(allocation, &context->svm_allocations, compare_ranges);
    pthread_mutex_unlock(&context->lock);
    if (!listed) {
        destroy(allocation);
        return NULL;
    }
    jet_retain(context);
    return (void *)allocation->start;
}

void jet_svm_free(cl_context context, void *pointer)
{
    if (!pointer)
        return;
    pthread_mutex_lock(&context->lock);
    struct allocation *allocation = find(context, pointer);
    bool found = allocation && allocation->start == (uintptr_t)pointer;
    if (found)
        tdelete(allocation, &context->svm_allocations, compare_ranges);
    pthread_mutex_unlock(&context->lock);
    if (!found) {
        jet_refuse(context, CL_INVALID_VALUE, "%p did not come from clSVMAlloc for this context", pointer);
        return;
    }
    destroy(allocation);
    jet_context_release(context);
}

size_t jet_svm_room(cl_context context, const void *pointer)
{
    pthread_mutex_lock(&context->lock);
    const struct allocation *allocation = find(context, pointer);
    size_t room = allocation ? allocation->start + allocation->size - (uintptr_t)pointer : 0;
    pthread_mutex_unlock(&context->lock);
    return room;
}
