/* A kernel object: one kernel of a program, and the arguments set so far. */
#pragma once

#include "core/program.h"

struct jet_arg_state {
    bool is_set;
    cl_mem memory; /* not retained, as the specification asks */
    size_t local_size;
};

struct _cl_kernel {
    struct jet_object base;
    cl_program program;
    cl_context context;
    const struct jet_kernel_info *info;
    char *arg_block; /* laid out as the compiled kernel reads it */
    struct jet_arg_state *args;
    bool follows_pointers; /* the application has said that it reaches memory beside its arguments */
    struct jet_device_kernel *by_build[]; /* NULL where that build of the program lacks the kernel */
};

/* Fails with CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_KERNEL_NAME or CL_INVALID_KERNEL_DEFINITION. */
cl_int jet_kernel_create(cl_program program, const char *name, cl_kernel *kernel);
/* For a block of a program that has a kernel for the device. It takes no arguments. NULL without memory. */
cl_kernel jet_block_create(cl_program program, cl_device_id device, uint32_t number);
cl_int jet_kernel_clone(cl_kernel source, cl_kernel *kernel);
void jet_kernel_release(cl_kernel kernel);

/* NULL if the kernel was not built for the device. */
struct jet_device_kernel *jet_kernel_for_device(cl_kernel kernel, cl_device_id device);

/* The value has been validated, and has the size that the argument takes in the block. */
void jet_kernel_set_value(cl_kernel kernel, cl_uint index, const void *value);
/* `memory` may be NULL. */
void jet_kernel_set_memory(cl_kernel kernel, cl_uint index, cl_mem memory);
void jet_kernel_set_local(cl_kernel kernel, cl_uint index, size_t size);

/* Bytes of local memory: the kernel's variables and its arguments as set so far. Saturates. */
size_t jet_kernel_local_size(cl_kernel kernel);
