/* Creating kernel objects, and asking about them. */
#include "api/kernel.h"
#include "api/api.h"
#include "api/commands.h"
#include "api/hardware_events.h"
#include "api/info.h"
#include "core/commands/kernel_event.h"

#include <string.h>

cl_kernel jet_api_create_kernel(cl_program program, const char *name, cl_int *errcode_ret)
{
    if (!jet_object_is(program, JET_PROGRAM))
        return jet_failure(CL_INVALID_PROGRAM, errcode_ret);
    if (!name)
        return jet_failure(jet_refuse(program->context, CL_INVALID_VALUE, "the kernel's name is NULL"),
                           errcode_ret);
    cl_kernel kernel = NULL;
    cl_int error = jet_kernel_create(program, name, &kernel);
    return jet_result(kernel, error, errcode_ret);
}

/* Appends the kernels to `list`. One that differs between the program's devices is left out. */
static cl_int create_all(cl_program program, struct jet_bytes *list)
{
    /* Copies, each with its NUL, since the program may be rebuilt until it has a kernel. */
    struct jet_bytes names = {0};
    jet_lock(&program->lock);
    const struct jet_module *module = jet_program_executable(program);
    for (uint32_t i = 0; module && i < jet_visible_kernel_count(module); i++)
        jet_bytes_append(&names, module->kernels[i].name, strlen(module->kernels[i].name) + 1);
    jet_unlock(&program->lock);
    if (!module)
        return jet_refuse(program->context, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");

    cl_int error = names.out_of_memory ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    for (size_t at = 0; at < names.size && error == CL_SUCCESS; at += strlen(names.data + at) + 1) {
        cl_kernel kernel = NULL;
        error = jet_kernel_create(program, names.data + at, &kernel);
        if (error == CL_SUCCESS)
            jet_bytes_append(list, (const void *)&kernel, sizeof(cl_kernel));
        else if (error == CL_INVALID_KERNEL_DEFINITION)
            error = CL_SUCCESS;
        if (list->out_of_memory) {
            jet_kernel_release(kernel);
            error = CL_OUT_OF_HOST_MEMORY;
        }
    }
    jet_bytes_free(&names);
    return error;
}

cl_int jet_api_create_kernels_in_program(cl_program program, cl_uint capacity, cl_kernel *kernels,
                                         cl_uint *count_ret)
{
    if (!jet_object_is(program, JET_PROGRAM))
        return CL_INVALID_PROGRAM;

    struct jet_bytes list = {0};
    cl_int error = create_all(program, &list);
    const cl_kernel *created = (const cl_kernel *)list.data;
    cl_uint count = list.size / sizeof(cl_kernel);
    if (error == CL_SUCCESS && kernels && capacity < count)
        error = jet_refuse(program->context, CL_INVALID_VALUE,
                           "the program has %u kernels, but there is room for %u", count, capacity);
    for (cl_uint i = 0; i < count; i++) {
        if (error == CL_SUCCESS && kernels)
            kernels[i] = jet_hand_over(created[i]);
        else
            jet_kernel_release(created[i]);
    }
    if (error == CL_SUCCESS && count_ret)
        *count_ret = count;
    jet_bytes_free(&list);
    return error;
}

cl_kernel jet_api_clone_kernel(cl_kernel source, cl_int *errcode_ret)
{
    if (!jet_object_is(source, JET_KERNEL))
        return jet_failure(CL_INVALID_KERNEL, errcode_ret);
    cl_kernel kernel = NULL;
    cl_int error = jet_kernel_clone(source, &kernel);
    return jet_result(kernel, error, errcode_ret);
}

cl_int jet_api_retain_kernel(cl_kernel kernel)
{
    return jet_retain_checked(kernel, JET_KERNEL, CL_INVALID_KERNEL);
}

cl_int jet_api_release_kernel(cl_kernel kernel)
{
    if (!jet_object_may_release(kernel, JET_KERNEL))
        return CL_INVALID_KERNEL;
    jet_kernel_release(kernel);
    return CL_SUCCESS;
}

/* Only OpenCL C has them. */
static const char *attributes_of(cl_kernel kernel)
{
    enum jet_program_origin origin = kernel->program->origin;
    return origin == JET_FROM_BINARY || origin == JET_FROM_IL ? "" : kernel->info->attributes;
}

cl_int jet_api_get_kernel_info(cl_kernel kernel, cl_kernel_info param, size_t size, void *value,
                               size_t *size_ret)
{
    static const struct jet_info_field fields[] = {
        JET_INFO_STRING(CL_KERNEL_FUNCTION_NAME, struct jet_kernel_info, name),
        JET_INFO_VALUE(CL_KERNEL_NUM_ARGS, struct jet_kernel_info, arg_count),
    };
    if (!jet_object_is(kernel, JET_KERNEL))
        return CL_INVALID_KERNEL;

    struct jet_info_reply reply = {kernel->context, size, value, size_ret};
    switch (param) {
    case CL_KERNEL_REFERENCE_COUNT:
        return JET_REPLY(&reply, cl_uint, jet_reference_count(kernel));
    case CL_KERNEL_ATTRIBUTES:
        return jet_reply_string(&reply, attributes_of(kernel));
    case CL_KERNEL_CONTEXT:
        return JET_REPLY(&reply, cl_context, kernel->context);
    case CL_KERNEL_PROGRAM:
        return JET_REPLY(&reply, cl_program, kernel->program);
    default:
        return jet_info_lookup(&reply, param, kernel->info, fields, JET_COUNT(fields));
    }
}

cl_int jet_find_built_kernel(cl_kernel kernel, cl_device_id device, const struct jet_device_kernel **built)
{
    if (!jet_object_is(kernel, JET_KERNEL))
        return CL_INVALID_KERNEL;
    if (!device && kernel->program->build_count == 1)
        device = kernel->program->builds[0].device;
    *built = jet_object_is(device, JET_DEVICE) ? jet_kernel_for_device(kernel, device) : NULL;
    if (*built)
        return CL_SUCCESS;
    jet_refuse(kernel->context, CL_INVALID_DEVICE, "kernel '%s' was not built for that device",
               kernel->info->name);
    return CL_INVALID_DEVICE;
}

cl_int jet_api_get_kernel_work_group_info(cl_kernel kernel, cl_device_id device,
                                          cl_kernel_work_group_info param, size_t size, void *value,
                                          size_t *size_ret)
{
    static const struct jet_info_field fields[] = {
        JET_INFO_VALUE(CL_KERNEL_WORK_GROUP_SIZE, struct jet_device_kernel, max_group_size),
        JET_INFO_VALUE(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, struct jet_device_kernel,
                       preferred_group_multiple),
    };
    const struct jet_device_kernel *built;
    cl_int error = jet_find_built_kernel(kernel, device, &built);
    if (error != CL_SUCCESS)
        return error;

    struct jet_info_reply reply = {kernel->context, size, value, size_ret};
    const uint32_t *required = built->info->required_group_size;
    switch (param) {
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return jet_reply_bytes(&reply, (size_t[]){required[0], required[1], required[2]}, sizeof(size_t[3]));
    case CL_KERNEL_HARDWARE_EVENTS_JETCL:
        return jet_reply_kernel_events(&reply, kernel, device);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return JET_REPLY(&reply, cl_ulong, jet_kernel_local_size(kernel));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
        return JET_REPLY(&reply, cl_ulong, built->info->private_size);
    default:
        return jet_info_lookup(&reply, param, built, fields, JET_COUNT(fields));
    }
}

cl_int jet_api_get_kernel_suggested_local_work_size(cl_command_queue queue, cl_kernel kernel,
                                                    cl_uint dimensions, const size_t *offset,
                                                    const size_t *global_size, size_t *local_size)
{
    cl_int error = jet_check_launch(queue, kernel, &(struct jet_enqueue){0});
    if (error != CL_SUCCESS)
        return error;
    if (!local_size)
        return jet_refuse(queue->context, CL_INVALID_VALUE, "there is no place for the local size");
    return jet_suggest_local_size(
        queue, kernel, &(struct jet_range_request){dimensions, offset, global_size, NULL}, local_size);
}
