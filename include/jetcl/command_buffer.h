/*
 * cl_khr_command_buffer 0.9.8 and cl_khr_command_buffer_mutable_dispatch 0.9.5, under their Khronos names.
 *
 * Both are provisional: <CL/cl_ext.h> may lack them, or declare a revision whose functions take other
 * parameters. This header can be included before or after any such header, and its declarations prevail.
 * Get the functions from clGetExtensionFunctionAddressForPlatform, and cast them to the _fn types.
 */
#pragma once

#include <CL/cl_ext.h>

#undef CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION
#undef CL_KHR_COMMAND_BUFFER_MUTABLE_DISPATCH_EXTENSION_VERSION
#undef CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR

/* A type cannot be declared anew, so the names of those that differ between revisions lead to others. */
#define cl_mutable_dispatch_arg_khr jetcl_mutable_dispatch_arg_khr
#define cl_mutable_dispatch_exec_info_khr jetcl_mutable_dispatch_exec_info_khr
#define cl_mutable_dispatch_config_khr jetcl_mutable_dispatch_config_khr
#define clUpdateMutableCommandsKHR_fn jetclUpdateMutableCommandsKHR_fn
#define clCommandBarrierWithWaitListKHR_fn jetclCommandBarrierWithWaitListKHR_fn
#define clCommandCopyBufferKHR_fn jetclCommandCopyBufferKHR_fn
#define clCommandCopyBufferRectKHR_fn jetclCommandCopyBufferRectKHR_fn
#define clCommandCopyBufferToImageKHR_fn jetclCommandCopyBufferToImageKHR_fn
#define clCommandCopyImageKHR_fn jetclCommandCopyImageKHR_fn
#define clCommandCopyImageToBufferKHR_fn jetclCommandCopyImageToBufferKHR_fn
#define clCommandFillBufferKHR_fn jetclCommandFillBufferKHR_fn
#define clCommandFillImageKHR_fn jetclCommandFillImageKHR_fn
#define clCommandNDRangeKernelKHR_fn jetclCommandNDRangeKernelKHR_fn
#define clCommandSVMMemcpyKHR_fn jetclCommandSVMMemcpyKHR_fn
#define clCommandSVMMemFillKHR_fn jetclCommandSVMMemFillKHR_fn

#define cl_khr_command_buffer 1
#define CL_KHR_COMMAND_BUFFER_EXTENSION_NAME "cl_khr_command_buffer"
#define CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION CL_MAKE_VERSION(0, 9, 8)
#define cl_khr_command_buffer_mutable_dispatch 1
#define CL_KHR_COMMAND_BUFFER_MUTABLE_DISPATCH_EXTENSION_NAME "cl_khr_command_buffer_mutable_dispatch"
#define CL_KHR_COMMAND_BUFFER_MUTABLE_DISPATCH_EXTENSION_VERSION CL_MAKE_VERSION(0, 9, 5)

typedef struct _cl_command_buffer_khr *cl_command_buffer_khr;
typedef struct _cl_mutable_command_khr *cl_mutable_command_khr;
typedef cl_uint cl_sync_point_khr;

/* Error codes */
#define CL_INVALID_COMMAND_BUFFER_KHR -1138
#define CL_INVALID_SYNC_POINT_WAIT_LIST_KHR -1139
#define CL_INCOMPATIBLE_COMMAND_QUEUE_KHR -1140
#define CL_INVALID_MUTABLE_COMMAND_KHR -1141

/* cl_command_type */
#define CL_COMMAND_COMMAND_BUFFER_KHR 0x12A8

/* cl_device_info */
#define CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR 0x12A9
#define CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR 0x129A
#define CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR 0x12AA
#define CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR 0x12B0

typedef cl_bitfield cl_device_command_buffer_capabilities_khr;
#define CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR (1 << 0)
#define CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR (1 << 1)
#define CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR (1 << 2)

typedef cl_properties cl_command_buffer_properties_khr;
#define CL_COMMAND_BUFFER_FLAGS_KHR 0x1293
#define CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B7

typedef cl_bitfield cl_command_buffer_flags_khr;
#define CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR (1 << 0)
#define CL_COMMAND_BUFFER_MUTABLE_KHR (1 << 1)

typedef cl_uint cl_command_buffer_info_khr;
#define CL_COMMAND_BUFFER_QUEUES_KHR 0x1294
#define CL_COMMAND_BUFFER_NUM_QUEUES_KHR 0x1295
#define CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR 0x1296
#define CL_COMMAND_BUFFER_STATE_KHR 0x1297
#define CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR 0x1298
#define CL_COMMAND_BUFFER_CONTEXT_KHR 0x1299

typedef cl_uint cl_command_buffer_state_khr;
#define CL_COMMAND_BUFFER_STATE_RECORDING_KHR 0
#define CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR 1
#define CL_COMMAND_BUFFER_STATE_FINALIZED_KHR 2

typedef cl_properties cl_command_properties_khr;
#define CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR 0x12B1
#define CL_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B8

typedef cl_bitfield cl_mutable_dispatch_fields_khr;
#define CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR (1 << 0)
#define CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR (1 << 1)
#define CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR (1 << 2)
#define CL_MUTABLE_DISPATCH_ARGUMENTS_KHR (1 << 3)
#define CL_MUTABLE_DISPATCH_EXEC_INFO_KHR (1 << 4)

typedef cl_bitfield cl_mutable_dispatch_asserts_khr;
#define CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR (1 << 0)

typedef cl_uint cl_mutable_command_info_khr;
#define CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR 0x12A0
#define CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR 0x12A1
#define CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR 0x12AD
#define CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR 0x12A2
#define CL_MUTABLE_DISPATCH_KERNEL_KHR 0x12A3
#define CL_MUTABLE_DISPATCH_DIMENSIONS_KHR 0x12A4
#define CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR 0x12A5
#define CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR 0x12A6
#define CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR 0x12A7

typedef cl_uint cl_command_buffer_update_type_khr;
#define CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR 0

typedef struct {
    cl_uint arg_index;
    size_t arg_size;
    const void *arg_value;
} cl_mutable_dispatch_arg_khr;

typedef struct {
    cl_uint param_name;
    size_t param_value_size;
    const void *param_value;
} cl_mutable_dispatch_exec_info_khr;

typedef struct {
    cl_mutable_command_khr command;
    cl_uint num_args;
    cl_uint num_svm_args;
    cl_uint num_exec_infos;
    cl_uint work_dim;
    const cl_mutable_dispatch_arg_khr *arg_list;
    const cl_mutable_dispatch_arg_khr *arg_svm_list;
    const cl_mutable_dispatch_exec_info_khr *exec_info_list;
    const size_t *global_work_offset;
    const size_t *global_work_size;
    const size_t *local_work_size;
} cl_mutable_dispatch_config_khr;

typedef cl_command_buffer_khr(CL_API_CALL *clCreateCommandBufferKHR_fn)(
    cl_uint num_queues, const cl_command_queue *queues, const cl_command_buffer_properties_khr *properties,
    cl_int *errcode_ret);
typedef cl_int(CL_API_CALL *clRetainCommandBufferKHR_fn)(cl_command_buffer_khr command_buffer);
typedef cl_int(CL_API_CALL *clReleaseCommandBufferKHR_fn)(cl_command_buffer_khr command_buffer);
typedef cl_int(CL_API_CALL *clFinalizeCommandBufferKHR_fn)(cl_command_buffer_khr command_buffer);
typedef cl_int(CL_API_CALL *clEnqueueCommandBufferKHR_fn)(cl_uint num_queues, cl_command_queue *queues,
                                                          cl_command_buffer_khr command_buffer,
                                                          cl_uint num_events_in_wait_list,
                                                          const cl_event *event_wait_list, cl_event *event);
typedef cl_int(CL_API_CALL *clGetCommandBufferInfoKHR_fn)(cl_command_buffer_khr command_buffer,
                                                          cl_command_buffer_info_khr param_name,
                                                          size_t param_value_size, void *param_value,
                                                          size_t *param_value_size_ret);
typedef cl_int(CL_API_CALL *clGetMutableCommandInfoKHR_fn)(cl_mutable_command_khr command,
                                                           cl_mutable_command_info_khr param_name,
                                                           size_t param_value_size, void *param_value,
                                                           size_t *param_value_size_ret);
typedef cl_int(CL_API_CALL *clUpdateMutableCommandsKHR_fn)(
    cl_command_buffer_khr command_buffer, cl_uint num_configs,
    const cl_command_buffer_update_type_khr *config_types, const void **configs);
typedef cl_int(CL_API_CALL *clCommandBarrierWithWaitListKHR_fn)(cl_command_buffer_khr command_buffer,
                                                                cl_command_queue command_queue,
                                                                const cl_command_properties_khr *properties,
                                                                cl_uint num_sync_points_in_wait_list,
                                                                const cl_sync_point_khr *sync_point_wait_list,
                                                                cl_sync_point_khr *sync_point,
                                                                cl_mutable_command_khr *mutable_handle);
typedef cl_int(CL_API_CALL *clCommandCopyBufferKHR_fn)(
    cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
    const cl_command_properties_khr *properties, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset,
    size_t dst_offset, size_t size, cl_uint num_sync_points_in_wait_list,
    const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
    cl_mutable_command_khr *mutable_handle);
typedef cl_int(CL_API_CALL *clCommandCopyBufferRectKHR_fn)(
    cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
    const cl_command_properties_khr *properties, cl_mem src_buffer, cl_mem dst_buffer,
    const size_t *src_origin, const size_t *dst_origin, const size_t *region, size_t src_row_pitch,
    size_t src_slice_pitch, size_t dst_row_pitch, size_t dst_slice_pitch,
    cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr *sync_point_wait_list,
    cl_sync_point_khr *sync_point, cl_mutable_command_khr *mutable_handle);
typedef cl_int(CL_API_CALL *clCommandCopyBufferToImageKHR_fn)(
    cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
    const cl_command_properties_khr *properties, cl_mem src_buffer, cl_mem dst_image, size_t src_offset,
    const size_t *dst_origin, const size_t *region, cl_uint num_sync_points_in_wait_list,
    const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
    cl_mutable_command_khr *mutable_handle);
typedef cl_int(CL_API_CALL *clCommandCopyImageKHR_fn)(
    cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
    const cl_command_properties_khr *properties, cl_mem src_image, cl_mem dst_image, const size_t *src_origin,
    const size_t *dst_origin, const size_t *region, cl_uint num_sync_points_in_wait_list,
    const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
    cl_mutable_command_khr *mutable_handle);
typedef cl_int(CL_API_CALL *clCommandCopyImageToBufferKHR_fn)(
    cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
    const cl_command_properties_khr *properties, cl_mem src_image, cl_mem dst_buffer,
    const size_t *src_origin, const size_t *region, size_t dst_offset, cl_uint num_sync_points_in_wait_list,
    const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
    cl_mutable_command_khr *mutable_handle);
typedef cl_int(CL_API_CALL *clCommandFillBufferKHR_fn)(
    cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
    const cl_command_properties_khr *properties, cl_mem buffer, const void *pattern, size_t pattern_size,
    size_t offset, size_t size, cl_uint num_sync_points_in_wait_list,
    const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
    cl_mutable_command_khr *mutable_handle);
typedef cl_int(CL_API_CALL *clCommandFillImageKHR_fn)(
    cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
    const cl_command_properties_khr *properties, cl_mem image, const void *fill_color, const size_t *origin,
    const size_t *region, cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr *sync_point_wait_list,
    cl_sync_point_khr *sync_point, cl_mutable_command_khr *mutable_handle);
typedef cl_int(CL_API_CALL *clCommandNDRangeKernelKHR_fn)(
    cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
    const cl_command_properties_khr *properties, cl_kernel kernel, cl_uint work_dim,
    const size_t *global_work_offset, const size_t *global_work_size, const size_t *local_work_size,
    cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr *sync_point_wait_list,
    cl_sync_point_khr *sync_point, cl_mutable_command_khr *mutable_handle);
typedef cl_int(CL_API_CALL *clCommandSVMMemcpyKHR_fn)(
    cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
    const cl_command_properties_khr *properties, void *dst_ptr, const void *src_ptr, size_t size,
    cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr *sync_point_wait_list,
    cl_sync_point_khr *sync_point, cl_mutable_command_khr *mutable_handle);
typedef cl_int(CL_API_CALL *clCommandSVMMemFillKHR_fn)(
    cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
    const cl_command_properties_khr *properties, void *svm_ptr, const void *pattern, size_t pattern_size,
    size_t size, cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr *sync_point_wait_list,
    cl_sync_point_khr *sync_point, cl_mutable_command_khr *mutable_handle);
