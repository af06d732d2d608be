/* What lets one thread run a whole group: private memory for each work-item, and regions between barriers. */
#pragma once

#include "compiler/kernel/kernel.h"

/* private_memory.c */
void jet_place_private_memory(struct jet_kernel *kernel);
/* Reserves bytes in each work-item's slot, and returns where they start. */
uint64_t jet_reserve_private(struct jet_kernel *kernel, uint64_t size, uint64_t alignment);
/* Emits the address of this work-item's `size` bytes at that place, which lie beside those of the other
 * lanes. */
LLVMValueRef jet_build_private_address(const struct jet_kernel *kernel, LLVMValueRef function, uint64_t place,
                                       uint64_t size);

/* barriers.c */
void jet_split_at_barriers(struct jet_kernel *kernel);

/* waiters.c */
void jet_find_waiting(struct jet_kernel *kernel);
void jet_find_waiting_regions(struct jet_kernel *kernel);
