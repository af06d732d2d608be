/* Creating and querying images. */
#include "core/image.h"

#include "api/api.h"
#include "api/image_layout.h"
#include "api/info.h"
#include "api/memory_flags.h"
#include "core/image_format.h"

static cl_int check_parent(cl_context context, const cl_image_desc *desc)
{
    cl_mem parent = desc->mem_object;
    if (!parent && desc->image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return CL_SUCCESS;
    if (!jet_object_is(parent, JET_MEMORY) || parent->context != context)
        return jet_refuse(context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "mem_object is not a memory object of the context");

    if (parent->type == CL_MEM_OBJECT_BUFFER ||
        (parent->type == CL_MEM_OBJECT_IMAGE2D && desc->image_type == CL_MEM_OBJECT_IMAGE2D))
        return CL_SUCCESS;
    return jet_refuse(context, CL_INVALID_IMAGE_DESCRIPTOR,
                      "an image of type %#x cannot use the memory of an object of type %#x", desc->image_type,
                      parent->type);
}

static cl_int check_descriptors(cl_context context, const cl_image_format *format, const cl_image_desc *desc)
{
    if (!format)
        return jet_refuse(context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is NULL");
    if (!desc)
        return jet_refuse(context, CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is NULL");
    cl_int error = jet_check_image_kind(context, *format, desc);
    return error == CL_SUCCESS ? check_parent(context, desc) : error;
}

static cl_int fit_to_image(cl_mem image, const cl_image_desc *desc, struct jet_image_layout *layout)
{
    const struct jet_image_layout *original = jet_image_layout(image);
    if (!jet_format_can_view(layout->format, original->format))
        return jet_refuse(image->context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                          "the format is not compatible with that of mem_object");
    if (layout->size[0] != original->size[0] || layout->size[1] != original->size[1] ||
        (desc->image_row_pitch && desc->image_row_pitch != original->row_pitch))
        return jet_refuse(image->context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "the size or the row pitch differs from that of mem_object");
    layout->row_pitch = original->row_pitch;
    layout->slice_pitch = original->slice_pitch;
    return CL_SUCCESS;
}

static cl_int lay_out(cl_context context, const cl_image_format *format, const cl_image_desc *desc,
                      const void *host_pointer, struct jet_image_layout *layout)
{
    cl_mem parent = desc->mem_object;
    bool is_of_buffer = parent && parent->type == CL_MEM_OBJECT_BUFFER;
    cl_int error = jet_lay_out_image(context, *format, desc, is_of_buffer, layout);
    if (error != CL_SUCCESS)
        return error;
    if (is_of_buffer && jet_image_size(layout) > parent->size)
        return jet_refuse(context, CL_INVALID_IMAGE_SIZE, "the image needs %zu bytes and its buffer has %zu",
                          jet_image_size(layout), parent->size);
    bool has_pitch = desc->image_row_pitch || (jet_type_has_slices(layout->type) && desc->image_slice_pitch);
    if (has_pitch && !host_pointer && !parent)
        return jet_refuse(context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "without a host pointer the pitches must be 0");
    return parent && !is_of_buffer ? fit_to_image(parent, desc, layout) : CL_SUCCESS;
}

static cl_int create_image(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                           const cl_image_format *format, const cl_image_desc *desc, void *host_pointer,
                           cl_mem *image)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;
    struct jet_image_layout layout;
    cl_mem_properties none;
    cl_int error = jet_read_sole_property(context, properties, 0, &none);
    if (error == CL_SUCCESS)
        error = check_descriptors(context, format, desc);
    if (error == CL_SUCCESS && desc->mem_object && (desc->mem_object->flags & ~flags & CL_MEM_IMMUTABLE_EXT))
        error = jet_refuse(context, CL_INVALID_VALUE,
                           "an image of an immutable object needs CL_MEM_IMMUTABLE_EXT");
    if (error == CL_SUCCESS)
        error = jet_settle_memory_flags(context, &flags, host_pointer, desc->mem_object);
    if (error == CL_SUCCESS)
        error = lay_out(context, format, desc, host_pointer, &layout);
    if (error == CL_SUCCESS)
        error = jet_image_create(context, &layout, flags, host_pointer, desc->mem_object, image);
    if (error == CL_SUCCESS)
        jet_memory_keep_properties(*image, properties);
    return error;
}

cl_mem jet_api_create_image_with_properties(cl_context context, const cl_mem_properties *properties,
                                            cl_mem_flags flags, const cl_image_format *format,
                                            const cl_image_desc *desc, void *host_pointer,
                                            cl_int *errcode_ret)
{
    cl_mem image = NULL;
    cl_int error = create_image(context, properties, flags, format, desc, host_pointer, &image);
    return jet_result(image, error, errcode_ret);
}

cl_mem jet_api_create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                            const cl_image_desc *desc, void *host_pointer, cl_int *errcode_ret)
{
    return jet_api_create_image_with_properties(context, NULL, flags, format, desc, host_pointer,
                                                errcode_ret);
}

/* OpenCL 1.1 has no descriptor, so it calls a bad pitch a bad size. */
static cl_mem create_legacy_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                  const cl_image_desc *desc, void *host_pointer, cl_int *errcode_ret)
{
    cl_mem image = NULL;
    cl_int error = create_image(context, NULL, flags, format, desc, host_pointer, &image);
    return jet_result(image, error == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : error,
                      errcode_ret);
}

cl_mem jet_api_create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                               size_t width, size_t height, size_t row_pitch, void *host_pointer,
                               cl_int *errcode_ret)
{
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                          .image_width = width,
                          .image_height = height,
                          .image_row_pitch = row_pitch};
    return create_legacy_image(context, flags, format, &desc, host_pointer, errcode_ret);
}

cl_mem jet_api_create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                               size_t width, size_t height, size_t depth, size_t row_pitch,
                               size_t slice_pitch, void *host_pointer, cl_int *errcode_ret)
{
    if (jet_object_is(context, JET_CONTEXT) && depth < 2)
        return jet_failure(
            jet_refuse(context, CL_INVALID_IMAGE_SIZE, "clCreateImage3D needs a depth above 1"), errcode_ret);
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                          .image_width = width,
                          .image_height = height,
                          .image_depth = depth,
                          .image_row_pitch = row_pitch,
                          .image_slice_pitch = slice_pitch};
    return create_legacy_image(context, flags, format, &desc, host_pointer, errcode_ret);
}

cl_int jet_api_get_supported_image_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                           cl_uint capacity, cl_image_format *formats, cl_uint *count_ret)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;
    cl_int error = jet_check_memory_flags(context, flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE);
    if (error != CL_SUCCESS)
        return error;
    if (!jet_is_image_type(type))
        return jet_refuse(context, CL_INVALID_VALUE, "%#x is not a type of image", type);
    if (formats && capacity == 0)
        return jet_refuse(context, CL_INVALID_VALUE, "num_entries is 0 but image_formats is not NULL");

    cl_uint count = jet_list_formats(type, formats, formats ? capacity : 0);
    if (count_ret)
        *count_ret = count;
    return CL_SUCCESS;
}

cl_int jet_api_get_image_info(cl_mem image, cl_image_info param, size_t size, void *value, size_t *size_ret)
{
    if (!jet_is_image(image))
        return CL_INVALID_MEM_OBJECT;

    const struct jet_image_layout *layout = jet_image_layout(image);
    struct jet_info_reply reply = {image->context, size, value, size_ret};
    switch (param) {
    case CL_IMAGE_FORMAT:
        return JET_REPLY(&reply, cl_image_format, layout->format);
    case CL_IMAGE_ELEMENT_SIZE:
        return JET_REPLY(&reply, size_t, layout->texel_size);
    case CL_IMAGE_ROW_PITCH:
        return JET_REPLY(&reply, size_t, layout->row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return JET_REPLY(&reply, size_t, jet_type_has_slices(image->type) ? layout->slice_pitch : 0);
    case CL_IMAGE_WIDTH:
        return JET_REPLY(&reply, size_t, layout->size[0]);
    case CL_IMAGE_HEIGHT:
        return JET_REPLY(&reply, size_t, jet_type_has_rows(image->type) ? layout->size[1] : 0);
    case CL_IMAGE_DEPTH:
        return JET_REPLY(&reply, size_t, image->type == CL_MEM_OBJECT_IMAGE3D ? layout->size[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return JET_REPLY(&reply, size_t, jet_type_has_layers(image->type) ? layout->size[2] : 0);
    case CL_IMAGE_BUFFER:
        return JET_REPLY(&reply, cl_mem, jet_is_image(image->parent) ? NULL : image->parent);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
        return JET_REPLY(&reply, cl_uint, 0);
    default:
        return jet_reply_unknown(&reply, param);
    }
}
