/* Memory objects. They live in host memory, so mapping one copies nothing. An image embeds this struct. */
#pragma once

#include "core/destructors.h"
#include "core/object.h"
#include "support/storage.h"

#include <jetcl/cl_3_1.h>

enum {
    /* With either, no kernel may write the object. */
    JET_READ_ONLY_FLAGS = CL_MEM_READ_ONLY | CL_MEM_IMMUTABLE_EXT,
};

struct _cl_mem {
    struct jet_object base;
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size;
    char *data;
    void *host_pointer; /* what CL_MEM_HOST_PTR answers */
    cl_mem parent;      /* retained; the object whose memory this one uses */
    size_t origin;      /* within the parent */
    void *kernel_value; /* what a kernel is given: the data of a buffer, the view of an image */
    bool has_address;   /* kernels may reach it through its device address */
    cl_mem_properties properties[3];
    size_t properties_size; /* in bytes, with the closing 0; 0 when none were given */
    struct jet_storage storage;
    struct jet_destructors destructors;
    void *mappings; /* a search tree, under the context's lock */
    _Atomic cl_uint map_count;
};

/*
 * Allocates a zeroed object of `object_size` bytes with `size` bytes of memory: the parent's from `origin` on
 * if there is a parent, `host_pointer` under CL_MEM_USE_HOST_PTR, and otherwise new and unset.
 */
struct jet_memory_plan {
    size_t object_size;
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size;
    void *host_pointer;
    cl_mem parent;
    size_t origin;
    bool has_address;
};
cl_int jet_memory_create(cl_context context, const struct jet_memory_plan *plan, cl_mem *memory);
void jet_memory_release(cl_mem memory);
/* The same, once the commands that the context has now have ended: any of them may use a device address. */
cl_int jet_memory_release_later(cl_mem memory);
/* `properties` is valid, or NULL. */
void jet_memory_keep_properties(cl_mem memory, const cl_mem_properties *properties);

/* Whether a sub-buffer's origin suits the device. True for every other object. */
bool jet_memory_is_aligned_for(cl_mem memory, cl_device_id device);

/* The pointers that map commands have handed out. The same pointer may be there several times. */
cl_int jet_memory_add_mapping(cl_mem memory, void *pointer);
bool jet_memory_remove_mapping(cl_mem memory, const void *pointer);
