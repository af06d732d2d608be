/* Reading, writing, copying, filling and mapping buffers. */
#include "api/api.h"
#include "api/commands.h"
#include "api/enqueue.h"
#include "core/commands/map_event.h"
#include "core/commands/transfer_event.h"

/* One side of a rectangular transfer, as the application gives it. A pitch of 0 means no gaps. */
struct rectangle {
    const size_t *origin;
    size_t row_pitch;
    size_t slice_pitch;
};

static struct jet_place place_in(cl_mem buffer, size_t offset)
{
    return (struct jet_place){.owner = buffer, .start = buffer->data + offset};
}

static cl_int check_buffer_command(cl_command_queue queue, cl_mem buffer, const struct jet_enqueue *how)
{
    cl_int error = jet_check_enqueue(queue, how);
    return error == CL_SUCCESS ? jet_check_buffer(queue, buffer) : error;
}

static cl_int check_host_transfer(cl_command_queue queue, cl_mem buffer, bool reads, const void *host,
                                  const struct jet_enqueue *how)
{
    cl_int error = check_buffer_command(queue, buffer, how);
    if (error != CL_SUCCESS)
        return error;
    if (!host)
        return jet_refuse(queue->context, CL_INVALID_VALUE, "the host pointer is NULL");
    return jet_check_host_access(buffer, reads ? CL_MAP_READ : CL_MAP_WRITE);
}

static cl_int transfer_range(cl_command_queue queue, cl_command_type type, cl_mem buffer, size_t offset,
                             size_t size, const void *pointer, const struct jet_enqueue *how)
{
    bool reads = type == CL_COMMAND_READ_BUFFER;
    cl_int error = check_host_transfer(queue, buffer, reads, pointer, how);
    if (error == CL_SUCCESS)
        error = jet_check_buffer_range(buffer, offset, size);
    if (error != CL_SUCCESS)
        return error;
    struct jet_place device = place_in(buffer, offset);
    struct jet_place host = {.start = (char *)pointer};
    return jet_enqueue_copy(queue, type, reads ? host : device, reads ? device : host,
                            jet_linear_extent(size), how);
}

cl_int jet_api_enqueue_read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                   size_t size, void *pointer, JET_WAIT_PARAMETERS)
{
    return transfer_range(queue, CL_COMMAND_READ_BUFFER, buffer, offset, size, pointer, JET_HOW(blocking));
}

cl_int jet_api_enqueue_write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                    size_t size, const void *pointer, JET_WAIT_PARAMETERS)
{
    return transfer_range(queue, CL_COMMAND_WRITE_BUFFER, buffer, offset, size, pointer, JET_HOW(blocking));
}

cl_int jet_issue_copy_buffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t source_offset,
                             size_t target_offset, size_t size, const struct jet_enqueue *how)
{
    cl_int error = check_buffer_command(queue, source, how);
    if (error == CL_SUCCESS)
        error = jet_check_buffer(queue, target);
    if (error == CL_SUCCESS)
        error = jet_check_mutable(target);
    if (error == CL_SUCCESS)
        error = jet_check_buffer_range(source, source_offset, size);
    if (error == CL_SUCCESS)
        error = jet_check_buffer_range(target, target_offset, size);
    if (error != CL_SUCCESS)
        return error;
    return jet_enqueue_disjoint_copy(queue, CL_COMMAND_COPY_BUFFER, place_in(target, target_offset),
                                     place_in(source, source_offset), jet_linear_extent(size), how);
}

cl_int jet_api_enqueue_copy_buffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t source_offset,
                                   size_t target_offset, size_t size, JET_WAIT_PARAMETERS)
{
    return jet_issue_copy_buffer(queue, source, target, source_offset, target_offset, size, JET_HOW(false));
}

/* x + y * row pitch + z * slice pitch, or SIZE_MAX if that overflows. */
static size_t offset_of(const struct jet_place *place, size_t x, size_t y, size_t z)
{
    size_t rows;
    size_t slices;
    if (__builtin_mul_overflow(y, place->row_pitch, &rows) ||
        __builtin_mul_overflow(z, place->slice_pitch, &slices) || __builtin_add_overflow(x, rows, &x) ||
        __builtin_add_overflow(x, slices, &x))
        return SIZE_MAX;
    return x;
}

/* Moves `place` from the start of a buffer or of the host's memory to the rectangle, and sets its pitches. */
static cl_int locate(cl_context context, struct rectangle rectangle, const size_t *region,
                     struct jet_place *place)
{
    if (!rectangle.origin || !region)
        return jet_refuse(context, CL_INVALID_VALUE, "an origin or the region is NULL");
    if (region[0] == 0 || region[1] == 0 || region[2] == 0)
        return jet_refuse(context, CL_INVALID_VALUE, "the region is empty");

    place->row_pitch = rectangle.row_pitch ? rectangle.row_pitch : region[0];
    size_t slice_size = offset_of(place, 0, region[1], 0);
    place->slice_pitch = rectangle.slice_pitch ? rectangle.slice_pitch : slice_size;
    if (place->row_pitch < region[0] || place->slice_pitch < slice_size ||
        place->slice_pitch % place->row_pitch != 0)
        return jet_refuse(context, CL_INVALID_VALUE,
                          "the pitches %zu and %zu do not suit %zu rows of %zu bytes", place->row_pitch,
                          place->slice_pitch, region[1], region[0]);

    size_t offset = offset_of(place, rectangle.origin[0], rectangle.origin[1], rectangle.origin[2]);
    size_t span = offset_of(place, region[0], region[1] - 1, region[2] - 1);
    if (!jet_range_fits(offset, span, place->owner ? place->owner->size : PTRDIFF_MAX))
        return jet_refuse(context, CL_INVALID_VALUE,
                          "the region of %zu x %zu x %zu at offset %zu is out of bounds", region[0],
                          region[1], region[2], offset);
    place->start += offset;
    return CL_SUCCESS;
}

static struct jet_extent extent_of(const size_t *region)
{
    return (struct jet_extent){region[0], region[1], region[2]};
}

static cl_int transfer_rectangle(cl_command_queue queue, cl_command_type type, cl_mem buffer,
                                 struct rectangle in_buffer, const void *pointer, struct rectangle in_host,
                                 const size_t *region, const struct jet_enqueue *how)
{
    bool reads = type == CL_COMMAND_READ_BUFFER_RECT;
    cl_int error = check_host_transfer(queue, buffer, reads, pointer, how);
    if (error != CL_SUCCESS)
        return error;
    struct jet_place device = place_in(buffer, 0);
    struct jet_place host = {.start = (char *)pointer};
    error = locate(queue->context, in_buffer, region, &device);
    if (error == CL_SUCCESS)
        error = locate(queue->context, in_host, region, &host);
    if (error != CL_SUCCESS)
        return error;
    return jet_enqueue_copy(queue, type, reads ? host : device, reads ? device : host, extent_of(region),
                            how);
}

cl_int jet_api_enqueue_read_buffer_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                        const size_t *origin, const size_t *host_origin, const size_t *region,
                                        size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                                        size_t host_slice_pitch, void *pointer, JET_WAIT_PARAMETERS)
{
    return transfer_rectangle(queue, CL_COMMAND_READ_BUFFER_RECT, buffer,
                              (struct rectangle){origin, row_pitch, slice_pitch}, pointer,
                              (struct rectangle){host_origin, host_row_pitch, host_slice_pitch}, region,
                              JET_HOW(blocking));
}

cl_int jet_api_enqueue_write_buffer_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                         const size_t *origin, const size_t *host_origin,
                                         const size_t *region, size_t row_pitch, size_t slice_pitch,
                                         size_t host_row_pitch, size_t host_slice_pitch, const void *pointer,
                                         JET_WAIT_PARAMETERS)
{
    return transfer_rectangle(queue, CL_COMMAND_WRITE_BUFFER_RECT, buffer,
                              (struct rectangle){origin, row_pitch, slice_pitch}, pointer,
                              (struct rectangle){host_origin, host_row_pitch, host_slice_pitch}, region,
                              JET_HOW(blocking));
}

cl_int jet_issue_copy_buffer_rect(cl_command_queue queue, cl_mem source, cl_mem target,
                                  const size_t *source_origin, const size_t *target_origin,
                                  const size_t *region, size_t source_row_pitch, size_t source_slice_pitch,
                                  size_t target_row_pitch, size_t target_slice_pitch,
                                  const struct jet_enqueue *how)
{
    cl_int error = check_buffer_command(queue, source, how);
    if (error == CL_SUCCESS)
        error = jet_check_buffer(queue, target);
    if (error == CL_SUCCESS)
        error = jet_check_mutable(target);
    if (error != CL_SUCCESS)
        return error;

    struct jet_place from = place_in(source, 0);
    struct jet_place to = place_in(target, 0);
    error = locate(queue->context, (struct rectangle){source_origin, source_row_pitch, source_slice_pitch},
                   region, &from);
    if (error == CL_SUCCESS)
        error = locate(queue->context,
                       (struct rectangle){target_origin, target_row_pitch, target_slice_pitch}, region, &to);
    if (error != CL_SUCCESS)
        return error;
    if (source == target && (from.row_pitch != to.row_pitch || from.slice_pitch != to.slice_pitch))
        return jet_refuse(queue->context, CL_INVALID_VALUE,
                          "a copy within one buffer needs the same pitches on both sides");
    return jet_enqueue_disjoint_copy(queue, CL_COMMAND_COPY_BUFFER_RECT, to, from, extent_of(region), how);
}

cl_int jet_api_enqueue_copy_buffer_rect(cl_command_queue queue, cl_mem source, cl_mem target,
                                        const size_t *source_origin, const size_t *target_origin,
                                        const size_t *region, size_t source_row_pitch,
                                        size_t source_slice_pitch, size_t target_row_pitch,
                                        size_t target_slice_pitch, JET_WAIT_PARAMETERS)
{
    return jet_issue_copy_buffer_rect(queue, source, target, source_origin, target_origin, region,
                                      source_row_pitch, source_slice_pitch, target_row_pitch,
                                      target_slice_pitch, JET_HOW(false));
}

cl_int jet_issue_fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                             size_t offset, size_t size, const struct jet_enqueue *how)
{
    cl_int error = check_buffer_command(queue, buffer, how);
    if (error == CL_SUCCESS)
        error = jet_check_buffer_range(buffer, offset, size);
    if (error == CL_SUCCESS)
        error = jet_check_pattern(queue->context, pattern, pattern_size, offset, size);
    if (error == CL_SUCCESS)
        error = jet_check_mutable(buffer);
    if (error != CL_SUCCESS)
        return error;
    return jet_enqueue_fill(queue, CL_COMMAND_FILL_BUFFER, place_in(buffer, offset), jet_linear_extent(size),
                            pattern, pattern_size, how);
}

cl_int jet_api_enqueue_fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                                   size_t pattern_size, size_t offset, size_t size, JET_WAIT_PARAMETERS)
{
    return jet_issue_fill_buffer(queue, buffer, pattern, pattern_size, offset, size, JET_HOW(false));
}

void *jet_api_enqueue_map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                                 size_t offset, size_t size, JET_WAIT_PARAMETERS, cl_int *errcode_ret)
{
    const struct jet_enqueue *how = JET_HOW(blocking);
    cl_int error = check_buffer_command(queue, buffer, how);
    if (error == CL_SUCCESS)
        error = jet_check_buffer_range(buffer, offset, size);
    if (error == CL_SUCCESS && size == 0)
        error = jet_refuse(queue->context, CL_INVALID_VALUE, "there is nothing to map");
    if (error == CL_SUCCESS)
        error = jet_check_host_access(buffer, flags);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);
    char *pointer = buffer->data + offset;
    how = JET_HOW_TO_MAP(blocking, pointer, size, flags);
    return jet_result(pointer, jet_enqueue_map(queue, CL_COMMAND_MAP_BUFFER, buffer, pointer, how),
                      errcode_ret);
}
