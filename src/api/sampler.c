/* Samplers. */
#include "core/sampler.h"

#include "api/api.h"
#include "api/info.h"

static cl_sampler create_sampler(cl_context context, const struct jet_sampler_modes *modes,
                                 const cl_sampler_properties *properties, size_t properties_size,
                                 cl_int *errcode_ret)
{
    if (modes->normalized_coords > CL_TRUE || modes->addressing < CL_ADDRESS_NONE ||
        modes->addressing > CL_ADDRESS_MIRRORED_REPEAT ||
        (modes->filter != CL_FILTER_NEAREST && modes->filter != CL_FILTER_LINEAR))
        return jet_failure(
            jet_refuse(context, CL_INVALID_VALUE,
                       "normalized coordinates %u, addressing mode %#x and filter mode %#x are not all valid",
                       modes->normalized_coords, modes->addressing, modes->filter),
            errcode_ret);
    return jet_allocated(jet_sampler_create(context, modes, properties, properties_size), errcode_ret);
}

cl_sampler jet_api_create_sampler(cl_context context, cl_bool normalized_coords,
                                  cl_addressing_mode addressing, cl_filter_mode filter, cl_int *errcode_ret)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return jet_failure(CL_INVALID_CONTEXT, errcode_ret);
    return create_sampler(context, &(struct jet_sampler_modes){normalized_coords, addressing, filter}, NULL,
                          0, errcode_ret);
}

static cl_uint *find_mode(struct jet_sampler_modes *modes, cl_sampler_properties name)
{
    switch (name) {
    case CL_SAMPLER_NORMALIZED_COORDS:
        return &modes->normalized_coords;
    case CL_SAMPLER_ADDRESSING_MODE:
        return &modes->addressing;
    case CL_SAMPLER_FILTER_MODE:
        return &modes->filter;
    default:
        return NULL;
    }
}

cl_sampler jet_api_create_sampler_with_properties(cl_context context, const cl_sampler_properties *properties,
                                                  cl_int *errcode_ret)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return jet_failure(CL_INVALID_CONTEXT, errcode_ret);

    struct jet_sampler_modes modes = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    size_t end = 0;
    for (; properties && properties[end] != 0; end += 2) {
        cl_uint *mode = find_mode(&modes, properties[end]);
        bool repeated = false;
        for (size_t i = 0; i < end; i += 2)
            repeated |= properties[i] == properties[end];
        if (!mode || repeated || properties[end + 1] > CL_UINT_MAX)
            return jet_failure(jet_refuse(context, CL_INVALID_VALUE,
                                          "the sampler property %#lx is unknown, repeated or out of range",
                                          properties[end]),
                               errcode_ret);
        *mode = properties[end + 1];
    }
    return create_sampler(context, &modes, properties, properties ? (end + 1) * sizeof *properties : 0,
                          errcode_ret);
}

cl_int jet_api_retain_sampler(cl_sampler sampler)
{
    return jet_retain_checked(sampler, JET_SAMPLER, CL_INVALID_SAMPLER);
}

cl_int jet_api_release_sampler(cl_sampler sampler)
{
    if (!jet_object_may_release(sampler, JET_SAMPLER))
        return CL_INVALID_SAMPLER;
    jet_sampler_release(sampler);
    return CL_SUCCESS;
}

static const struct jet_info_field sampler_fields[] = {
    JET_INFO_VALUE(CL_SAMPLER_CONTEXT, struct _cl_sampler, context),
    JET_INFO_VALUE(CL_SAMPLER_NORMALIZED_COORDS, struct _cl_sampler, modes.normalized_coords),
    JET_INFO_VALUE(CL_SAMPLER_ADDRESSING_MODE, struct _cl_sampler, modes.addressing),
    JET_INFO_VALUE(CL_SAMPLER_FILTER_MODE, struct _cl_sampler, modes.filter),
};

cl_int jet_api_get_sampler_info(cl_sampler sampler, cl_sampler_info param, size_t size, void *value,
                                size_t *size_ret)
{
    if (!jet_object_is(sampler, JET_SAMPLER))
        return CL_INVALID_SAMPLER;

    struct jet_info_reply reply = {sampler->context, size, value, size_ret};
    if (param == CL_SAMPLER_REFERENCE_COUNT)
        return JET_REPLY(&reply, cl_uint, jet_reference_count(sampler));
    if (param == CL_SAMPLER_PROPERTIES)
        return jet_reply_bytes(&reply, sampler->properties, sampler->properties_size);
    return jet_info_lookup(&reply, param, sampler, sampler_fields, JET_COUNT(sampler_fields));
}
