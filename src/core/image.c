#include "core/image.h"

#include "core/context.h"
#include "core/device.h"
#include "core/image_format.h"

#include <limits.h>

bool jet_image_fits(const struct jet_image_layout *layout, cl_device_id device)
{
    const struct jet_image_limits *limits = &device->info.images;
    const size_t *size = layout->size;
    switch (layout->type) {
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        return size[0] <= limits->max_buffer_pixels;
    case CL_MEM_OBJECT_IMAGE3D:
        return size[0] <= limits->max_3d_width && size[1] <= limits->max_3d_height &&
               size[2] <= limits->max_3d_depth;
    default:
        return size[0] <= limits->max_2d_width && size[1] <= limits->max_2d_height &&
               size[2] <= limits->max_array_size;
    }
}

static struct jet_image_view make_view(const struct jet_image_layout *layout, char *data)
{
    cl_image_format format = layout->format;
    return (struct jet_image_view){
        .format = JET_IMAGE_FORMAT(format.image_channel_order, format.image_channel_data_type,
                                   jet_channel_size(format), layout->texel_size),
        .width = layout->size[0],
        .height = layout->size[1],
        .slices = layout->size[2],
        .data = data,
        .slice_pitch = layout->slice_pitch,
        .row_stride = layout->row_pitch / layout->texel_size,
    };
}

cl_int jet_image_create(cl_context context, const struct jet_image_layout *layout, cl_mem_flags flags,
                        void *host_pointer, cl_mem parent, cl_mem *image)
{
    if (layout->row_pitch / layout->texel_size > INT_MAX / layout->size[1])
        return jet_refuse(context, CL_OUT_OF_RESOURCES,
                          "with a row pitch of %zu, a slice of the image spans 2^31 pixels or more",
                          layout->row_pitch);

    struct jet_memory_plan plan = {
        .object_size = sizeof(struct jet_image),
        .type = layout->type,
        .flags = flags,
        .size = jet_image_size(layout),
        .host_pointer = host_pointer,
        .parent = parent,
    };
    cl_int error = jet_memory_create(context, &plan, image);
    if (error != CL_SUCCESS)
        return error;

    struct jet_image *created = (struct jet_image *)*image;
    created->layout = *layout;
    created->view = make_view(layout, created->base.data);
    created->base.kernel_value = &created->view;
    if (host_pointer && (flags & CL_MEM_COPY_HOST_PTR)) {
        struct jet_place source = {NULL, host_pointer, layout->row_pitch, layout->slice_pitch};
        jet_copy_box(jet_image_place(*image, (size_t[3]){0}), source, jet_image_extent(*image, layout->size));
    }
    return CL_SUCCESS;
}

struct jet_place jet_image_place(cl_mem image, const size_t origin[3])
{
    const struct jet_image_layout *layout = jet_image_layout(image);
    size_t offset =
        origin[0] * layout->texel_size + origin[1] * layout->row_pitch + origin[2] * layout->slice_pitch;
    return (struct jet_place){image, image->data + offset, layout->row_pitch, layout->slice_pitch};
}

struct jet_extent jet_image_extent(cl_mem image, const size_t size[3])
{
    return (struct jet_extent){size[0] * jet_image_layout(image)->texel_size, size[1], size[2]};
}
