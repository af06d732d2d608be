/* The clCommand calls. Each checks what is particular to recording, and leaves the rest to the function that
 * its clEnqueue form uses. */
#include "api/api.h"
#include "api/command_buffer.h"
#include "api/commands.h"
#include "api/mutable_command.h"
#include "api/pointer_transfer.h"
#include "core/commands/marker_event.h"

/* The parameters that begin and end every clCommand call. */
#define LEADING_PARAMETERS                                                                                   \
    cl_command_buffer_khr buffer, cl_command_queue queue, const cl_command_properties_khr *properties
#define TRAILING_PARAMETERS                                                                                  \
    cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *sync_point,                   \
        cl_mutable_command_khr *handle

/* Made of those parameters. Only CHECK may be used before the buffer is known to be valid. */
#define CHECK() check_plain_command(buffer, queue, properties, wait_count, wait_list, handle)
#define RECORDING (&(const struct jet_recording){buffer->graph, wait_count, wait_list, sync_point})
#define HOW (&(const struct jet_enqueue){.recording = RECORDING})

static cl_int check_sync_points(cl_command_buffer_khr buffer, cl_uint count, const cl_sync_point_khr *points)
{
    if ((count == 0) != (points == NULL))
        return jet_refuse(buffer->context, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                          "the wait list of %u sync points is %s", count, points ? "not NULL" : "NULL");

    jet_long_lock(&buffer->graph->lock);
    uint32_t node_count = buffer->graph->node_count;
    jet_long_unlock(&buffer->graph->lock);
    for (cl_uint i = 0; i < count; i++)
        if (points[i] >= node_count)
            return jet_refuse(buffer->context, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                              "entry %u of the wait list is not a sync point of this command buffer", i);
    return CL_SUCCESS;
}

static cl_int check_command(cl_command_buffer_khr buffer, cl_command_queue queue, cl_uint wait_count,
                            const cl_sync_point_khr *wait_list)
{
    if (!jet_object_is(buffer, JET_COMMAND_BUFFER))
        return CL_INVALID_COMMAND_BUFFER_KHR;
    if (queue)
        return jet_refuse(buffer->context, CL_INVALID_COMMAND_QUEUE,
                          "the queue of a recorded command must be NULL");
    if (jet_command_buffer_state(buffer) != CL_COMMAND_BUFFER_STATE_RECORDING_KHR)
        return jet_refuse(buffer->context, CL_INVALID_OPERATION,
                          "the command buffer is finalized, and takes no more commands");
    return check_sync_points(buffer, wait_count, wait_list);
}

/* Any command but a launch. */
static cl_int check_plain_command(LEADING_PARAMETERS, cl_uint wait_count, const cl_sync_point_khr *wait_list,
                                  const cl_mutable_command_khr *handle)
{
    cl_int error = check_command(buffer, queue, wait_count, wait_list);
    if (error != CL_SUCCESS)
        return error;
    if (properties && properties[0] != 0)
        return jet_refuse(buffer->context, CL_INVALID_VALUE, "only a kernel command has properties");
    if (handle)
        return jet_refuse(buffer->context, CL_INVALID_VALUE, "only a kernel command has a mutable handle");
    return CL_SUCCESS;
}

cl_int jet_api_command_barrier_with_wait_list(LEADING_PARAMETERS, TRAILING_PARAMETERS)
{
    cl_int error = CHECK();
    return error == CL_SUCCESS ? jet_enqueue_marker(buffer->graph->queue, CL_COMMAND_BARRIER, HOW) : error;
}

cl_int jet_api_command_copy_buffer(LEADING_PARAMETERS, cl_mem source, cl_mem target, size_t source_offset,
                                   size_t target_offset, size_t size, TRAILING_PARAMETERS)
{
    cl_int error = CHECK();
    if (error != CL_SUCCESS)
        return error;
    return jet_issue_copy_buffer(buffer->graph->queue, source, target, source_offset, target_offset, size,
                                 HOW);
}

cl_int jet_api_command_copy_buffer_rect(LEADING_PARAMETERS, cl_mem source, cl_mem target,
                                        const size_t *source_origin, const size_t *target_origin,
                                        const size_t *region, size_t source_row_pitch,
                                        size_t source_slice_pitch, size_t target_row_pitch,
                                        size_t target_slice_pitch, TRAILING_PARAMETERS)
{
    cl_int error = CHECK();
    if (error != CL_SUCCESS)
        return error;
    return jet_issue_copy_buffer_rect(buffer->graph->queue, source, target, source_origin, target_origin,
                                      region, source_row_pitch, source_slice_pitch, target_row_pitch,
                                      target_slice_pitch, HOW);
}

cl_int jet_api_command_fill_buffer(LEADING_PARAMETERS, cl_mem memory, const void *pattern,
                                   size_t pattern_size, size_t offset, size_t size, TRAILING_PARAMETERS)
{
    cl_int error = CHECK();
    if (error != CL_SUCCESS)
        return error;
    return jet_issue_fill_buffer(buffer->graph->queue, memory, pattern, pattern_size, offset, size, HOW);
}

cl_int jet_api_command_copy_image(LEADING_PARAMETERS, cl_mem source, cl_mem target,
                                  const size_t *source_origin, const size_t *target_origin,
                                  const size_t *region, TRAILING_PARAMETERS)
{
    cl_int error = CHECK();
    if (error != CL_SUCCESS)
        return error;
    return jet_issue_copy_image(buffer->graph->queue, source, target, source_origin, target_origin, region,
                                HOW);
}

cl_int jet_api_command_copy_image_to_buffer(LEADING_PARAMETERS, cl_mem image, cl_mem memory,
                                            const size_t *origin, const size_t *region, size_t offset,
                                            TRAILING_PARAMETERS)
{
    cl_int error = CHECK();
    if (error != CL_SUCCESS)
        return error;
    return jet_issue_copy_image_to_buffer(buffer->graph->queue, image, memory, origin, region, offset, HOW);
}

cl_int jet_api_command_copy_buffer_to_image(LEADING_PARAMETERS, cl_mem memory, cl_mem image, size_t offset,
                                            const size_t *origin, const size_t *region, TRAILING_PARAMETERS)
{
    cl_int error = CHECK();
    if (error != CL_SUCCESS)
        return error;
    return jet_issue_copy_buffer_to_image(buffer->graph->queue, memory, image, offset, origin, region, HOW);
}

cl_int jet_api_command_fill_image(LEADING_PARAMETERS, cl_mem image, const void *color, const size_t *origin,
                                  const size_t *region, TRAILING_PARAMETERS)
{
    cl_int error = CHECK();
    if (error != CL_SUCCESS)
        return error;
    return jet_issue_fill_image(buffer->graph->queue, image, color, origin, region, HOW);
}

cl_int jet_api_command_svm_memcpy(LEADING_PARAMETERS, void *target, const void *source, size_t size,
                                  TRAILING_PARAMETERS)
{
    cl_int error = CHECK();
    if (error != CL_SUCCESS)
        return error;
    return jet_issue_pointer_copy(buffer->graph->queue, CL_COMMAND_SVM_MEMCPY, target, source, size, HOW);
}

cl_int jet_api_command_svm_mem_fill(LEADING_PARAMETERS, void *pointer, const void *pattern,
                                    size_t pattern_size, size_t size, TRAILING_PARAMETERS)
{
    cl_int error = CHECK();
    if (error != CL_SUCCESS)
        return error;
    return jet_issue_pointer_fill(buffer->graph->queue, CL_COMMAND_SVM_MEMFILL, pointer, pattern,
                                  pattern_size, size, HOW);
}

cl_int jet_api_command_nd_range_kernel(LEADING_PARAMETERS, cl_kernel kernel, cl_uint dimensions,
                                       const size_t *offset, const size_t *global_size,
                                       const size_t *local_size, TRAILING_PARAMETERS)
{
    struct jet_bit_properties read;
    cl_int error = check_command(buffer, queue, wait_count, wait_list);
    if (error == CL_SUCCESS)
        error = jet_read_bit_properties(buffer->context, properties, CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR,
                                        JET_UPDATABLE_FIELDS, CL_MUTABLE_DISPATCH_ASSERTS_KHR, &read);
    if (error == CL_SUCCESS)
        error = jet_check_launch(buffer->graph->queue, kernel, HOW);
    if (error != CL_SUCCESS)
        return error;
    if ((read.asserts | buffer->properties.asserts) && !local_size)
        return jet_refuse(buffer->context, CL_INVALID_VALUE,
                          "an assertion about the number of work-groups needs a local size");

    struct jet_range_request range = {dimensions, offset, global_size, local_size};
    return jet_record_launch(buffer, kernel, &range, &read, RECORDING, handle);
}
