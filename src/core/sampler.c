#include "core/sampler.h"

#include "abi/image_view.h"
#include "core/context.h"

#include <stdlib.h>
#include <string.h>

static uint64_t addressing_bits(cl_addressing_mode mode)
{
    switch (mode) {
    case CL_ADDRESS_CLAMP_TO_EDGE:
        return JET_ADDRESS_CLAMP_TO_EDGE;
    case CL_ADDRESS_CLAMP:
        return JET_ADDRESS_CLAMP;
    case CL_ADDRESS_REPEAT:
        return JET_ADDRESS_REPEAT;
    case CL_ADDRESS_MIRRORED_REPEAT:
        return JET_ADDRESS_MIRRORED_REPEAT;
    default:
        return JET_ADDRESS_NONE;
    }
}

cl_sampler jet_sampler_create(cl_context context, const struct jet_sampler_modes *modes,
                              const cl_sampler_properties *properties, size_t properties_size)
{
    cl_sampler sampler = calloc(1, sizeof *sampler);
    if (!sampler)
        return NULL;
    jet_object_init(&sampler->base, JET_SAMPLER, context);
    jet_retain(context);
    sampler->context = context;
    sampler->modes = *modes;
    sampler->bits = (modes->normalized_coords ? JET_SAMPLER_NORMALIZED : 0) |
                    addressing_bits(modes->addressing) |
                    (modes->filter == CL_FILTER_LINEAR ? JET_FILTER_LINEAR : JET_FILTER_NEAREST);
    if (properties_size)
        memcpy(sampler->properties, properties, properties_size);
    sampler->properties_size = properties_size;
    return sampler;
}

void jet_sampler_release(cl_sampler sampler)
{
    if (!jet_object_drop(&sampler->base))
        return;
    jet_context_release(sampler->context);
    jet_object_free(sampler);
}
