/*
 * Sieving, for a kernel that is better off at one lane but starts with a test like `if (active[id])`.
 *
 * The test alone is widened, and the kernel is called for each lane that passes. That spares the work-items
 * with nothing to do, and a badly predicted branch for the others.
 */
#pragma once

#include "compiler/kernel/kernel.h"

/* Gives the region a fast copy if it has such a test, and says whether it did. Only for a kernel of one lane
 * without barriers. */
bool jet_sieve_region(const struct jet_kernel *kernel, struct jet_region *region);
