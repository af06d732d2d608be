/* The interface between the core and a device. A device embeds these structs in its own. */
#pragma once

#include "abi/host_variable.h"
#include "core/device_info.h"
#include "core/object.h"
#include "formats/module.h"
#include "formats/source.h"

struct jet_kernel_event;

/* One kernel of an executable, as a device holds it. */
struct jet_device_kernel {
    const struct jet_kernel_info *info;
    size_t max_group_size;
    size_t preferred_group_multiple;
    size_t sub_group_size; /* in every launch */
};

/* An executable, as a device holds it. */
struct jet_device_program {
    const struct jet_module *module;
};

/* How to split a device: by an affinity domain, or else into parts with these numbers of compute units. */
struct jet_partition {
    cl_device_affinity_domain domain;
    cl_uint part_count;
    const cl_uint *part_sizes;
};

struct jet_device_ops {
    /* Takes a command whose wait list is done. The device calls jet_event_start, runs the command's units,
     * and calls jet_event_finish. False if it has no memory or thread for that. */
    bool (*submit)(cl_device_id device, cl_event event);
    /* Runs all of a command on the calling thread: a brief one, or one that `submit` could not take. */
    cl_int (*run_here)(cl_device_id device, cl_event event);
    /* Lends the calling thread to commands that `awaited` follows in its queue. May return at any time. */
    void (*help)(cl_device_id device, cl_event awaited);

    /* It never changes. The first call may look for programs on the disk. */
    const struct jet_device_support *(*support)(void);
    /* For a device that takes SPIR-V. Fails with CL_INVALID_VALUE. */
    cl_int (*validate_spirv)(const struct jet_bytes *spirv, struct jet_bytes *reason);
    /* Sets a constant of a valid module. Fails with CL_INVALID_SPEC_ID or CL_INVALID_VALUE. */
    cl_int (*specialize_spirv)(struct jet_bytes *spirv, uint32_t id, const void *value, size_t size);

    /* These append to the log, and fail as clBuildProgram, clCompileProgram and clLinkProgram do. */
    cl_int (*build)(const struct jet_source *source, struct jet_module **module, struct jet_bytes *log);
    cl_int (*compile)(const struct jet_source *source, struct jet_module **module, struct jet_bytes *log);
    cl_int (*link)(const struct jet_module *const *inputs, size_t input_count, const char *options,
                   struct jet_module **module, struct jet_bytes *log);
    cl_int (*check_build_options)(const char *options, struct jet_bytes *log);
    void (*unload_compiler)(void);

    /* Returns NULL without memory. The module outlives the result. */
    struct jet_device_program *(*load_program)(cl_device_id device, const struct jet_module *module);
    void (*unload_program)(struct jet_device_program *program);
    struct jet_device_kernel *(*find_kernel)(struct jet_device_program *program, size_t index);
    /* The last has no name. They last as long as the program. On failure, gives NULL and appends to the log.
     */
    const struct jet_host_variable *(*list_variables)(struct jet_device_program *program,
                                                      struct jet_bytes *log);
    /* A group size that divides `global_size` in every dimension. */
    void (*choose_group_size)(cl_device_id device, const struct jet_device_kernel *kernel,
                              const size_t global_size[3], size_t group_size[3]);
    size_t launch_size;        /* of the device's struct that starts with a struct jet_kernel_event */
    size_t local_argument_gap; /* unused bytes that it needs after each local argument */
    /* Finds or compiles the code for a valid launch. Sets its units and width, and whether it is brief. */
    cl_int (*prepare_launch)(cl_device_id device, struct jet_kernel_event *launch);
    /* The same for a thread that must not wait for the compiler; a failure becomes the launch's doom. False
     * if there is no code yet: the device then arms the launch once there is. */
    bool (*prepare_child)(cl_device_id device, struct jet_kernel_event *launch);

    /* The kernel's hardware events, and those of each argument, which last as long as the build. They are
     * those of its newest code, which is made now if there is none. */
    cl_int (*find_events)(cl_context context, struct jet_device_kernel *kernel, cl_bitfield *events,
                          const cl_bitfield **by_argument);

    /* The domains, other than "next partitionable", that split the device in two or more. May be slow. */
    cl_device_affinity_domain (*affinity_domains)(cl_device_id device);
    /* `parts` has room for one sub-device per compute unit. The caller releases them, also on failure. */
    cl_int (*partition)(cl_device_id device, const struct jet_partition *plan, cl_device_id *parts,
                        cl_uint *part_count);
    /* Frees a sub-device. */
    void (*destroy)(cl_device_id device);
};

struct _cl_device_id {
    struct jet_object base;
    const struct jet_device_ops *ops;
    uint64_t id;         /* for tools */
    cl_device_id parent; /* retained; NULL for the root device, which ignores retain and release */
    cl_device_partition_property *partition_type; /* owned; how a sub-device was made */
    size_t partition_type_size;                   /* in bytes */
    struct jet_device_info info;
};

void jet_device_retain(cl_device_id device);
void jet_device_release(cl_device_id device);
