/* The functions of command buffers, in the form of JET_EXTENSION_FUNCTIONS. */
#pragma once

#include "jetcl/command_buffer.h"

#define JET_COMMAND_BUFFER_FUNCTIONS(X)                                                                      \
    X(clCreateCommandBufferKHR, create_command_buffer)                                                       \
    X(clRetainCommandBufferKHR, retain_command_buffer)                                                       \
    X(clReleaseCommandBufferKHR, release_command_buffer)                                                     \
    X(clFinalizeCommandBufferKHR, finalize_command_buffer)                                                   \
    X(clEnqueueCommandBufferKHR, enqueue_command_buffer)                                                     \
    X(clGetCommandBufferInfoKHR, get_command_buffer_info)                                                    \
    X(clGetMutableCommandInfoKHR, get_mutable_command_info)                                                  \
    X(clUpdateMutableCommandsKHR, update_mutable_commands)                                                   \
    X(clCommandBarrierWithWaitListKHR, command_barrier_with_wait_list)                                       \
    X(clCommandCopyBufferKHR, command_copy_buffer)                                                           \
    X(clCommandCopyBufferRectKHR, command_copy_buffer_rect)                                                  \
    X(clCommandCopyBufferToImageKHR, command_copy_buffer_to_image)                                           \
    X(clCommandCopyImageKHR, command_copy_image)                                                             \
    X(clCommandCopyImageToBufferKHR, command_copy_image_to_buffer)                                           \
    X(clCommandFillBufferKHR, command_fill_buffer)                                                           \
    X(clCommandFillImageKHR, command_fill_image)                                                             \
    X(clCommandNDRangeKernelKHR, command_nd_range_kernel)                                                    \
    X(clCommandSVMMemcpyKHR, command_svm_memcpy)                                                             \
    X(clCommandSVMMemFillKHR, command_svm_mem_fill)

/* Their types come from our header: the prototypes in the system's may be of another revision. */
#define JET_DECLARE_BY_POINTER_TYPE(name, function) __typeof__(*(name##_fn)0) jet_api_##function;
JET_COMMAND_BUFFER_FUNCTIONS(JET_DECLARE_BY_POINTER_TYPE)
