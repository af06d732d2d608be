#include "api/pointer_transfer.h"

#include "api/enqueue.h"
#include "core/svm.h"

cl_int jet_check_pointer_command(cl_command_queue queue, const void *pointer, size_t size,
                                 const struct jet_enqueue *how)
{
    cl_int error = jet_check_enqueue(queue, how);
    return error == CL_SUCCESS ? jet_svm_check_range(queue->context, pointer, size) : error;
}

cl_int jet_issue_pointer_copy(cl_command_queue queue, cl_command_type type, void *target, const void *source,
                              size_t size, const struct jet_enqueue *how)
{
    cl_int error = jet_check_pointer_command(queue, target, size, how);
    if (error == CL_SUCCESS)
        error = jet_svm_check_range(queue->context, source, size);
    if (error != CL_SUCCESS)
        return error;
    return jet_enqueue_disjoint_copy(queue, type, (struct jet_place){.start = target},
                                     (struct jet_place){.start = (char *)source}, jet_linear_extent(size),
                                     how);
}

cl_int jet_issue_pointer_fill(cl_command_queue queue, cl_command_type type, void *target, const void *pattern,
                              size_t pattern_size, size_t size, const struct jet_enqueue *how)
{
    cl_int error = jet_check_pointer_command(queue, target, size, how);
    if (error == CL_SUCCESS)
        error = jet_check_pattern(queue->context, pattern, pattern_size, (uintptr_t)target, size);
    if (error != CL_SUCCESS)
        return error;
    return jet_enqueue_fill(queue, type, (struct jet_place){.start = target}, jet_linear_extent(size),
                            pattern, pattern_size, how);
}
