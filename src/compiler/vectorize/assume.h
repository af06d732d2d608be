/* The checks that let a region run more quickly than its general form. See row_checks.h. */
#pragma once

#include "compiler/analysis/shapes.h"

/*
 * Kernels are full of guards like `if (i < n)`, `clamp(x - 1, 0, width - 1)` and `i / width` that only bite
 * at the edges. This rewrites the function as if they never did, and returns the check of that, or NULL.
 */
LLVMValueRef jet_assume_guards(struct jet_ir *ir, LLVMValueRef function, const struct jet_bundle *bundle);

/* A check that the work-items would do nothing of their own, as under `if (id < stride)`. May be NULL. */
LLVMValueRef jet_build_idle_check(const struct jet_shapes *shapes);

/* For jet_assume_guards: whether the block does what work-items cannot leave to one of them. */
bool jet_has_own_effects(LLVMBasicBlockRef block);
