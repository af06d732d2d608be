/* What a device says about SPIR-V, which depends on the translator that is installed. */
#pragma once

#include "api/info.h"

/* As X(name, major, minor, patch). A device has them if there is a translator. */
#define JET_SPIRV_EXTENSIONS(X)                                                                              \
    X(cl_intel_spirv_subgroups, 1, 0, 0)                                                                     \
    X(cl_khr_il_program, 1, 0, 0)                                                                            \
    X(cl_khr_spirv_extended_debug_info, 1, 0, 0)                                                             \
    X(cl_khr_spirv_linkonce_odr, 1, 0, 0)                                                                    \
    X(cl_khr_spirv_no_integer_wrap_decoration, 1, 0, 0)                                                      \
    X(cl_khr_spirv_queries, 1, 0, 0)

/* Of OpenCL 3.1 and cl_khr_spirv_queries, which are newer than the headers. */
enum {
    JET_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS = 0x12B9,
    JET_DEVICE_SPIRV_EXTENSIONS = 0x12BA,
    JET_DEVICE_SPIRV_CAPABILITIES = 0x12BB,
};

bool jet_takes_spirv(void);
/* For those three, CL_DEVICE_IL_VERSION and CL_DEVICE_ILS_WITH_VERSION. */
cl_int jet_reply_about_spirv(const struct jet_info_reply *reply, cl_device_info param);
