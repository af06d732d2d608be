/* The versions that the platform and its devices report. */
#pragma once

#include "api/info.h"

#define JET_OPENCL_VERSION_TEXT "OpenCL 3.0 JetCL " JET_VERSION
#define JET_OPENCL_VERSION CL_MAKE_VERSION(3, 0, 0)
#define JET_PROFILE "FULL_PROFILE"

/* For lists of X(name, major, minor, patch): their names with spaces between, and an array of
 * cl_name_version. */
#define JET_SPACE_AND_NAME(name, major, minor, patch) " " #name
#define JET_NAMES(list) (&(list(JET_SPACE_AND_NAME))[1])
#define JET_NAME_VERSION(name, major, minor, patch) {CL_MAKE_VERSION(major, minor, patch), #name},
