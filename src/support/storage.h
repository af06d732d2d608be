/* Memory for kernels to work on: aligned for every OpenCL type, and on huge pages when large. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    JET_STORAGE_ALIGNMENT = 128,
};

struct jet_storage {
    void *data;
    void *block;
    size_t mapped_size; /* 0 when the block is from the heap */
    /* Of those that are left to jet_storage_touch. It may fall below 0. */
    _Atomic ptrdiff_t untouched_pages;
};

static inline bool jet_storage_is_untouched(const struct jet_storage *storage)
{
    return storage->untouched_pages > 0;
}

/* `data` is NULL when there is no memory. */
struct jet_storage jet_storage_allocate(size_t size);
/* Makes its huge pages resident, once. Threads that call this together share the work. */
void jet_storage_touch(struct jet_storage *storage);
void jet_storage_free(struct jet_storage *storage);
/* The same, but the system gets the memory back now, and none is kept for reuse. */
void jet_storage_return(struct jet_storage *storage);
