/* Shared virtual memory. Kernels can reach all of the host's memory, so this only keeps the books. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>

/* `alignment` is a power of two, or 0. The allocation keeps its context alive. Returns NULL without memory.
 */
void *jet_svm_allocate(cl_context context, size_t size, size_t alignment);
/* A pointer that did not come from jet_svm_allocate is reported and left alone. */
void jet_svm_free(cl_context context, void *pointer);
/* The bytes from `pointer` to the end of the allocation that holds it; 0 if there is none. */
size_t jet_svm_room(cl_context context, const void *pointer);
