/* Queries of a program and its builds. */
#include "api/api.h"
#include "api/info.h"
#include "core/program.h"

#include <string.h>

/* Stands for the module of a build that has none. */
static const struct jet_module no_module = {.type = CL_PROGRAM_BINARY_TYPE_NONE};

static const struct jet_module *module_of(const struct jet_build *build)
{
    return build->module ? build->module : &no_module;
}

/* The queries whose answer has one element, the size of a pointer, for each device. */
static cl_int reply_per_device(const struct jet_info_reply *reply, cl_program program, cl_program_info param)
{
    cl_int error = jet_reply_size(reply, program->build_count * sizeof(void *));
    if (error != CL_SUCCESS || !reply->value)
        return error;
    for (cl_uint i = 0; i < program->build_count; i++) {
        const struct jet_bytes *binary = &module_of(&program->builds[i])->binary;
        unsigned char **binaries = (unsigned char **)reply->value;
        if (param == CL_PROGRAM_DEVICES)
            ((cl_device_id *)reply->value)[i] = program->builds[i].device;
        else if (param == CL_PROGRAM_BINARY_SIZES)
            ((size_t *)reply->value)[i] = binary->size;
        else if (binaries[i] && binary->size > 0)
            memcpy(binaries[i], binary->data, binary->size);
    }
    return CL_SUCCESS;
}

/* The compiler takes a NUL for white space, but this answer must have none. */
static cl_int reply_source(const struct jet_info_reply *reply, const struct jet_bytes *source)
{
    size_t length = 0;
    for (size_t i = 0; i < source->size; i++)
        length += source->data[i] != '\0';
    cl_int error = jet_reply_size(reply, length + 1);
    if (error != CL_SUCCESS || !reply->value)
        return error;
    char *end = reply->value;
    for (size_t i = 0; i < source->size; i++)
        if (source->data[i] != '\0')
            *end++ = source->data[i];
    *end = '\0';
    return CL_SUCCESS;
}

static cl_int reply_kernel_names(const struct jet_info_reply *reply, const struct jet_module *module)
{
    struct jet_bytes names = {0};
    for (uint32_t i = 0; i < jet_visible_kernel_count(module); i++)
        jet_bytes_printf(&names, i > 0 ? ";%s" : "%s", module->kernels[i].name);
    cl_int error =
        names.out_of_memory ? CL_OUT_OF_HOST_MEMORY : jet_reply_string(reply, jet_bytes_text(&names));
    jet_bytes_free(&names);
    return error;
}

static cl_int reply_about_executable(const struct jet_info_reply *reply, cl_program program,
                                     cl_program_info param)
{
    const struct jet_module *module = jet_program_executable(program);
    if (!module)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    if (param == CL_PROGRAM_KERNEL_NAMES)
        return reply_kernel_names(reply, module);
    if (param == CL_PROGRAM_NUM_KERNELS)
        return JET_REPLY(reply, size_t, jet_visible_kernel_count(module));
    return JET_REPLY(reply, cl_bool,
                     param == CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT && module->has_constructor);
}

/* Under the program's lock. */
static cl_int reply_about_program(const struct jet_info_reply *reply, cl_program program,
                                  cl_program_info param)
{
    switch (param) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return JET_REPLY(reply, cl_uint, jet_reference_count(program));
    case CL_PROGRAM_CONTEXT:
        return JET_REPLY(reply, cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES:
        return JET_REPLY(reply, cl_uint, program->build_count);
    case CL_PROGRAM_SOURCE:
        return program->origin == JET_FROM_SOURCE ? reply_source(reply, &program->source)
                                                  : jet_reply_string(reply, "");
    case CL_PROGRAM_IL:
        return jet_reply_bytes(reply, program->il.data, program->il.size);
    case CL_PROGRAM_DEVICES:
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
        return reply_per_device(reply, program, param);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return reply_about_executable(reply, program, param);
    default:
        return CL_INVALID_VALUE;
    }
}

/* Under the program's lock. */
static cl_int reply_about_build(const struct jet_info_reply *reply, const struct jet_build *build,
                                cl_program_build_info param)
{
    switch (param) {
    case CL_PROGRAM_BUILD_STATUS:
        return JET_REPLY(reply, cl_build_status,
                         jet_build_is_running(build) ? CL_BUILD_IN_PROGRESS : build->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return jet_reply_string(reply, jet_bytes_text(&build->options));
    case CL_PROGRAM_BUILD_LOG:
        return jet_reply_string(reply, jet_bytes_text(&build->log));
    case CL_PROGRAM_BINARY_TYPE:
        return JET_REPLY(reply, cl_program_binary_type, module_of(build)->type);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return JET_REPLY(reply, size_t, module_of(build)->global_variable_size);
    default:
        return CL_INVALID_VALUE;
    }
}

/* Answers about the build, or without one about the program. The callback must not run under the lock. */
static cl_int answer(cl_program program, const struct jet_build *build, cl_uint param,
                     struct jet_info_reply reply)
{
    jet_lock(&program->lock);
    cl_int error =
        build ? reply_about_build(&reply, build, param) : reply_about_program(&reply, program, param);
    jet_unlock(&program->lock);
    if (error == CL_INVALID_PROGRAM_EXECUTABLE)
        return jet_refuse(program->context, error, "the program has not been built");
    if (error == CL_INVALID_VALUE)
        return jet_refuse(program->context, error,
                          "the query %#x is unknown, or its answer takes more than %zu bytes", param,
                          reply.capacity);
    return error;
}

cl_int jet_api_get_program_info(cl_program program, cl_program_info param, size_t size, void *value,
                                size_t *size_ret)
{
    if (!jet_object_is(program, JET_PROGRAM))
        return CL_INVALID_PROGRAM;
    return answer(program, NULL, param, (struct jet_info_reply){NULL, size, value, size_ret});
}

cl_int jet_api_get_program_build_info(cl_program program, cl_device_id device, cl_program_build_info param,
                                      size_t size, void *value, size_t *size_ret)
{
    if (!jet_object_is(program, JET_PROGRAM))
        return CL_INVALID_PROGRAM;
    const struct jet_build *build =
        jet_object_is(device, JET_DEVICE) ? jet_program_find_build(program, device) : NULL;
    if (!build)
        return jet_refuse(program->context, CL_INVALID_DEVICE, "the device is not one of the program's");
    return answer(program, build, param, (struct jet_info_reply){NULL, size, value, size_ret});
}
