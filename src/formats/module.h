/* A program binary in memory: portable IR, and what the runtime must know of it without a compiler. */
#pragma once

#include "support/bytes.h"

#include <CL/cl.h>
#include <stdatomic.h>
#include <stdint.h>

enum jet_arg_kind {
    JET_ARG_VALUE,   /* a scalar, vector or struct, stored whole */
    JET_ARG_POINTER, /* a global or constant pointer, stored as its address */
    JET_ARG_LOCAL,   /* a local pointer, stored as a struct jet_local_argument */
    JET_ARG_IMAGE,   /* stored as the address of a struct jet_image_view */
    JET_ARG_SAMPLER, /* stored as the 64-bit value of its CLK_* bits */
    JET_ARG_PIPE,    /* stored as the address of a struct jet_pipe */
    JET_ARG_QUEUE,   /* a queue on the device, stored as its id */
};

struct jet_local_argument {
    uint32_t offset; /* into the worker's scratch */
    uint32_t size;
};

struct jet_arg_info {
    enum jet_arg_kind kind;
    /* Where the argument lies in the kernel's argument block. Offsets are multiples of 8. */
    uint32_t offset;
    uint32_t size;
    const char *name;
    const char *type_name;
    cl_kernel_arg_address_qualifier address_qualifier;
    cl_kernel_arg_access_qualifier access_qualifier;
    cl_kernel_arg_type_qualifier type_qualifier;
    cl_mem_object_type image_type;
};

struct jet_kernel_info {
    const char *name;
    const char *display_name; /* for people: the name, or a short form of one that C++ has mangled */
    const char *attributes;
    uint32_t arg_count;
    const struct jet_arg_info *args;
    uint32_t arg_block_size;
    uint32_t required_group_size[3];  /* zeros when there is none */
    uint32_t required_sub_group_size; /* zero when there is none; a binary has it in `attributes` */
    bool hides_arg_info;              /* from the application, which compiled without -cl-kernel-arg-info */
    /* These cover the kernel and all that it calls. */
    uint64_t local_size;   /* bytes of __local variables */
    uint64_t private_size; /* bytes of private arrays and structs per work-item, before optimisation */
    bool uses_printf;
    bool needs_uniform_groups;
    bool may_flush_denormals;
    bool uses_device_queues; /* or their events */
    bool is_block; /* only other kernels launch it. Its arguments are its captures, and then local ones */
};

/* A kernel of this name is the last. It is run once, after a build, and the application does not see it. */
#define JET_CONSTRUCTOR "jet.constructor"

struct jet_digest {
    uint64_t words[2];
};

struct jet_module {
    cl_program_binary_type type;
    struct jet_bytes binary; /* what CL_PROGRAM_BINARIES returns; the strings and the IR point into it */
    struct jet_digest digest;
    const void *ir;
    size_t ir_size;
    uint32_t kernel_count;
    uint32_t block_count;
    const struct jet_kernel_info *kernels;
    atomic_uint shares; /* holders beyond the first */
    bool is_fresh;      /* just compiled, so the cache has none of its code */
    bool has_constructor;
    uint64_t global_variable_size; /* bytes of program-scope and static variables in global memory */
};

/* The kernels that the application sees come first, and then the blocks. */
static inline uint32_t jet_visible_kernel_count(const struct jet_module *module)
{
    return module->kernel_count - module->block_count - module->has_constructor;
}

/* Checks and copies a program binary. Gives CL_INVALID_BINARY, with a reason, if it is damaged or foreign. */
cl_int jet_module_open(const void *binary, size_t size, struct jet_module **module, struct jet_bytes *reason);
/* For one more holder, who also has to destroy it. */
struct jet_module *jet_module_share(const struct jet_module *module);
void jet_module_destroy(struct jet_module *module);

/* Appends the program binary for `module`, whose own `binary`, `digest`, `block_count` and
 * `has_constructor` are not read. A display name may be NULL. */
void jet_module_write(const struct jet_module *module, struct jet_bytes *binary);
