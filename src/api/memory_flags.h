/* The rules for the flags and properties of buffers, sub-buffers and images. */
#pragma once

#include "core/memory.h"

enum {
    JET_KERNEL_ACCESS_FLAGS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    JET_HOST_ACCESS_FLAGS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    JET_HOST_POINTER_FLAGS = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

/* The flags are known and do not contradict each other. */
cl_int jet_check_memory_flags(cl_context context, cl_mem_flags flags);

/*
 * Checks a new object's flags against its host pointer and its parent, each of which may be NULL, and adds
 * what it inherits from the parent.
 */
cl_int jet_settle_memory_flags(cl_context context, cl_mem_flags *flags, const void *host_pointer,
                               cl_mem parent);

/* Reads a list, which may be NULL, that can have only the property `name`, or none if that is 0. Without it,
 * the value is 0. */
cl_int jet_read_sole_property(cl_context context, const cl_properties *properties, cl_properties name,
                              cl_properties *value);

/* The largest object that some device of the context takes. */
size_t jet_max_allocation_size(cl_context context);
