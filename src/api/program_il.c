/* Programs from SPIR-V. */
#include "api/api.h"
#include "core/program.h"

/* A module is the same for all of a program's devices, so the context's first answers for them. */
static const struct jet_device_ops *ops_of(cl_context context)
{
    return context->devices[0]->ops;
}

static bool takes_spirv(cl_context context)
{
    return ops_of(context)->support()->newest_spirv != 0;
}

static cl_int refuse_without_translator(cl_context context)
{
    return jet_refuse(context, CL_INVALID_OPERATION,
                      "SPIR-V needs Khronos's llvm-spirv, which is not installed");
}

static cl_int load(cl_program program, const void *il, size_t size)
{
    jet_bytes_append(&program->il, il, size);
    jet_bytes_append(&program->source, il, size);
    if (program->il.out_of_memory || program->source.out_of_memory)
        return CL_OUT_OF_HOST_MEMORY;

    struct jet_bytes reason = {0};
    cl_int error = ops_of(program->context)->validate_spirv(&program->il, &reason);
    if (error != CL_SUCCESS)
        jet_refuse(program->context, error, "cannot take the module: %s", jet_bytes_text(&reason));
    jet_bytes_free(&reason);
    return error;
}

cl_program jet_api_create_program_with_il(cl_context context, const void *il, size_t size,
                                          cl_int *errcode_ret)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return jet_failure(CL_INVALID_CONTEXT, errcode_ret);
    if (!takes_spirv(context))
        return jet_failure(refuse_without_translator(context), errcode_ret);
    if (!il || size == 0)
        return jet_failure(jet_refuse(context, CL_INVALID_VALUE, "the module is NULL or empty"), errcode_ret);

    cl_program program = jet_program_create(context, JET_FROM_IL, (struct jet_device_list){0});
    if (!program)
        return jet_failure(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    cl_int error = load(program, il, size);
    if (error != CL_SUCCESS)
        jet_program_release(program);
    return jet_result(program, error, errcode_ret);
}

cl_int jet_api_set_program_specialization_constant(cl_program program, cl_uint id, size_t size,
                                                   const void *value)
{
    if (!jet_object_is(program, JET_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (!takes_spirv(program->context))
        return refuse_without_translator(program->context);
    if (program->origin != JET_FROM_IL)
        return jet_refuse(program->context, CL_INVALID_PROGRAM, "the program was not created from SPIR-V");

    jet_lock(&program->lock);
    cl_int error = ops_of(program->context)->specialize_spirv(&program->source, id, value, size);
    jet_unlock(&program->lock);
    if (error == CL_INVALID_SPEC_ID)
        return jet_refuse(program->context, error, "the module has no specialization constant %u", id);
    if (error != CL_SUCCESS)
        return jet_refuse(program->context, error,
                          "the value of specialization constant %u is NULL, or does not take %zu bytes", id,
                          size);
    return CL_SUCCESS;
}
