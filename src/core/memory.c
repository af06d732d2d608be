#include "core/memory.h"

#include "core/context.h"
#include "core/device.h"
#include "core/milestone.h"
#include "core/svm.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct jet_mapping {
    void *pointer;
    struct jet_mapping *next;
};

/* A buffer with an address is listed, so that a launch knows the extent behind a pointer into it. */
static void allocate_data(cl_context context, cl_mem memory, const struct jet_memory_plan *plan)
{
    if (plan->has_address) {
        struct jet_allocation allocation = {
            .size = plan->size, .kind = JET_BUFFER_ALLOCATION, .read_only = plan->flags & CL_MEM_READ_ONLY};
        memory->data = jet_allocation_create(context, allocation, 0);
    } else {
        memory->storage = jet_storage_allocate(plan->size);
        memory->data = memory->storage.data;
    }
}

static void free_data(cl_mem memory)
{
    if (memory->has_address && !memory->parent && !memory->host_pointer)
        jet_allocation_destroy(memory->context, memory->data, JET_BUFFER_ALLOCATION);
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
                              "the system refused %zu bytes of memory", plan->size);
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
    *memory = created;
    return CL_SUCCESS;
}

void jet_memory_release(cl_mem memory)
{
    while (memory && jet_object_drop(&memory->base)) {
        jet_destructors_run(&memory->destructors, memory);
        while (memory->mappings)
            jet_memory_remove_mapping(memory, memory->mappings->pointer);
        free_data(memory);
        jet_context_release(memory->context);
        cl_mem parent = memory->parent;
        free(memory);
        memory = parent;
    }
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

cl_int jet_memory_add_mapping(cl_mem memory, void *pointer)
{
    struct jet_mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return CL_OUT_OF_HOST_MEMORY;
    jet_lock(&memory->context->lock);
    *mapping = (struct jet_mapping){pointer, memory->mappings};
    memory->mappings = mapping;
    jet_unlock(&memory->context->lock);
    return CL_SUCCESS;
}

bool jet_memory_remove_mapping(cl_mem memory, const void *pointer)
{
    jet_lock(&memory->context->lock);
    struct jet_mapping **link = &memory->mappings;
    while (*link && (*link)->pointer != pointer)
        link = &(*link)->next;
    struct jet_mapping *mapping = *link;
    bool found = mapping != NULL;
    if (found)
        *link = mapping->next;
    jet_unlock(&memory->context->lock);
    free(mapping);
    return found;
}

cl_uint jet_memory_count_mappings(cl_mem memory)
{
    cl_uint count = 0;
    jet_lock(&memory->context->lock);
    for (const struct jet_mapping *mapping = memory->mappings; mapping; mapping = mapping->next)
        count++;
    jet_unlock(&memory->context->lock);
    return count;
}
