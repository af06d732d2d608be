/* cl_ext_image_requirements_info. An answer must hold for any value of what the application leaves open. */
#include "api/api.h"
#include "api/image_layout.h"
#include "api/info.h"
#include "api/memory_flags.h"
#include "core/device.h"
#include "core/image_format.h"

/* 0 if that type of image lacks the size. */
static size_t limit_of(const struct jet_image_limits *limits, cl_mem_object_type type,
                       cl_image_requirements_info_ext param)
{
    bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
    switch (param) {
    case CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT:
        if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
            return limits->max_buffer_pixels;
        return is_3d ? limits->max_3d_width : limits->max_2d_width;
    case CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT:
        if (!jet_type_has_rows(type))
            return 0;
        return is_3d ? limits->max_3d_height : limits->max_2d_height;
    case CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT:
        return is_3d ? limits->max_3d_depth : 0;
    default:
        return jet_type_has_layers(type) ? limits->max_array_size : 0;
    }
}

/* `given` is 0 for any type. */
static cl_int reply_limit(const struct jet_info_reply *reply, cl_mem_object_type given,
                          cl_image_requirements_info_ext param)
{
    size_t least = SIZE_MAX;
    for (cl_uint i = 0; i < reply->context->device_count; i++) {
        for (cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D; jet_is_image_type(type); type++) {
            size_t limit = limit_of(&reply->context->devices[i]->info.images, type, param);
            if (limit > 0 && (given == 0 || given == type))
                least = jet_min(least, limit);
        }
    }
    if (least == SIZE_MAX)
        return jet_refuse(reply->context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "an image of type %#x has no such size", given);
    return JET_REPLY(reply, cl_uint, least);
}

/* `desc` may be NULL. */
static cl_int reply_layout(const struct jet_info_reply *reply, cl_image_format format,
                           const cl_image_desc *desc, cl_image_requirements_info_ext param)
{
    struct jet_image_layout layout = {0};
    cl_int error = desc ? jet_lay_out_image(reply->context, format, desc, true, &layout) : CL_SUCCESS;
    if (error != CL_SUCCESS)
        return CL_INVALID_IMAGE_DESCRIPTOR; /* this call's only code for sizes and pitches */
    switch (param) {
    case CL_IMAGE_REQUIREMENTS_SIZE_EXT:
        return JET_REPLY(reply, size_t, jet_image_size(&layout));
    case CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT:
        return JET_REPLY(reply, size_t, 1);
    case CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT:
    case CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT:
        return JET_REPLY(reply, size_t, jet_pitch_alignment(reply->context, jet_texel_size(format)));
    default:
        return jet_reply_unknown(reply, param);
    }
}

cl_int jet_api_get_image_requirements_info(cl_context context, const cl_mem_properties *properties,
                                           cl_mem_flags flags, const cl_image_format *format,
                                           const cl_image_desc *desc, cl_image_requirements_info_ext param,
                                           size_t size, void *value, size_t *size_ret)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (param == CL_IMAGE_REQUIREMENTS_SIZE_EXT && (!format || !desc))
        return jet_refuse(context, CL_INVALID_VALUE,
                          "an image's size needs both image_format and image_desc");

    /* No format has larger pixels, and every format serves a 2D image. */
    cl_image_format known_format = format ? *format : (cl_image_format){CL_RGBA, CL_FLOAT};
    cl_image_desc kind = desc ? *desc : (cl_image_desc){0};
    cl_mem_object_type type = kind.image_type;
    kind.image_type = type ?: CL_MEM_OBJECT_IMAGE2D;
    cl_int error = jet_read_sole_property(context, properties, 0, &(cl_mem_properties){0});
    if (error == CL_SUCCESS)
        error = jet_check_memory_flags(context, flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE);
    if (error == CL_SUCCESS)
        error = jet_check_image_kind(context, known_format, &kind);
    if (error != CL_SUCCESS)
        return error;

    struct jet_info_reply reply = {context, size, value, size_ret};
    if (param >= CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT && param <= CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT)
        return reply_limit(&reply, type, param);
    if (desc && !type)
        return jet_refuse(context, CL_INVALID_IMAGE_DESCRIPTOR, "image_desc names no type of image");
    /* Without a format, the descriptor has to suit only some. */
    return reply_layout(&reply, known_format, format ? desc : NULL, param);
}
