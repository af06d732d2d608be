/* The versions that the platform and its devices report. */
#pragma once

#include "api/info.h"
#include "compiler/client/translator.h"

/* Of all that OpenCL 3.1 requires, only SPIR-V 1.4 can be missing. */
static inline bool jet_has_opencl_3_1(void)
{
    return jet_translator()->support == JET_SPIRV_UP_TO_1_4;
}

static inline cl_version jet_opencl_version(void)
{
    return CL_MAKE_VERSION(3, jet_has_opencl_3_1() ? 1 : 0, 0);
}

static inline const char *jet_opencl_version_text(void)
{
    return jet_has_opencl_3_1() ? "OpenCL 3.1 JetCL " JET_VERSION : "OpenCL 3.0 JetCL " JET_VERSION;
}

#define JET_PROFILE "FULL_PROFILE"

/* For lists of X(name, major, minor, patch): their names with spaces between, and an array of
 * cl_name_version. */
#define JET_SPACE_AND_NAME(name, major, minor, patch) " " #name
#define JET_NAMES(list) (&(list(JET_SPACE_AND_NAME))[1])
#define JET_NAME_VERSION(name, major, minor, patch) {CL_MAKE_VERSION(major, minor, patch), #name},
