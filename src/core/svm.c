#include "core/svm.h"

#include "core/budget.h"
#include "core/context.h"
#include "core/milestone.h"
#include "support/arith.h"
#include "support/storage.h"

#include <search.h>
#include <stdint.h>
#include <stdlib.h>

struct listed {
    struct jet_allocation allocation;
    struct jet_storage storage;
};

/* Ranges that overlap are equal, so a range of one byte finds the allocation around it. */
static int compare_ranges(const void *left, const void *right)
{
    const struct jet_allocation *a = left;
    const struct jet_allocation *b = right;
    uintptr_t a_start = (uintptr_t)a->start;
    uintptr_t b_start = (uintptr_t)b->start;
    if (a_start < b_start)
        return b_start - a_start < a->size ? 0 : -1;
    return a_start - b_start < b->size ? 0 : 1;
}

/* Under the context's lock. */
static struct listed *find(cl_context context, const void *pointer)
{
    struct jet_allocation key = {.start = (char *)pointer, .size = 1};
    void *node = tfind(&key, &context->svm_allocations, compare_ranges);
    return node ? *(struct listed **)node : NULL;
}

static void destroy(struct listed *entry)
{
    jet_budget_return(entry->allocation.size);
    JET_IF_CHECKING(jet_note_dead_allocation(&entry->allocation, &entry->storage));
    jet_storage_free(&entry->storage);
    free(entry);
}

void *jet_allocation_create(cl_context context, struct jet_allocation plan, size_t alignment)
{
    struct listed *entry = malloc(sizeof *entry);
    if (!entry || !jet_budget_take(context, plan.size)) {
        free(entry);
        return NULL;
    }
    alignment = jet_max(alignment, JET_STORAGE_ALIGNMENT);
    /* With a byte to spare, a pointer to one allocation's end is never taken for the start of the next. */
    struct jet_storage storage = jet_storage_allocate(plan.size + 1 + alignment - JET_STORAGE_ALIGNMENT);
    plan.start = (char *)jet_round_up((uintptr_t)storage.data, alignment);
    *entry = (struct listed){plan, storage};

    jet_lock(&context->lock);
    bool is_listed = storage.data && tsearch(entry, &context->svm_allocations, compare_ranges);
    jet_unlock(&context->lock);
    if (!is_listed) {
        destroy(entry);
        return NULL;
    }
    jet_retain(context);
    JET_IF_CHECKING(jet_note_allocation(&plan));
    return plan.start;
}

static void destroy_at_milestone(void *entry, uint64_t time)
{
    (void)time;
    destroy(entry);
}

bool jet_allocation_destroy(cl_context context, void *pointer, enum jet_allocation_kind kind)
{
    jet_lock(&context->lock);
    struct listed *entry = find(context, pointer);
    bool found = entry && entry->allocation.start == pointer && entry->allocation.kind == kind;
    if (found)
        tdelete(entry, &context->svm_allocations, compare_ranges);
    jet_unlock(&context->lock);
    JET_IF_CHECKING(jet_note_free(context, pointer, found));
    if (!found)
        return false;

    /* Any command may reach it through a pointer. A buffer has waited for them before it comes here. */
    if (kind == JET_BUFFER_ALLOCATION || !jet_after_commands(context, destroy_at_milestone, entry))
        destroy(entry);
    jet_context_release(context);
    return true;
}

struct jet_allocation jet_allocation_find(cl_context context, const void *pointer)
{
    jet_lock(&context->lock);
    const struct listed *entry = find(context, pointer);
    struct jet_allocation allocation = entry ? entry->allocation : (struct jet_allocation){0};
    jet_unlock(&context->lock);
    return allocation;
}

void jet_svm_free(cl_context context, void *pointer)
{
    if (pointer && !jet_allocation_destroy(context, pointer, JET_SVM_ALLOCATION))
        jet_refuse(context, CL_INVALID_VALUE, "%p did not come from clSVMAlloc for this context", pointer);
}

size_t jet_svm_room(cl_context context, const void *pointer)
{
    struct jet_allocation allocation = jet_allocation_find(context, pointer);
    return allocation.start ? allocation.size - (size_t)((const char *)pointer - allocation.start) : 0;
}

cl_int jet_svm_check_range(cl_context context, const void *pointer, size_t size)
{
    if (!pointer)
        return jet_refuse(context, CL_INVALID_VALUE, "the pointer is NULL");
    size_t room = jet_svm_room(context, pointer);
    if (size > (room > 0 ? room : PTRDIFF_MAX))
        return jet_refuse(context, CL_INVALID_VALUE, "%zu bytes at %p go past the end of the allocation",
                          size, pointer);
    return CL_SUCCESS;
}
