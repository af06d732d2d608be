/* The entry points of features that JetCL does not have. Each gives the error that the specification names.
 */
#include "api/api.h"
#include "api/enqueue.h"
#include "core/kernel.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static cl_int absent(cl_context context, const char *feature)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;
    return jet_refuse(context, CL_INVALID_OPERATION, "JetCL does not support %s", feature);
}

static cl_int absent_for_program(cl_program program, const char *feature)
{
    return jet_object_is(program, JET_PROGRAM) ? absent(program->context, feature) : CL_INVALID_PROGRAM;
}

/* Optional features of OpenCL 3.0. */

cl_int jet_api_set_program_release_callback(cl_program program, void(CL_CALLBACK *notify)(cl_program, void *),
                                            void *user_data)
{
    return absent_for_program(program, "destructors at program scope");
}

cl_int jet_api_create_sub_devices_ext(cl_device_id device, const cl_device_partition_property_ext *properties,
                                      cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    return jet_object_is(device, JET_DEVICE) ? CL_INVALID_VALUE : CL_INVALID_DEVICE;
}

/* Sharing with OpenGL. No context is ever made from one of OpenGL, and no object from one of its objects. */

cl_int jet_api_get_gl_context_info_khr(const cl_context_properties *properties, cl_gl_context_info param,
                                       size_t size, void *value, size_t *size_ret)
{
    return CL_INVALID_OPERATION;
}

cl_mem jet_api_create_from_gl_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                                     cl_int *errcode_ret)
{
    return jet_failure(CL_INVALID_CONTEXT, errcode_ret);
}

cl_mem jet_api_create_from_gl_texture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                                      cl_GLint level, cl_GLuint name, cl_int *errcode_ret)
{
    return jet_failure(CL_INVALID_CONTEXT, errcode_ret);
}

cl_event jet_api_create_event_from_gl_sync_khr(cl_context context, cl_GLsync sync, cl_int *errcode_ret)
{
    return jet_failure(CL_INVALID_CONTEXT, errcode_ret);
}

cl_int jet_api_get_gl_object_info(cl_mem memory, cl_gl_object_type *type, cl_GLuint *name)
{
    return jet_object_is(memory, JET_MEMORY) ? CL_INVALID_GL_OBJECT : CL_INVALID_MEM_OBJECT;
}

cl_int jet_api_get_gl_texture_info(cl_mem memory, cl_gl_texture_info param, size_t size, void *value,
                                   size_t *size_ret)
{
    return jet_api_get_gl_object_info(memory, NULL, NULL);
}

cl_int jet_api_enqueue_share_gl_objects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                        JET_WAIT_PARAMETERS)
{
    return jet_object_is(queue, JET_QUEUE) ? CL_INVALID_CONTEXT : CL_INVALID_COMMAND_QUEUE;
}

/* Sharing with EGL. */

cl_mem jet_api_create_from_egl_image_khr(cl_context context, CLeglDisplayKHR display, CLeglImageKHR image,
                                         cl_mem_flags flags, const cl_egl_image_properties_khr *properties,
                                         cl_int *errcode_ret)
{
    return jet_failure(absent(context, "sharing with EGL"), errcode_ret);
}

cl_event jet_api_create_event_from_egl_sync_khr(cl_context context, CLeglSyncKHR sync,
                                                CLeglDisplayKHR display, cl_int *errcode_ret)
{
    return jet_failure(absent(context, "sharing with EGL"), errcode_ret);
}

cl_int jet_api_enqueue_share_egl_objects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                         JET_WAIT_PARAMETERS)
{
    return jet_object_is(queue, JET_QUEUE) ? absent(queue->context, "sharing with EGL")
                                           : CL_INVALID_COMMAND_QUEUE;
}

// NOLINTEND(misc-unused-parameters)
