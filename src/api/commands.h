/* The commands that have both a clEnqueue and a clCommand form. Each function validates its command, and then
 * enqueues or records it, as `how` says. */
#pragma once

#include "core/queue.h"

cl_int jet_issue_copy_buffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t source_offset,
                             size_t target_offset, size_t size, const struct jet_enqueue *how);
cl_int jet_issue_copy_buffer_rect(cl_command_queue queue, cl_mem source, cl_mem target,
                                  const size_t *source_origin, const size_t *target_origin,
                                  const size_t *region, size_t source_row_pitch, size_t source_slice_pitch,
                                  size_t target_row_pitch, size_t target_slice_pitch,
                                  const struct jet_enqueue *how);
cl_int jet_issue_fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                             size_t offset, size_t size, const struct jet_enqueue *how);
cl_int jet_issue_copy_image(cl_command_queue queue, cl_mem source, cl_mem target, const size_t *source_origin,
                            const size_t *target_origin, const size_t *region, const struct jet_enqueue *how);
cl_int jet_issue_copy_image_to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                      const size_t *origin, const size_t *region, size_t offset,
                                      const struct jet_enqueue *how);
cl_int jet_issue_copy_buffer_to_image(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                      const size_t *origin, const size_t *region,
                                      const struct jet_enqueue *how);
cl_int jet_issue_fill_image(cl_command_queue queue, cl_mem image, const void *color, const size_t *origin,
                            const size_t *region, const struct jet_enqueue *how);

/* The handles of a launch. The kernel event checks the rest. */
cl_int jet_check_launch(cl_command_queue queue, cl_kernel kernel, const struct jet_enqueue *how);
