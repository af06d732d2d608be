/* Creating buffers, and what applies to memory objects of every type. */
#include "api/api.h"
#include "api/enqueue.h"
#include "api/info.h"
#include "api/memory_flags.h"
#include "core/commands/map_event.h"
#include "core/commands/marker_event.h"
#include "core/device.h"
#include "core/svm.h"

#include <limits.h>
#include <string.h>

cl_mem jet_api_create_buffer_with_properties(cl_context context, const cl_mem_properties *properties,
                                             cl_mem_flags flags, size_t size, void *host_pointer,
                                             cl_int *errcode_ret)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return jet_failure(CL_INVALID_CONTEXT, errcode_ret);
    cl_mem_properties has_address;
    cl_int error =
        jet_read_sole_property(context, properties, CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, &has_address);
    if (error == CL_SUCCESS && has_address > CL_TRUE)
        error = jet_refuse(context, CL_INVALID_PROPERTY,
                           "CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT is %lu, not a cl_bool", has_address);
    if (error == CL_SUCCESS)
        error = jet_settle_memory_flags(context, &flags, host_pointer, NULL);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);

    size_t limit = jet_max_allocation_size(context);
    size_t svm_room = host_pointer ? jet_svm_room(context, host_pointer) : 0;
    if (svm_room > 0)
        limit = jet_min(limit, svm_room);
    if (size == 0 || size > limit)
        return jet_failure(jet_refuse(context, CL_INVALID_BUFFER_SIZE,
                                      "the buffer's size is %zu, not 1 to %zu", size, limit),
                           errcode_ret);

    struct jet_memory_plan plan = {.object_size = sizeof(struct _cl_mem),
                                   .type = CL_MEM_OBJECT_BUFFER,
                                   .flags = flags,
                                   .size = size,
                                   .host_pointer = host_pointer,
                                   .has_address = has_address};
    cl_mem buffer = NULL;
    error = jet_memory_create(context, &plan, &buffer);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);
    jet_memory_keep_properties(buffer, properties);
    if (flags & CL_MEM_COPY_HOST_PTR)
        memcpy(buffer->data, host_pointer, size);
    return jet_result(buffer, CL_SUCCESS, errcode_ret);
}

cl_mem jet_api_create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host_pointer,
                             cl_int *errcode_ret)
{
    return jet_api_create_buffer_with_properties(context, NULL, flags, size, host_pointer, errcode_ret);
}

static cl_int check_region(cl_mem buffer, cl_buffer_create_type type, const cl_buffer_region *region)
{
    cl_context context = buffer->context;
    if (buffer->type != CL_MEM_OBJECT_BUFFER || buffer->parent)
        return jet_refuse(context, CL_INVALID_MEM_OBJECT,
                          "an image, pipe or sub-buffer cannot have sub-buffers");
    if (type != CL_BUFFER_CREATE_TYPE_REGION || !region)
        return jet_refuse(context, CL_INVALID_VALUE,
                          "a sub-buffer needs CL_BUFFER_CREATE_TYPE_REGION and a region");
    if (region->size == 0)
        return jet_refuse(context, CL_INVALID_BUFFER_SIZE, "the sub-buffer's size is 0");
    cl_int error = jet_check_buffer_range(buffer, region->origin, region->size);
    if (error != CL_SUCCESS)
        return error;
    for (cl_uint i = 0; i < context->device_count; i++)
        if (region->origin % (context->devices[i]->info.base_address_align_bits / CHAR_BIT) == 0)
            return CL_SUCCESS;
    return jet_refuse(context, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                      "the origin %zu is not aligned to CL_DEVICE_MEM_BASE_ADDR_ALIGN", region->origin);
}

cl_mem jet_api_create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                 const void *info, cl_int *errcode_ret)
{
    if (!jet_object_is(buffer, JET_MEMORY))
        return jet_failure(CL_INVALID_MEM_OBJECT, errcode_ret);
    const cl_buffer_region *region = info;
    cl_int error = check_region(buffer, type, region);
    if (error == CL_SUCCESS)
        error = jet_settle_memory_flags(buffer->context, &flags, NULL, buffer);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);

    struct jet_memory_plan plan = {.object_size = sizeof(struct _cl_mem),
                                   .type = CL_MEM_OBJECT_BUFFER,
                                   .flags = flags,
                                   .size = region->size,
                                   .parent = buffer,
                                   .origin = region->origin,
                                   .has_address = buffer->has_address};
    cl_mem sub_buffer = NULL;
    error = jet_memory_create(buffer->context, &plan, &sub_buffer);
    return jet_result(sub_buffer, error, errcode_ret);
}

cl_int jet_api_retain_mem_object(cl_mem memory)
{
    return jet_retain_checked(memory, JET_MEMORY, CL_INVALID_MEM_OBJECT);
}

cl_int jet_api_release_mem_object(cl_mem memory)
{
    if (!jet_object_may_release(memory, JET_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    if (memory->has_address)
        return jet_memory_release_later(memory);
    jet_memory_release(memory);
    return CL_SUCCESS;
}

cl_int jet_api_set_mem_object_destructor_callback(cl_mem memory, void(CL_CALLBACK *notify)(cl_mem, void *),
                                                  void *user_data)
{
    if (!jet_object_is(memory, JET_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    if (!notify)
        return jet_refuse(memory->context, CL_INVALID_VALUE, "the callback is NULL");
    return jet_destructors_add(&memory->destructors, (jet_destructor_fn)notify, user_data);
}

/* One for each device of the context, and all the same. */
static cl_int reply_addresses(const struct jet_info_reply *reply, cl_mem memory)
{
    if (!memory->has_address)
        return jet_refuse(memory->context, CL_INVALID_OPERATION,
                          "the object is not a buffer with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
    cl_mem_device_address_ext address = (uintptr_t)memory->data;
    cl_int error = jet_reply_size(reply, memory->context->device_count * sizeof address);
    for (cl_uint i = 0; error == CL_SUCCESS && reply->value && i < memory->context->device_count; i++)
        memcpy((char *)reply->value + i * sizeof address, &address, sizeof address);
    return error;
}

cl_int jet_api_get_mem_object_info(cl_mem memory, cl_mem_info param, size_t size, void *value,
                                   size_t *size_ret)
{
    static const struct jet_info_field fields[] = {
        JET_INFO_VALUE(CL_MEM_TYPE, struct _cl_mem, type),
        JET_INFO_VALUE(CL_MEM_FLAGS, struct _cl_mem, flags),
        JET_INFO_VALUE(CL_MEM_SIZE, struct _cl_mem, size),
        JET_INFO_VALUE(CL_MEM_HOST_PTR, struct _cl_mem, host_pointer),
        JET_INFO_VALUE(CL_MEM_CONTEXT, struct _cl_mem, context),
        JET_INFO_VALUE(CL_MEM_ASSOCIATED_MEMOBJECT, struct _cl_mem, parent),
        JET_INFO_VALUE(CL_MEM_OFFSET, struct _cl_mem, origin),
    };
    if (!jet_object_is(memory, JET_MEMORY))
        return CL_INVALID_MEM_OBJECT;

    struct jet_info_reply reply = {memory->context, size, value, size_ret};
    switch (param) {
    case CL_MEM_REFERENCE_COUNT:
        return JET_REPLY(&reply, cl_uint, jet_reference_count(memory));
    case CL_MEM_MAP_COUNT:
        return JET_REPLY(&reply, cl_uint, atomic_load(&memory->map_count));
    case CL_MEM_USES_SVM_POINTER:
        return JET_REPLY(&reply, cl_bool,
                         jet_allocation_find(memory->context, memory->host_pointer).kind ==
                             JET_SVM_ALLOCATION);
    case CL_MEM_PROPERTIES:
        return jet_reply_bytes(&reply, memory->properties, memory->properties_size);
    case CL_MEM_DEVICE_ADDRESS_EXT:
        return reply_addresses(&reply, memory);
    default:
        return jet_info_lookup(&reply, param, memory, fields, JET_COUNT(fields));
    }
}

cl_int jet_api_enqueue_unmap_mem_object(cl_command_queue queue, cl_mem memory, void *pointer,
                                        JET_WAIT_PARAMETERS)
{
    const struct jet_enqueue *how = JET_HOW_TO_MAP(false, .start = pointer);
    cl_int error = jet_check_enqueue(queue, how);
    if (error == CL_SUCCESS)
        error = jet_check_memory(queue, memory);
    return error == CL_SUCCESS ? jet_enqueue_unmap(queue, memory, pointer, how) : error;
}

cl_int jet_api_enqueue_migrate_mem_objects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                           cl_mem_migration_flags flags, JET_WAIT_PARAMETERS)
{
    const struct jet_enqueue *how = JET_HOW(false);
    cl_int error = jet_check_migration(queue, count, (const void *)objects, flags, how);
    for (cl_uint i = 0; i < count && error == CL_SUCCESS; i++)
        error = jet_check_memory(queue, objects[i]);
    if (error != CL_SUCCESS)
        return error;
    return jet_enqueue_marker_for(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, count, objects, how);
}
