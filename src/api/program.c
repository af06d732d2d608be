/* Creating, building, compiling and linking programs. A build has ended when its call returns. */
#include "core/program.h"
#include "api/api.h"

#include <stdlib.h>
#include <string.h>

typedef void(CL_CALLBACK *build_notify_fn)(cl_program program, void *user_data);

/* Many programs count a string's NUL in its length, or give the size of a buffer of zeros that holds it. */
static size_t without_final_nuls(const char *text, size_t length)
{
    while (length > 0 && text[length - 1] == '\0')
        length--;
    return length;
}

cl_program jet_api_create_program_with_source(cl_context context, cl_uint count, const char **strings,
                                              const size_t *lengths, cl_int *errcode_ret)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return jet_failure(CL_INVALID_CONTEXT, errcode_ret);
    if (count == 0 || !strings)
        return jet_failure(jet_refuse(context, CL_INVALID_VALUE, "there is no source"), errcode_ret);
    for (cl_uint i = 0; i < count; i++)
        if (!strings[i])
            return jet_failure(jet_refuse(context, CL_INVALID_VALUE, "source string %u is NULL", i),
                               errcode_ret);

    cl_program program = jet_program_create(context, JET_FROM_SOURCE, (struct jet_device_list){0});
    if (!program)
        return jet_failure(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    for (cl_uint i = 0; i < count; i++)
        jet_bytes_append(&program->source, strings[i],
                         lengths && lengths[i] ? without_final_nuls(strings[i], lengths[i])
                                               : strlen(strings[i]));
    if (program->source.out_of_memory) {
        jet_program_release(program);
        program = NULL;
    }
    return jet_allocated(program, errcode_ret);
}

static cl_int check_list_shape(cl_context context, struct jet_device_list list)
{
    if ((list.count == 0) != (list.devices == NULL))
        return jet_refuse(context, CL_INVALID_VALUE, "the list of devices does not match its count of %u",
                          list.count);
    return CL_SUCCESS;
}

static cl_int check_context_devices(cl_context context, struct jet_device_list list, bool may_be_empty)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!may_be_empty && list.count == 0)
        return jet_refuse(context, CL_INVALID_VALUE, "the list of devices is empty");
    cl_int error = check_list_shape(context, list);
    for (cl_uint i = 0; i < list.count && error == CL_SUCCESS; i++)
        if (!jet_context_has_device(context, list.devices[i]))
            error = jet_refuse(context, CL_INVALID_DEVICE,
                               "device %u of the list is not one of the context's", i);
    return error;
}

static cl_int open_binary(cl_context context, const unsigned char *binary, size_t size,
                          struct jet_build *build)
{
    if (!binary || size == 0)
        return jet_refuse(context, CL_INVALID_VALUE, "a binary is NULL or empty");
    struct jet_bytes reason = {0};
    cl_int error = jet_module_open(binary, size, &build->module, &reason);
    if (error != CL_SUCCESS)
        jet_refuse(context, error, "%s", jet_bytes_text(&reason));
    jet_bytes_free(&reason);
    return error;
}

cl_program jet_api_create_program_with_binary(cl_context context, cl_uint device_count,
                                              const cl_device_id *devices, const size_t *sizes,
                                              const unsigned char **binaries, cl_int *statuses,
                                              cl_int *errcode_ret)
{
    struct jet_device_list list = {device_count, devices};
    cl_int error = check_context_devices(context, list, false);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);
    if (!sizes || !binaries)
        return jet_failure(
            jet_refuse(context, CL_INVALID_VALUE, "the list of binaries or of their lengths is NULL"),
            errcode_ret);

    cl_program program = jet_program_create(context, JET_FROM_BINARY, list);
    if (!program)
        return jet_failure(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    for (cl_uint i = 0; i < device_count; i++) {
        cl_int status = open_binary(context, binaries[i], sizes[i], &program->builds[i]);
        if (statuses)
            statuses[i] = status;
        if (error == CL_SUCCESS)
            error = status;
    }
    if (error != CL_SUCCESS)
        jet_program_release(program);
    return jet_result(program, error, errcode_ret);
}

cl_program jet_api_create_program_with_built_in_kernels(cl_context context, cl_uint device_count,
                                                        const cl_device_id *devices, const char *names,
                                                        cl_int *errcode_ret)
{
    cl_int error = check_context_devices(context, (struct jet_device_list){device_count, devices}, false);
    if (error == CL_SUCCESS)
        error = jet_refuse(context, CL_INVALID_VALUE, "cannot find '%s': there are no built-in kernels",
                           names ? names : "");
    return jet_failure(error, errcode_ret);
}

cl_int jet_api_retain_program(cl_program program)
{
    return jet_retain_checked(program, JET_PROGRAM, CL_INVALID_PROGRAM);
}

cl_int jet_api_release_program(cl_program program)
{
    if (!jet_object_may_release(program, JET_PROGRAM))
        return CL_INVALID_PROGRAM;
    jet_program_release(program);
    return CL_SUCCESS;
}

static cl_int check_callback(cl_context context, build_notify_fn notify, const void *user_data)
{
    if (!notify && user_data)
        return jet_refuse(context, CL_INVALID_VALUE, "there is user data but no callback");
    return CL_SUCCESS;
}

static cl_int check_build(cl_program program, struct jet_device_list list, build_notify_fn notify,
                          const void *user_data)
{
    if (!jet_object_is(program, JET_PROGRAM))
        return CL_INVALID_PROGRAM;
    cl_int error = check_list_shape(program->context, list);
    if (error != CL_SUCCESS)
        return error;
    for (cl_uint i = 0; i < list.count; i++)
        if (!jet_object_is(list.devices[i], JET_DEVICE) || !jet_program_find_build(program, list.devices[i]))
            return jet_refuse(program->context, CL_INVALID_DEVICE,
                              "device %u of the list is not one of the program's", i);
    return check_callback(program->context, notify, user_data);
}

/* Calls the callback unless the build was refused before it began. */
static cl_int end_build(cl_program program, cl_int error, build_notify_fn notify, void *user_data)
{
    if (notify && error != CL_INVALID_OPERATION)
        notify(program, user_data);
    return error;
}

cl_int jet_api_build_program(cl_program program, cl_uint device_count, const cl_device_id *devices,
                             const char *options, build_notify_fn notify, void *user_data)
{
    struct jet_device_list list = {device_count, devices};
    cl_int error = check_build(program, list, notify, user_data);
    if (error != CL_SUCCESS)
        return error;
    if (program->origin == JET_FROM_LINK)
        return jet_refuse(program->context, CL_INVALID_OPERATION,
                          "a program from clLinkProgram cannot be built");
    return end_build(program, jet_program_build(program, list, options), notify, user_data);
}

static cl_int read_headers(cl_context context, cl_uint count, const cl_program *programs, const char **names,
                           struct jet_embedded_header *headers)
{
    for (cl_uint i = 0; i < count; i++) {
        if (!jet_object_is(programs[i], JET_PROGRAM) || programs[i]->origin != JET_FROM_SOURCE)
            return jet_refuse(context, CL_INVALID_PROGRAM, "header %u is not a program with source", i);
        if (programs[i]->context != context)
            return jet_refuse(context, CL_INVALID_CONTEXT, "header %u belongs to another context", i);
        if (!names[i])
            return jet_refuse(context, CL_INVALID_VALUE, "the name of header %u is NULL", i);
        headers[i] = (struct jet_embedded_header){names[i], jet_bytes_text(&programs[i]->source),
                                                  programs[i]->source.size};
    }
    return CL_SUCCESS;
}

cl_int jet_api_compile_program(cl_program program, cl_uint device_count, const cl_device_id *devices,
                               const char *options, cl_uint header_count, const cl_program *header_programs,
                               const char **header_names, build_notify_fn notify, void *user_data)
{
    struct jet_device_list list = {device_count, devices};
    cl_int error = check_build(program, list, notify, user_data);
    if (error != CL_SUCCESS)
        return error;
    if (program->origin == JET_FROM_IL)
        return end_build(program, jet_program_compile(program, list, options, NULL, 0), notify, user_data);
    if ((header_count == 0) != (header_programs == NULL) || (header_count == 0) != (header_names == NULL))
        return jet_refuse(program->context, CL_INVALID_VALUE,
                          "the lists of headers do not match their count of %u", header_count);
    if (!jet_program_is_compilable(program))
        return jet_refuse(program->context, CL_INVALID_OPERATION,
                          "the program has no source or SPIR-V to compile");

    struct jet_embedded_header *headers = calloc(jet_max(header_count, 1), sizeof *headers);
    if (!headers)
        return CL_OUT_OF_HOST_MEMORY;
    error = read_headers(program->context, header_count, header_programs, header_names, headers);
    if (error == CL_SUCCESS)
        error = end_build(program, jet_program_compile(program, list, options, headers, header_count), notify,
                          user_data);
    free(headers);
    return error;
}

static cl_int check_link_inputs(cl_context context, cl_uint count, const cl_program *inputs)
{
    if (count == 0 || !inputs)
        return jet_refuse(context, CL_INVALID_VALUE, "there are no programs to link");
    for (cl_uint i = 0; i < count; i++) {
        if (!jet_object_is(inputs[i], JET_PROGRAM))
            return jet_refuse(context, CL_INVALID_PROGRAM, "input %u is not a program", i);
        if (inputs[i]->context != context)
            return jet_refuse(context, CL_INVALID_CONTEXT, "input %u belongs to another context", i);
    }
    return CL_SUCCESS;
}

cl_program jet_api_link_program(cl_context context, cl_uint device_count, const cl_device_id *devices,
                                const char *options, cl_uint input_count, const cl_program *inputs,
                                build_notify_fn notify, void *user_data, cl_int *errcode_ret)
{
    struct jet_device_list list = {device_count, devices};
    cl_int error = check_context_devices(context, list, true);
    if (error == CL_SUCCESS)
        error = check_link_inputs(context, input_count, inputs);
    if (error == CL_SUCCESS)
        error = check_callback(context, notify, user_data);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);

    cl_program program = jet_program_create(context, JET_FROM_LINK, list);
    if (!program)
        return jet_failure(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    error = jet_program_link(program, inputs, input_count, options);
    if (error != CL_SUCCESS && error != CL_LINK_PROGRAM_FAILURE) {
        jet_refuse(context, error, "cannot link: %s",
                   error == CL_INVALID_OPERATION
                       ? "an input is being built, or is neither a compiled object nor a library"
                       : jet_bytes_text(&program->builds[0].log));
        jet_program_release(program);
        return jet_failure(error, errcode_ret);
    }
    /* A link that began returns its program even if it failed, since the log is there. */
    jet_result(program, error, errcode_ret);
    end_build(program, error, notify, user_data);
    return jet_hand_over(program);
}
