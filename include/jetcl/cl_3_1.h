/* What OpenCL 3.1 adds to <CL/cl.h>, for use with Khronos headers that are older. */
#pragma once

#include <CL/cl.h>

#ifndef CL_VERSION_3_1

#ifdef __cplusplus
extern "C" {
#endif

/* A loader that is older too does not export this: clGetExtensionFunctionAddressForPlatform finds it. */
extern CL_API_ENTRY cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSize(cl_command_queue command_queue,
                                                                         cl_kernel kernel, cl_uint work_dim,
                                                                         const size_t *global_work_offset,
                                                                         const size_t *global_work_size,
                                                                         size_t *suggested_local_work_size);

#ifdef __cplusplus
}
#endif

#endif
