/* From an image's descriptors to its layout, whether it is to be created or only asked about. */
#pragma once

#include "core/image.h"

/* The format and the type are valid, and go together. */
cl_int jet_check_image_kind(cl_context context, cl_image_format format, const cl_image_desc *desc);

/* For a kind that has been checked. It does not look at `mem_object`. */
cl_int jet_lay_out_image(cl_context context, cl_image_format format, const cl_image_desc *desc,
                         bool is_of_buffer, struct jet_image_layout *layout);

/* In bytes, for both pitches of an image of a buffer. */
size_t jet_pitch_alignment(cl_context context, size_t texel_size);
