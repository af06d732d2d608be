/* cl_intel_global_variable_access, which Khronos's headers lack. */
#ifndef JETCL_GLOBAL_VARIABLES_H
#define JETCL_GLOBAL_VARIABLES_H

#include <CL/cl.h>
#include <CL/cl_ext.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL

#define CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL 0x418E
#define CL_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL 0x418F

/* Get these from clGetExtensionFunctionAddressForPlatform. */
typedef cl_int CL_API_CALL clEnqueueReadGlobalVariableINTEL_t(cl_command_queue queue, cl_program program,
                                                              const char *name, cl_bool blocking, size_t size,
                                                              size_t offset, void *target, cl_uint wait_count,
                                                              const cl_event *wait_list, cl_event *event);
typedef cl_int CL_API_CALL clEnqueueWriteGlobalVariableINTEL_t(cl_command_queue queue, cl_program program,
                                                               const char *name, cl_bool blocking,
                                                               size_t size, size_t offset, const void *source,
                                                               cl_uint wait_count, const cl_event *wait_list,
                                                               cl_event *event);

#endif

#ifdef __cplusplus
}
#endif

#endif
