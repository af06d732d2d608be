#include "api/image_layout.h"

#include "api/api.h"
#include "api/memory_flags.h"
#include "core/device.h"
#include "core/image_format.h"

cl_int jet_check_image_kind(cl_context context, cl_image_format format, const cl_image_desc *desc)
{
    if (!jet_format_is_valid(format))
        return jet_refuse(context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                          "image_format is not a valid channel order and type");
    if (!jet_is_image_type(desc->image_type))
        return jet_refuse(context, CL_INVALID_IMAGE_DESCRIPTOR, "image_desc names no type of image");
    if (desc->num_mip_levels != 0 || desc->num_samples != 0)
        return jet_refuse(context, CL_INVALID_IMAGE_DESCRIPTOR, "num_mip_levels and num_samples must be 0");
    if (!jet_format_is_supported(format, desc->image_type))
        return jet_refuse(context, CL_IMAGE_FORMAT_NOT_SUPPORTED,
                          "channel order %#x with channel type %#x is not supported for this type of image",
                          format.image_channel_order, format.image_channel_data_type);
    return CL_SUCCESS;
}

size_t jet_pitch_alignment(cl_context context, size_t texel_size)
{
    size_t pixels = 1;
    for (cl_uint i = 0; i < context->device_count; i++)
        pixels = jet_max(pixels, context->devices[i]->info.images.pitch_alignment);
    return pixels * texel_size;
}

static cl_int set_sizes(cl_context context, const cl_image_desc *desc, struct jet_image_layout *layout)
{
    size_t *size = layout->size;
    size[0] = desc->image_width;
    size[1] = jet_type_has_rows(layout->type) ? desc->image_height : 1;
    size[2] = jet_type_has_layers(layout->type)   ? desc->image_array_size
              : jet_type_has_slices(layout->type) ? desc->image_depth
                                                  : 1;

    bool fits = false;
    for (cl_uint i = 0; i < context->device_count; i++)
        fits |= jet_image_fits(layout, context->devices[i]);
    if (!fits || size[0] == 0 || size[1] == 0 || size[2] == 0)
        return jet_refuse(context, CL_INVALID_IMAGE_SIZE,
                          "no device takes an image of %zu x %zu x %zu pixels", size[0], size[1], size[2]);
    if (size[0] * size[1] * size[2] * layout->texel_size > jet_max_allocation_size(context))
        return jet_refuse(context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                          "an image of %zu x %zu x %zu pixels is above CL_DEVICE_MAX_MEM_ALLOC_SIZE", size[0],
                          size[1], size[2]);
    return CL_SUCCESS;
}

/* False if the pitches are too small, are no multiples of what they hold, or overflow. */
static bool set_pitches(const cl_image_desc *desc, struct jet_image_layout *layout)
{
    size_t row_size = layout->size[0] * layout->texel_size;
    size_t slice_size, total_size;
    layout->row_pitch = desc->image_row_pitch ? desc->image_row_pitch : row_size;
    if (layout->row_pitch < row_size || layout->row_pitch % layout->texel_size != 0 ||
        __builtin_mul_overflow(layout->row_pitch, layout->size[1], &slice_size))
        return false;
    layout->slice_pitch =
        jet_type_has_slices(layout->type) && desc->image_slice_pitch ? desc->image_slice_pitch : slice_size;
    return layout->slice_pitch >= slice_size && layout->slice_pitch % layout->row_pitch == 0 &&
           !__builtin_mul_overflow(layout->slice_pitch, layout->size[2], &total_size);
}

cl_int jet_lay_out_image(cl_context context, cl_image_format format, const cl_image_desc *desc,
                         bool is_of_buffer, struct jet_image_layout *layout)
{
    *layout = (struct jet_image_layout){
        .type = desc->image_type, .format = format, .texel_size = jet_texel_size(format)};
    cl_int error = set_sizes(context, desc, layout);
    if (error != CL_SUCCESS)
        return error;
    size_t alignment = jet_pitch_alignment(context, layout->texel_size);
    size_t slice_pitch = jet_type_has_slices(layout->type) ? desc->image_slice_pitch : 0;
    if (is_of_buffer && (desc->image_row_pitch % alignment != 0 || slice_pitch % alignment != 0))
        return jet_refuse(context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                          "the pitches must be multiples of %zu bytes", alignment);
    if (!set_pitches(desc, layout))
        return jet_refuse(context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "the row pitch %zu or the slice pitch %zu does not suit the image's size",
                          desc->image_row_pitch, desc->image_slice_pitch);
    return CL_SUCCESS;
}
