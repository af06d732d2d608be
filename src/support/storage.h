/* Memory for kernels to work on: aligned for every OpenCL type, and on huge pages when large. */
#pragma once

#include <stddef.h>

enum {
    JET_STORAGE_ALIGNMENT = 128,
};

struct jet_storage {
    void *data;
    void *block;
    size_t mapped_size; /* 0 when the block is from the heap */
};

/* `data` is NULL when there is no memory. */
struct jet_storage jet_storage_allocate(size_t size);
void jet_storage_free(struct jet_storage *storage);
/* The same, but the system gets the memory back now, and none is kept for reuse. */
void jet_storage_return(struct jet_storage *storage);
