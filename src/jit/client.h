/*
 * The library's side of the compiler. Each call is answered from the cache or by a jetcl-compile process.
 * All are thread-safe, append diagnostics to `log`, and return an OpenCL error code.
 */
#pragma once

#include "formats/module.h"
#include "formats/order.h"
#include "formats/source.h"

/* For SPIR-V that jet_spirv_check has passed. Fails with CL_INVALID_VALUE. */
cl_int jet_compiler_validate(const struct jet_bytes *spirv, struct jet_bytes *log);

/* Source to an executable. Fails with CL_INVALID_BUILD_OPTIONS or CL_BUILD_PROGRAM_FAILURE. */
cl_int jet_compiler_build(const struct jet_source *source, struct jet_module **module, struct jet_bytes *log);

/* Source to a compiled object. Fails with CL_INVALID_COMPILER_OPTIONS or CL_COMPILE_PROGRAM_FAILURE. */
cl_int jet_compiler_compile(const struct jet_source *source, struct jet_module **module,
                            struct jet_bytes *log);

/* Objects and libraries to an executable or library. Fails with CL_INVALID_LINKER_OPTIONS or
 * CL_LINK_PROGRAM_FAILURE. */
cl_int jet_compiler_link(const struct jet_module *const *inputs, size_t input_count, const char *options,
                         struct jet_module **module, struct jet_bytes *log);

/* For building from a binary, which needs no compiler. Fails with CL_INVALID_BUILD_OPTIONS. */
cl_int jet_compiler_check_build_options(const char *options, struct jet_bytes *log);

/* An order with the choices that environment variables make. */
struct jet_emit_order jet_order_from_environment(void);

enum jet_urgency {
    JET_AT_ONCE,
    JET_AS_SECOND,  /* at once, but leaving the process that is likeliest to be warm to another order */
    JET_AT_LEISURE, /* on what the CPUs have to spare */
    JET_IF_CACHED,
};

/* An executable to an object file for this CPU. Fails with CL_OUT_OF_RESOURCES. */
cl_int jet_compiler_emit(const struct jet_module *module, const struct jet_emit_order *order,
                         enum jet_urgency urgency, struct jet_bytes *object, bool *from_cache,
                         struct jet_bytes *log);

/* A key under which the cache can keep something else about the same code. False without memory. */
bool jet_compiler_key_beside(const struct jet_module *module, const struct jet_emit_order *order,
                             const char *name, struct jet_digest *key);

/* Lets idle compiler processes go. */
void jet_compiler_unload(void);
