/* Setting a kernel's arguments, and asking about them. */
#include "api/api.h"
#include "api/hardware_events.h"
#include "api/info.h"
#include "api/versions.h"
#include "core/device_queue.h"
#include "core/image.h"
#include "core/kernel.h"
#include "core/sampler.h"

#include <string.h>

static cl_int check_index(cl_kernel kernel, cl_uint index)
{
    if (!jet_object_is(kernel, JET_KERNEL))
        return CL_INVALID_KERNEL;
    if (index >= kernel->info->arg_count)
        return jet_refuse(kernel->context, CL_INVALID_ARG_INDEX,
                          "kernel '%s' has %u arguments, so none with index %u", kernel->info->name,
                          kernel->info->arg_count, index);
    return CL_SUCCESS;
}

__attribute__((cold)) static cl_int refuse(cl_kernel kernel, cl_uint index, cl_int code, const char *reason)
{
    const struct jet_arg_info *arg = &kernel->info->args[index];
    return jet_refuse(kernel->context, code, "argument %u (%s %s) of kernel '%s' %s", index, arg->type_name,
                      arg->name, kernel->info->name, reason);
}

/* `value` need not be aligned, and may be NULL. */
static void *read_handle(const void *value)
{
    void *handle = NULL;
    if (value)
        memcpy((void *)&handle, value, sizeof handle);
    return handle;
}

static bool only_reads(const struct jet_arg_info *arg)
{
    if (arg->kind == JET_ARG_IMAGE)
        return arg->access_qualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    return arg->address_qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
           (arg->type_qualifier & CL_KERNEL_ARG_TYPE_CONST);
}

static cl_int set_memory(cl_kernel kernel, cl_uint index, cl_mem memory)
{
    const struct jet_arg_info *arg = &kernel->info->args[index];
    bool is_image = arg->kind == JET_ARG_IMAGE;
    bool is_pipe = arg->kind == JET_ARG_PIPE;
    if (memory || is_image || is_pipe) {
        cl_mem_object_type type = is_image  ? arg->image_type
                                  : is_pipe ? CL_MEM_OBJECT_PIPE
                                            : CL_MEM_OBJECT_BUFFER;
        if (!jet_object_is(memory, JET_MEMORY) || memory->type != type)
            return refuse(kernel, index, CL_INVALID_MEM_OBJECT,
                          is_image  ? "needs an image of its type"
                          : is_pipe ? "needs a pipe"
                                    : "needs a buffer");
        if (memory->context != kernel->context)
            return refuse(kernel, index, CL_INVALID_CONTEXT, "cannot take an object of another context");
        if ((memory->flags & CL_MEM_IMMUTABLE_EXT) && !only_reads(arg))
            return refuse(kernel, index, CL_INVALID_ARG_VALUE,
                          "cannot take an immutable object, as it is neither const, constant nor read_only");
    }
    if (is_image && strstr(arg->type_name, "_depth_t") &&
        jet_image_layout(memory)->format.image_channel_order != CL_DEPTH)
        return refuse(kernel, index, CL_INVALID_MEM_OBJECT, "needs a depth image");
    if (is_image &&
        ((arg->access_qualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY && (memory->flags & CL_MEM_WRITE_ONLY)) ||
         (arg->access_qualifier == CL_KERNEL_ARG_ACCESS_WRITE_ONLY && (memory->flags & CL_MEM_READ_ONLY))))
        return refuse(kernel, index, CL_INVALID_ARG_VALUE, "needs an access that the image's flags forbid");
    jet_kernel_set_memory(kernel, index, memory);
    return CL_SUCCESS;
}

static cl_int set_sampler(cl_kernel kernel, cl_uint index, cl_sampler sampler)
{
    if (!jet_object_is(sampler, JET_SAMPLER))
        return refuse(kernel, index, CL_INVALID_SAMPLER, "needs a sampler");
    if (sampler->context != kernel->context)
        return refuse(kernel, index, CL_INVALID_CONTEXT, "cannot take a sampler of another context");
    jet_kernel_set_value(kernel, index, &sampler->bits);
    return CL_SUCCESS;
}

static cl_int set_queue(cl_kernel kernel, cl_uint index, cl_command_queue handle)
{
    const struct jet_device_queue *queue = jet_as_device_queue(handle);
    if (!jet_object_is(handle, JET_DEVICE_QUEUE) || queue->context != kernel->context)
        return refuse(kernel, index, CL_INVALID_DEVICE_QUEUE, "needs a queue on a device of its context");
    jet_kernel_set_value(kernel, index, &queue->id);
    return CL_SUCCESS;
}

cl_int jet_api_set_kernel_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    cl_int error = check_index(kernel, index);
    if (error != CL_SUCCESS)
        return error;

    const struct jet_arg_info *arg = &kernel->info->args[index];
    switch (arg->kind) {
    case JET_ARG_VALUE:
        if (size != arg->size)
            return jet_refuse(kernel->context, CL_INVALID_ARG_SIZE,
                              "argument %u (%s %s) of kernel '%s' takes %u bytes, not %zu", index,
                              arg->type_name, arg->name, kernel->info->name, arg->size, size);
        if (!value)
            return refuse(kernel, index, CL_INVALID_ARG_VALUE, "needs a value");
        jet_kernel_set_value(kernel, index, value);
        return CL_SUCCESS;
    case JET_ARG_LOCAL:
        if (value)
            return refuse(kernel, index, CL_INVALID_ARG_VALUE, "is local, so it takes a size and no value");
        if (size == 0 && !jet_has_opencl_3_1(kernel->context->devices[0]))
            return refuse(kernel, index, CL_INVALID_ARG_SIZE,
                          "is local, and needs a size above 0 before OpenCL 3.1");
        jet_kernel_set_local(kernel, index, size);
        return CL_SUCCESS;
    default:
        if (size != sizeof(void *))
            return refuse(kernel, index, CL_INVALID_ARG_SIZE, "takes the size of a handle");
        if (arg->kind == JET_ARG_SAMPLER)
            return set_sampler(kernel, index, read_handle(value));
        if (arg->kind == JET_ARG_QUEUE)
            return set_queue(kernel, index, read_handle(value));
        return set_memory(kernel, index, read_handle(value));
    }
}

cl_int jet_api_set_kernel_arg_svm_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    cl_int error = check_index(kernel, index);
    if (error != CL_SUCCESS)
        return error;
    if (kernel->info->args[index].kind != JET_ARG_POINTER)
        return refuse(kernel, index, CL_INVALID_ARG_VALUE, "is not a global or constant pointer");
    jet_kernel_set_value(kernel, index, (const void *)&pointer);
    return CL_SUCCESS;
}

cl_int jet_api_set_kernel_arg_device_pointer(cl_kernel kernel, cl_uint index,
                                             cl_mem_device_address_ext address)
{
    cl_int error = check_index(kernel, index);
    if (error != CL_SUCCESS)
        return error;
    const struct jet_arg_info *arg = &kernel->info->args[index];
    if (arg->kind != JET_ARG_POINTER || arg->address_qualifier != CL_KERNEL_ARG_ADDRESS_GLOBAL)
        return refuse(kernel, index, CL_INVALID_ARG_INDEX, "is not a global pointer");
    jet_kernel_set_value(kernel, index, &address);
    return CL_SUCCESS;
}

static bool size_suits_setting(cl_kernel_exec_info param, size_t size)
{
    switch (param) {
    case CL_KERNEL_EXEC_INFO_SVM_PTRS:
    case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
    case CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT:
        return size % sizeof(void *) == 0;
    case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
        return size == sizeof(cl_bool);
    default:
        return false;
    }
}

/* A kernel can reach all memory anyway. This only tells a blocking free to wait for it. */
cl_int jet_api_set_kernel_exec_info(cl_kernel kernel, cl_kernel_exec_info param, size_t size,
                                    const void *value)
{
    if (!jet_object_is(kernel, JET_KERNEL))
        return CL_INVALID_KERNEL;
    if (!size_suits_setting(param, size) || (!value && size > 0))
        return jet_refuse(kernel->context, CL_INVALID_VALUE,
                          "the setting %#x is unknown, or %zu bytes at %p are no value for it", param, size,
                          value);
    kernel->follows_pointers |=
        size == sizeof(cl_bool) ? memcmp(value, &(cl_bool){CL_FALSE}, size) != 0 : size > 0;
    return CL_SUCCESS;
}

cl_int jet_api_get_kernel_arg_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info param, size_t size,
                                   void *value, size_t *size_ret)
{
    static const struct jet_info_field fields[] = {
        JET_INFO_VALUE(CL_KERNEL_ARG_ADDRESS_QUALIFIER, struct jet_arg_info, address_qualifier),
        JET_INFO_VALUE(CL_KERNEL_ARG_ACCESS_QUALIFIER, struct jet_arg_info, access_qualifier),
        JET_INFO_VALUE(CL_KERNEL_ARG_TYPE_QUALIFIER, struct jet_arg_info, type_qualifier),
        JET_INFO_STRING(CL_KERNEL_ARG_TYPE_NAME, struct jet_arg_info, type_name),
        JET_INFO_STRING(CL_KERNEL_ARG_NAME, struct jet_arg_info, name),
    };
    cl_int error = check_index(kernel, index);
    if (error != CL_SUCCESS)
        return error;
    struct jet_info_reply reply = {kernel->context, size, value, size_ret};
    if (param == CL_KERNEL_ARG_HARDWARE_EVENTS_JETCL)
        return jet_reply_argument_events(&reply, kernel, index);
    for (size_t i = 0; i < JET_COUNT(fields); i++)
        if (fields[i].param == param && kernel->info->hides_arg_info)
            return jet_refuse(kernel->context, CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
                              "kernel '%s' was compiled without -cl-kernel-arg-info", kernel->info->name);
    return jet_info_lookup(&reply, param, &kernel->info->args[index], fields, JET_COUNT(fields));
}
