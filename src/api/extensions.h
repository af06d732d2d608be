/* The extensions of the host API, and their functions. Those of OpenCL C are in compiler/features.h. */
#pragma once

#include "api/entry_points.h"

/* As X(name, major, minor, patch). The platform and every device report them. */
#define JET_API_EXTENSIONS(X)                                                                                \
    X(cl_khr_create_command_queue, 1, 0, 0)                                                                  \
    X(cl_khr_icd, 1, 0, 0)                                                                                   \
    X(cl_khr_image2d_from_buffer, 1, 0, 0)

/* What clGetExtensionFunctionAddressForPlatform finds beside the entry points, as X(its OpenCL name, its name
 * after jet_api_). A header above must declare the OpenCL name, which gives the function its type. */
#define JET_EXTENSION_FUNCTIONS(X)                                                                           \
    X(clCreateCommandQueueWithPropertiesKHR, create_command_queue_with_properties)                           \
    X(clIcdGetPlatformIDsKHR, get_platform_ids)

// NOLINTNEXTLINE(readability-redundant-declaration): some share the function of an entry point
JET_EXTENSION_FUNCTIONS(JET_DECLARE_ENTRY_POINT)
