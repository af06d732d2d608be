/* Image formats: which exist, which are supported, and how a colour is stored in each. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>

enum {
    JET_MAX_TEXEL_SIZE = 16,
};

/* Whether the specification defines the format. */
bool jet_format_is_valid(cl_image_format format);
/* A supported format serves every kind of access. */
bool jet_format_is_supported(cl_image_format format, cl_mem_object_type type);
/* Stores up to `capacity` of the supported formats, and returns how many there are. */
cl_uint jet_list_formats(cl_mem_object_type type, cl_image_format *formats, cl_uint capacity);
/* Whether an image of `format` may use the memory of an image of `original`. */
bool jet_format_can_view(cl_image_format format, cl_image_format original);

/* These take a supported format. Sizes are in bytes. */
size_t jet_channel_size(cl_image_format format);
size_t jet_texel_size(cl_image_format format);
/* Converts the colour of clEnqueueFillImage as write_image would. */
void jet_encode_texel(cl_image_format format, const void *color, char texel[JET_MAX_TEXEL_SIZE]);
