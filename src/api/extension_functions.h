/* The functions of the extensions in abi/extensions.h. */
#pragma once

#include "api/command_buffer_functions.h"
#include "api/entry_points.h"

#include <jetcl/cl_3_1.h>
#include <jetcl/global_variables.h>
#include <jetcl/timer.h>
#include <jetcl/tools.h>

/* What clGetExtensionFunctionAddressForPlatform finds beside the entry points, as X(its OpenCL name, its name
 * after jet_api_). A header above must declare the OpenCL name, which gives the function its type. */
#define JET_EXTENSION_FUNCTIONS(X)                                                                           \
    X(clCreateCommandQueueWithPropertiesKHR, create_command_queue_with_properties)                           \
    X(clCreateProgramWithILKHR, create_program_with_il)                                                      \
    X(clCreateSemaphoreWithPropertiesKHR, create_semaphore)                                                  \
    X(clDeviceMemAllocINTEL, device_mem_alloc)                                                               \
    X(clEnqueueMemAdviseINTEL, enqueue_mem_advise)                                                           \
    X(clEnqueueMemFillINTEL, enqueue_mem_fill)                                                               \
    X(clEnqueueMemcpyINTEL, enqueue_memcpy)                                                                  \
    X(clEnqueueMigrateMemINTEL, enqueue_migrate_mem)                                                         \
    X(clEnqueueSignalSemaphoresKHR, enqueue_signal_semaphores)                                               \
    X(clEnqueueWaitSemaphoresKHR, enqueue_wait_semaphores)                                                   \
    X(clGetImageRequirementsInfoEXT, get_image_requirements_info)                                            \
    X(clGetMemAllocInfoINTEL, get_mem_alloc_info)                                                            \
    X(clGetKernelSuggestedLocalWorkSize, get_kernel_suggested_local_work_size)                               \
    X(clGetKernelSuggestedLocalWorkSizeKHR, get_kernel_suggested_local_work_size)                            \
    X(clGetSemaphoreHandleForTypeKHR, get_semaphore_handle)                                                  \
    X(clGetSemaphoreInfoKHR, get_semaphore_info)                                                             \
    X(clHostMemAllocINTEL, host_mem_alloc)                                                                   \
    X(clMemBlockingFreeINTEL, mem_blocking_free)                                                             \
    X(clMemFreeINTEL, mem_free)                                                                              \
    X(clReleaseSemaphoreKHR, release_semaphore)                                                              \
    X(clRetainSemaphoreKHR, retain_semaphore)                                                                \
    X(clSetKernelArgDevicePointerEXT, set_kernel_arg_device_pointer)                                         \
    X(clSetKernelArgMemPointerINTEL, set_kernel_arg_svm_pointer)                                             \
    X(clSharedMemAllocINTEL, shared_mem_alloc)                                                               \
    X(clIcdGetFunctionAddressForPlatformKHR, get_extension_function_address_for_platform)                    \
    X(clIcdSetPlatformDispatchDataKHR, set_platform_dispatch_data)                                           \
    X(clIcdGetPlatformIDsKHR, get_platform_ids)

// NOLINTNEXTLINE(readability-redundant-declaration): some share the function of an entry point
JET_EXTENSION_FUNCTIONS(JET_DECLARE_ENTRY_POINT)

/* Likewise for the extensions whose headers declare only a type, NAME_t. */
#define JET_OWN_FUNCTIONS(X)                                                                                 \
    X(clCreateQueueTimerJETCL, create_queue_timer)                                                           \
    X(clCreateTimerEventJETCL, create_timer_event)                                                           \
    X(clEnqueueReadGlobalVariableINTEL, enqueue_read_global_variable)                                        \
    X(clEnqueueWaitForTimerEventJETCL, enqueue_wait_for_timer_event)                                         \
    X(clEnqueueWriteGlobalVariableINTEL, enqueue_write_global_variable)                                      \
    X(clExportTimerEventJETCL, export_timer_event)                                                           \
    X(clGetCommandBufferDotJETCL, get_command_buffer_dot)                                                    \
    X(clGetNoticeTextJETCL, get_notice_text)                                                                 \
    X(clGetObjectIdJETCL, get_object_id)                                                                     \
    X(clGetQueueTimerDurationJETCL, get_queue_timer_duration)                                                \
    X(clGetQueueTimerInfoJETCL, get_queue_timer_info)                                                        \
    X(clGetTimerEventElapsedTimeJETCL, get_timer_event_elapsed_time)                                         \
    X(clImportTimerEventJETCL, import_timer_event)                                                           \
    X(clQueryTimerEventJETCL, query_timer_event)                                                             \
    X(clRecordTimerEventJETCL, record_timer_event)                                                           \
    X(clReleaseQueueTimerJETCL, release_queue_timer)                                                         \
    X(clReleaseTimerEventJETCL, release_timer_event)                                                         \
    X(clRetainQueueTimerJETCL, retain_queue_timer)                                                           \
    X(clRetainTimerEventJETCL, retain_timer_event)                                                           \
    X(clStartQueueTimerJETCL, start_queue_timer)                                                             \
    X(clStopQueueTimerJETCL, stop_queue_timer)                                                               \
    X(clSubscribeJETCL, subscribe)                                                                           \
    X(clSynchronizeTimerEventJETCL, synchronize_timer_event)                                                 \
    X(clUnsubscribeJETCL, unsubscribe)

#define JET_DECLARE_OWN_FUNCTION(name, function) name##_t jet_api_##function;
JET_OWN_FUNCTIONS(JET_DECLARE_OWN_FUNCTION)
