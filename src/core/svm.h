/* Memory that kernels know by its address. They can reach all of the host's, so this only keeps the books. */
#pragma once

#include <CL/cl_ext.h>
#include <stdbool.h>

enum jet_allocation_kind {
    JET_NO_ALLOCATION,
    JET_SVM_ALLOCATION,
    JET_USM_ALLOCATION,
    JET_BUFFER_ALLOCATION, /* the memory of a buffer that has a device address */
};

struct jet_allocation {
    char *start;
    size_t size;
    enum jet_allocation_kind kind;
    bool read_only; /* for kernels */
    bool is_coarse; /* the host may reach it only by commands */
    /* For unified shared memory; otherwise 0. */
    cl_unified_shared_memory_type_intel type;
    cl_mem_alloc_flags_intel flags;
    cl_device_id device; /* one of the context's, or NULL */
};

/* `plan` lacks only the start. `alignment` is a power of two, or 0. The allocation keeps its context alive.
 * Returns NULL without memory. */
void *jet_allocation_create(cl_context context, struct jet_allocation plan, size_t alignment);
/* False, and nothing happens, unless an allocation of that kind starts at `pointer`. It is forgotten at once,
 * and its memory stays until the commands that the context has now have ended. */
bool jet_allocation_destroy(cl_context context, void *pointer, enum jet_allocation_kind kind);
/* The allocation that holds `pointer`; all zeros if there is none. */
struct jet_allocation jet_allocation_find(cl_context context, const void *pointer);

/* A pointer that does not start an SVM allocation is reported and left alone. */
void jet_svm_free(cl_context context, void *pointer);
/* The bytes from `pointer` to the end of the allocation that holds it; 0 if there is none. */
size_t jet_svm_room(cl_context context, const void *pointer);
/* Refuses NULL, and a range that leaves its allocation. Nobody knows where the system's allocations end. */
cl_int jet_svm_check_range(cl_context context, const void *pointer, size_t size);
