/* A sampler object. A kernel is given its bits, so a launch does not hold on to it. */
#pragma once

#include "core/object.h"

#include <stdint.h>

enum {
    /* Three properties with their values, and the closing 0. */
    JET_SAMPLER_MAX_PROPERTIES = 7,
};

struct jet_sampler_modes {
    cl_bool normalized_coords;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

struct _cl_sampler {
    struct jet_object base;
    cl_context context;
    struct jet_sampler_modes modes;
    uint64_t bits; /* those of a literal sampler with the same modes */
    cl_sampler_properties properties[JET_SAMPLER_MAX_PROPERTIES];
    size_t properties_size; /* in bytes, with the closing 0; 0 when none were given */
};

/* Returns NULL without memory. */
cl_sampler jet_sampler_create(cl_context context, const struct jet_sampler_modes *modes,
                              const cl_sampler_properties *properties, size_t properties_size);
void jet_sampler_release(cl_sampler sampler);
