/*
 * Checked mode, as the back end's steps see it. The checks are ordinary scalar code in the body, so they are
 * optimised and widened with it. See docs/reference/checked-mode.md.
 */
#pragma once

#include "compiler/kernel/kernel.h"

/* Needs portable IR as the front end left it. Sets the kernel's `checker`. */
void jet_mark_places(struct jet_kernel *kernel);
/* Needs the flat body, with its primitives lowered. Later passes must keep each barrier that it has. */
void jet_insert_checks(struct jet_kernel *kernel);
/* Emits what follows a region that the whole group has run with these arguments. It may branch to `end`. */
void jet_build_region_check(const struct jet_kernel *kernel, LLVMValueRef *arguments, LLVMBasicBlockRef end);
