/* Reading, writing, copying, filling and mapping images. */
#include "api/api.h"
#include "api/commands.h"
#include "api/enqueue.h"
#include "core/commands/map_event.h"
#include "core/image.h"
#include "core/image_format.h"

#include <string.h>

/* A part of an image, as x, y and slice. */
struct box {
    size_t origin[3];
    size_t size[3];
};

static cl_int check_image(cl_command_queue queue, cl_mem image, const struct jet_enqueue *how)
{
    cl_int error = jet_check_enqueue(queue, how);
    if (error == CL_SUCCESS)
        error = jet_check_memory(queue, image);
    if (error != CL_SUCCESS)
        return error;
    if (!jet_is_image_type(image->type))
        return jet_refuse(queue->context, CL_INVALID_MEM_OBJECT, "the memory object is not an image");
    if (!jet_image_fits(jet_image_layout(image), queue->device))
        return jet_refuse(queue->context, CL_INVALID_IMAGE_SIZE,
                          "the image is too large for the queue's device");
    return CL_SUCCESS;
}

static cl_int find_box(cl_mem image, const size_t *origin, const size_t *region, struct box *box)
{
    if (!origin || !region)
        return jet_refuse(image->context, CL_INVALID_VALUE, "the origin or the region is NULL");
    for (int d = 0; d < 3; d++) {
        /* The API counts the layers of a 1D array in y. */
        int axis = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY && d > 0 ? 3 - d : d;
        size_t limit = jet_image_layout(image)->size[axis];
        if (region[d] == 0 || !jet_range_fits(origin[d], region[d], limit))
            return jet_refuse(image->context, CL_INVALID_VALUE,
                              "origin[%d] is %zu and region[%d] is %zu, but the image's size there is %zu", d,
                              origin[d], d, region[d], limit);
        box->origin[axis] = origin[d];
        box->size[axis] = region[d];
    }
    return CL_SUCCESS;
}

static cl_int check_image_box(cl_command_queue queue, cl_mem image, const size_t *origin,
                              const size_t *region, const struct jet_enqueue *how, struct box *box)
{
    cl_int error = check_image(queue, image, how);
    return error == CL_SUCCESS ? find_box(image, origin, region, box) : error;
}

/* Fills in the pitches that are 0. */
static cl_int settle_host_place(cl_mem image, struct jet_extent extent, struct jet_place *host)
{
    if (!host->start)
        return jet_refuse(image->context, CL_INVALID_VALUE, "ptr is NULL");
    if (host->slice_pitch != 0 && !jet_type_has_slices(image->type))
        return jet_refuse(image->context, CL_INVALID_VALUE, "the slice pitch of a 1D or 2D image must be 0");
    if (host->row_pitch == 0)
        host->row_pitch = extent.row_size;
    size_t slice_size;
    if (host->row_pitch < extent.row_size ||
        __builtin_mul_overflow(host->row_pitch, extent.rows, &slice_size) ||
        (host->slice_pitch != 0 && host->slice_pitch < slice_size))
        return jet_refuse(image->context, CL_INVALID_VALUE,
                          "the row pitch %zu or the slice pitch %zu is too small for the region",
                          host->row_pitch, host->slice_pitch);
    if (host->slice_pitch == 0)
        host->slice_pitch = slice_size;
    return CL_SUCCESS;
}

static cl_int transfer_with_host(cl_command_queue queue, cl_command_type type, cl_mem image,
                                 const size_t *origin, const size_t *region, struct jet_place host,
                                 const struct jet_enqueue *how)
{
    bool reads = type == CL_COMMAND_READ_IMAGE;
    struct box box = {0};
    cl_int error = check_image_box(queue, image, origin, region, how, &box);
    if (error != CL_SUCCESS)
        return error;
    struct jet_extent extent = jet_image_extent(image, box.size);
    error = settle_host_place(image, extent, &host);
    if (error == CL_SUCCESS)
        error = jet_check_host_access(image, reads ? CL_MAP_READ : CL_MAP_WRITE);
    if (error != CL_SUCCESS)
        return error;
    struct jet_place place = jet_image_place(image, box.origin);
    return jet_enqueue_copy(queue, type, reads ? host : place, reads ? place : host, extent, how);
}

cl_int jet_api_enqueue_read_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                  const size_t *origin, const size_t *region, size_t row_pitch,
                                  size_t slice_pitch, void *pointer, JET_WAIT_PARAMETERS)
{
    return transfer_with_host(queue, CL_COMMAND_READ_IMAGE, image, origin, region,
                              (struct jet_place){NULL, pointer, row_pitch, slice_pitch}, JET_HOW(blocking));
}

cl_int jet_api_enqueue_write_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                   const size_t *origin, const size_t *region, size_t row_pitch,
                                   size_t slice_pitch, const void *pointer, JET_WAIT_PARAMETERS)
{
    return transfer_with_host(queue, CL_COMMAND_WRITE_IMAGE, image, origin, region,
                              (struct jet_place){NULL, (char *)pointer, row_pitch, slice_pitch},
                              JET_HOW(blocking));
}

static bool boxes_overlap(const struct box *a, const struct box *b)
{
    for (int d = 0; d < 3; d++)
        if (a->origin[d] + a->size[d] <= b->origin[d] || b->origin[d] + b->size[d] <= a->origin[d])
            return false;
    return true;
}

/* The axes as the API names them, which a copy's two images share. */
static struct jet_place place_by_api_axes(cl_mem image, const struct box *box)
{
    struct jet_place place = jet_image_place(image, box->origin);
    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        place.row_pitch = place.slice_pitch;
    return place;
}

cl_int jet_issue_copy_image(cl_command_queue queue, cl_mem source, cl_mem target, const size_t *source_origin,
                            const size_t *target_origin, const size_t *region, const struct jet_enqueue *how)
{
    struct box from = {0}, to = {0};
    cl_int error = check_image_box(queue, source, source_origin, region, how, &from);
    if (error == CL_SUCCESS)
        error = check_image_box(queue, target, target_origin, region, how, &to);
    if (error == CL_SUCCESS)
        error = jet_check_mutable(target);
    if (error != CL_SUCCESS)
        return error;
    if (memcmp(&jet_image_layout(source)->format, &jet_image_layout(target)->format,
               sizeof(cl_image_format)) != 0)
        return jet_refuse(queue->context, CL_IMAGE_FORMAT_MISMATCH, "the images have different formats");
    if (source == target && boxes_overlap(&from, &to))
        return jet_refuse(queue->context, CL_MEM_COPY_OVERLAP, "the source and destination regions overlap");
    return jet_enqueue_copy(queue, CL_COMMAND_COPY_IMAGE, place_by_api_axes(target, &to),
                            place_by_api_axes(source, &from), jet_image_extent(source, region), how);
}

cl_int jet_api_enqueue_copy_image(cl_command_queue queue, cl_mem source, cl_mem target,
                                  const size_t *source_origin, const size_t *target_origin,
                                  const size_t *region, JET_WAIT_PARAMETERS)
{
    return jet_issue_copy_image(queue, source, target, source_origin, target_origin, region, JET_HOW(false));
}

static cl_int transfer_with_buffer(cl_command_queue queue, cl_command_type type, cl_mem image,
                                   const size_t *origin, const size_t *region, cl_mem buffer, size_t offset,
                                   const struct jet_enqueue *how)
{
    bool reads = type == CL_COMMAND_COPY_IMAGE_TO_BUFFER;
    struct box box = {0};
    cl_int error = check_image_box(queue, image, origin, region, how, &box);
    if (error == CL_SUCCESS)
        error = jet_check_buffer(queue, buffer);
    if (error == CL_SUCCESS)
        error = jet_check_mutable(reads ? buffer : image);
    if (error != CL_SUCCESS)
        return error;
    if (image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER && image->parent == buffer)
        return jet_refuse(queue->context, CL_INVALID_MEM_OBJECT, "the image was created from the buffer");

    struct jet_extent extent = jet_image_extent(image, box.size);
    size_t slice_size = extent.row_size * extent.rows;
    error = jet_check_buffer_range(buffer, offset, slice_size * extent.slices);
    if (error != CL_SUCCESS)
        return error;
    struct jet_place packed = {buffer, buffer->data + offset, extent.row_size, slice_size};
    struct jet_place place = jet_image_place(image, box.origin);
    return jet_enqueue_copy(queue, type, reads ? packed : place, reads ? place : packed, extent, how);
}

cl_int jet_issue_copy_image_to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                      const size_t *origin, const size_t *region, size_t offset,
                                      const struct jet_enqueue *how)
{
    return transfer_with_buffer(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, image, origin, region, buffer, offset,
                                how);
}

cl_int jet_api_enqueue_copy_image_to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                            const size_t *origin, const size_t *region, size_t offset,
                                            JET_WAIT_PARAMETERS)
{
    return jet_issue_copy_image_to_buffer(queue, image, buffer, origin, region, offset, JET_HOW(false));
}

cl_int jet_issue_copy_buffer_to_image(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                      const size_t *origin, const size_t *region,
                                      const struct jet_enqueue *how)
{
    return transfer_with_buffer(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, image, origin, region, buffer, offset,
                                how);
}

cl_int jet_api_enqueue_copy_buffer_to_image(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                            size_t offset, const size_t *origin, const size_t *region,
                                            JET_WAIT_PARAMETERS)
{
    return jet_issue_copy_buffer_to_image(queue, buffer, image, offset, origin, region, JET_HOW(false));
}

cl_int jet_issue_fill_image(cl_command_queue queue, cl_mem image, const void *color, const size_t *origin,
                            const size_t *region, const struct jet_enqueue *how)
{
    struct box box = {0};
    cl_int error = check_image_box(queue, image, origin, region, how, &box);
    if (error == CL_SUCCESS)
        error = jet_check_mutable(image);
    if (error != CL_SUCCESS)
        return error;
    if (!color)
        return jet_refuse(queue->context, CL_INVALID_VALUE, "fill_color is NULL");

    const struct jet_image_layout *layout = jet_image_layout(image);
    char texel[JET_MAX_TEXEL_SIZE];
    jet_encode_texel(layout->format, color, texel);
    return jet_enqueue_fill(queue, CL_COMMAND_FILL_IMAGE, jet_image_place(image, box.origin),
                            jet_image_extent(image, box.size), texel, layout->texel_size, how);
}

cl_int jet_api_enqueue_fill_image(cl_command_queue queue, cl_mem image, const void *color,
                                  const size_t *origin, const size_t *region, JET_WAIT_PARAMETERS)
{
    return jet_issue_fill_image(queue, image, color, origin, region, JET_HOW(false));
}

void *jet_api_enqueue_map_image(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                                const size_t *origin, const size_t *region, size_t *row_pitch,
                                size_t *slice_pitch, JET_WAIT_PARAMETERS, cl_int *errcode_ret)
{
    const struct jet_enqueue *how = JET_HOW(blocking);
    struct box box = {0};
    cl_int error = check_image_box(queue, image, origin, region, how, &box);
    if (error == CL_SUCCESS)
        error = jet_check_host_access(image, flags);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);
    bool has_slices = jet_type_has_slices(image->type);
    if (!row_pitch || (has_slices && !slice_pitch))
        return jet_failure(
            jet_refuse(queue->context, CL_INVALID_VALUE, "there is nowhere to return the image's pitches"),
            errcode_ret);

    struct jet_place place = jet_image_place(image, box.origin);
    *row_pitch = place.row_pitch;
    if (slice_pitch)
        *slice_pitch = has_slices ? place.slice_pitch : 0;
    return jet_result(place.start, jet_enqueue_map(queue, CL_COMMAND_MAP_IMAGE, image, place.start, how),
                      errcode_ret);
}
