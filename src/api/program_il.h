/* What a device says about SPIR-V, which depends on the translator that is installed. */
#pragma once

#include "api/info.h"

/* As X(name, major, minor, patch). A device has them if there is a translator. */
#define JET_SPIRV_EXTENSIONS(X)                                                                              \
    X(cl_intel_spirv_subgroups, 1, 0, 0)                                                                     \
    X(cl_khr_il_program, 1, 0, 0)                                                                            \
    X(cl_khr_spirv_linkonce_odr, 1, 0, 0)                                                                    \
    X(cl_khr_spirv_no_integer_wrap_decoration, 1, 0, 0)                                                      \
    X(cl_khr_spirv_queries, 1, 0, 0)

bool jet_takes_spirv(void);
/* For CL_DEVICE_SPIRV_*, CL_DEVICE_IL_VERSION and CL_DEVICE_ILS_WITH_VERSION. */
cl_int jet_reply_about_spirv(const struct jet_info_reply *reply, cl_device_info param);
