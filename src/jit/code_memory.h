/* The pages that linked code lives in. Sizes are whole pages. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writable zeros, or NULL. */
void *jet_code_memory_map(size_t size);
/* Gives a part its final protection, as PROT_ bits. */
bool jet_code_memory_seal(void *start, size_t size, int protection);
void jet_code_memory_unmap(void *start, size_t size);

#ifdef __cplusplus
}
#endif
