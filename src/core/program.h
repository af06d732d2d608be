/* A program: its source or binaries, and the state of its build for each device. */
#pragma once

#include "core/device.h"
#include "support/lock.h"

enum jet_program_origin {
    JET_FROM_SOURCE,
    JET_FROM_IL,
    JET_FROM_BINARY,
    JET_FROM_LINK,
};

struct jet_build {
    cl_device_id device;
    cl_build_status status; /* of the last build that ended */
    int running_in;         /* the fork generation in which another was begun, or 0 */
    struct jet_bytes options;
    struct jet_bytes log;
    struct jet_module *module;
    struct jet_device_program *executable; /* set when the build left an executable */
};

struct _cl_program {
    struct jet_object base;
    cl_context context;
    enum jet_program_origin origin;
    struct jet_bytes il; /* as it was given */

    /* Guards what follows. It is not held while the compiler works. */
    struct jet_lock lock;
    struct jet_bytes source; /* OpenCL C, which never changes; or SPIR-V with its constants as they are set */
    size_t kernel_count;     /* kernel objects; while there is one, the builds do not change */
    cl_uint build_count;
    struct jet_build builds[];
};

/* The devices that a build is for: all of the program's when `count` is 0. */
struct jet_device_list {
    cl_uint count;
    const cl_device_id *devices;
};

/* The caller fills in the source, or each build's module. Returns NULL without memory. */
cl_program jet_program_create(cl_context context, enum jet_program_origin origin,
                              struct jet_device_list devices);
void jet_program_release(cl_program program);

static inline bool jet_program_is_compilable(cl_program program)
{
    return program->origin == JET_FROM_SOURCE || program->origin == JET_FROM_IL;
}

/* Under the lock. A build that another thread had begun before a fork never happened, for the child. */
static inline bool jet_build_is_running(const struct jet_build *build)
{
    return build->running_in == jet_fork_generation();
}

/* Under the lock: for any device. */
bool jet_program_is_building(cl_program program);

/* The build that serves a device: its own or, for a sub-device, its nearest ancestor's. May be NULL. */
struct jet_build *jet_program_find_build(cl_program program, cl_device_id device);
/* Under the lock: the module of some executable build, or NULL. */
const struct jet_module *jet_program_executable(cl_program program);

/* These give CL_INVALID_OPERATION while one of the devices has another build, or a kernel exists. `options`
 * may be NULL. */
cl_int jet_program_build(cl_program program, struct jet_device_list devices, const char *options);
cl_int jet_program_compile(cl_program program, struct jet_device_list devices, const char *options,
                           const struct jet_embedded_header *headers, size_t header_count);
/* Links into a new JET_FROM_LINK program, for each of its devices that the inputs have binaries for. */
cl_int jet_program_link(cl_program program, const cl_program *inputs, size_t input_count,
                        const char *options);
