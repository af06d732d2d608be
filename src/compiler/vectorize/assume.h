/*
 * Conditions on work-item ids that are worth testing once for a whole bundle, before it starts.
 *
 * Kernels are full of guards like `if (i < n)` and `clamp(x - 1, 0, width - 1)` that only bite at the edges.
 * A value that grows evenly along a row passes such a test everywhere if it does so at both ends.
 *
 * Each check is a function with the region's parameters and a count, that answers for a work-item and the
 * next `count` of its row.
 */
#pragma once

#include "compiler/backend/kernel.h"

/* Rewrites the function as if its guards always passed. Returns their check, or NULL if it has none. */
LLVMValueRef jet_assume_guards(const struct jet_kernel *kernel, LLVMValueRef function,
                               const struct jet_bundle *bundle);

/* A check that the work-items would do nothing of their own, as under `if (id < stride)`. May be NULL. */
LLVMValueRef jet_build_idle_check(const struct jet_shapes *shapes);
