#include "core/memory.h"

#include "core/budget.h"
#include "core/context.h"
#include "core/device.h"
#include "core/milestone.h"
#include "core/svm.h"

#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

struct mapping {
    uintptr_t address;
    size_t count;
};

/* A buffer with an address is listed, so that a launch knows the extent behind a pointer into it. */
static void allocate_data(cl_context context, cl_mem memory, const struct jet_memory_plan *plan)
{
    if (plan->has_address) {
        struct jet_allocation allocation = {.size = plan->size,
                                            .kind = JET_BUFFER_ALLOCATION,
                                            .read_only = plan->flags & JET_READ_ONLY_FLAGS};
        memory->data = jet_allocation_create(context, allocation, 0);
    } else if (jet_budget_take(context, plan->size)) {
        memory->storage = jet_storage_allocate(plan->size);
        memory->data = memory->storage.data;
        if (!memory->data)
            jet_budget_return(plan->size);
    }
}

static void free_data(cl_mem memory)
{
    if (memory->has_address && !memory->parent && !memory->host_pointer)
        jet_allocation_destroy(memory->context, memory->data, JET_BUFFER_ALLOCATION);
    if (memory->storage.data)
        jet_budget_return(memory->size);
    jet_storage_free(&memory->storage);
}

cl_int jet_memory_create(cl_context context, const struct jet_memory_plan *plan, cl_mem *memory)
{
    cl_mem created = calloc(1, plan->object_size);
    if (!created)
        return CL_OUT_OF_HOST_MEMORY;

    if (plan->parent) {
        jet_retain(plan->parent);
        created->parent = plan->parent;
        created->origin = plan->origin;
        created->data = plan->parent->data + plan->origin;
        created->host_pointer = plan->parent->host_pointer ? created->data : NULL;
    } else if (plan->flags & CL_MEM_USE_HOST_PTR) {
        created->data = created->host_pointer = plan->host_pointer;
    } else {
        allocate_data(context, created, plan);
        if (!created->data) {
            free(created);
            return jet_refuse(context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                              "the object was refused its %zu bytes of memory", plan->size);
        }
    }
    jet_object_init(&created->base, JET_MEMORY, context);
    jet_retain(context);
    created->context = context;
    created->type = plan->type;
    created->flags = plan->flags;
    created->size = plan->size;
    created->has_address = plan->has_address;
    created->kernel_value = created->data;
    JET_IF_CHECKING(jet_note_new_memory(created));
    *memory = created;
    return CL_SUCCESS;
}

static void destroy(void *handle)
{
    cl_mem memory = handle;
    tdestroy(memory->mappings, free);
    JET_IF_CHECKING(jet_note_dead_memory(memory));
    free_data(memory);
    jet_context_release(memory->context);
    cl_mem parent = memory->parent;
    jet_object_free(memory);
    jet_memory_release(parent);
}

void jet_memory_release(cl_mem memory)
{
    if (!memory || !jet_object_drop(&memory->base))
        return;
    JET_IF_CHECKING(jet_note_dying_memory(memory));
    jet_destructors_run(&memory->destructors, memory, destroy);
}

static void release_at_milestone(void *memory, uint64_t time)
{
    (void)time;
    jet_memory_release(memory);
}

cl_int jet_memory_release_later(cl_mem memory)
{
    return jet_after_commands(memory->context, release_at_milestone, memory) ? CL_SUCCESS
                                                                             : CL_OUT_OF_HOST_MEMORY;
}

void jet_memory_keep_properties(cl_mem memory, const cl_mem_properties *properties)
{
    if (!properties)
        return;
    memory->properties_size = properties[0] ? sizeof memory->properties : sizeof *properties;
    memcpy(memory->properties, properties, memory->properties_size);
}

bool jet_memory_is_aligned_for(cl_mem memory, cl_device_id device)
{
    return memory->origin == 0 || memory->origin % (device->info.base_address_align_bits / CHAR_BIT) == 0;
}

static int compare_mappings(const void *left, const void *right)
{
    uintptr_t a = ((const struct mapping *)left)->address, b = ((const struct mapping *)right)->address;
    return (a > b) - (a < b);
}

cl_int jet_memory_add_mapping(cl_mem memory, void *pointer)
{
    struct mapping *added = malloc(sizeof *added);
    if (!added)
        return CL_OUT_OF_HOST_MEMORY;
    *added = (struct mapping){.address = (uintptr_t)pointer};
    jet_lock(&memory->context->lock);
    void *node = tsearch(added, &memory->mappings, compare_mappings);
    struct mapping *listed = node ? *(struct mapping **)node : NULL;
    if (listed) {
        listed->count++;
        memory->map_count++;
    }
    jet_unlock(&memory->context->lock);
    if (listed != added)
        free(added);
    return node ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

bool jet_memory_remove_mapping(cl_mem memory, const void *pointer)
{
    jet_lock(&memory->context->lock);
    void *node = tfind(&(struct mapping){.address = (uintptr_t)pointer}, &memory->mappings, compare_mappings);
    if (node) {
        struct mapping *listed = *(struct mapping **)node;
        memory->map_count--;
        if (--listed->count == 0) {
            tdelete(listed, &memory->mappings, compare_mappings);
            free(listed);
        }
    }
    jet_unlock(&memory->context->lock);
    return node != NULL;
}
