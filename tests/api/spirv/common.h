/* What the tests of SPIR-V share. They make their modules as they run. */
#pragma once

#include "harness.h"
#include "support/bytes.h"

#define CAPABILITIES "OpCapability Addresses\n OpCapability Kernel\n OpCapability Linkage\n"
#define MEMORY_MODEL "OpMemoryModel Physical64 OpenCL\n"

/* A module whose kernel, k, stores the uint %result in its one argument. */
#define STORING_MODULE(capabilities, annotations, globals, body)                                             \
    CAPABILITIES capabilities "\n" MEMORY_MODEL "OpEntryPoint Kernel %k \"k\"\n" annotations "\n"            \
                              "%void = OpTypeVoid\n %uint = OpTypeInt 32 0\n"                                \
                              "%global = OpTypePointer CrossWorkgroup %uint\n"                               \
                              "%signature = OpTypeFunction %void %global\n" globals "\n"                     \
                              "%k = OpFunction %void None %signature\n %out = OpFunctionParameter %global\n" \
                              "%entry = OpLabel\n" body                                                      \
                              "\n OpStore %out %result\n OpReturn\n OpFunctionEnd\n"
#define STORING_SEVEN STORING_MODULE("", "", "%result = OpConstant %uint 7", "")

/* `version` reads like "1.2". */
struct jet_bytes assemble(const char *text, const char *version);
/* From OpenCL C 2.0, by Clang 15 and Khronos's compiler, with one more flag for Clang. */
struct jet_bytes compile_to_spirv(const char *source, const char *flag);

cl_program make_il_program(struct jet_bytes module);
cl_program build(cl_program program, const char *options);
/* Runs one work-item of k, and returns what it stores. */
cl_uint stored_by(cl_program program);
