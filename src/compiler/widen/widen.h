/* Turns a function for one work-item into a function for a bundle of them. */
#pragma once

#include "compiler/analysis/shapes.h"

/*
 * The new function takes the parameters of the bundle's first work-item, and then the number of lanes that
 * are on, which only a partial bundle reads. A partial bundle has one part.
 *
 * Needs:  a function without allocas or barriers.
 * Leaves: its variables in allocas, for SROA. On what it cannot widen, it fails the compilation.
 */
LLVMValueRef jet_widen(const struct jet_shapes *shapes, const char *suffix);

/* A copy for lane 0 that is right even if that lane is idle and overflows. The caller sets its operands. */
LLVMValueRef jet_build_lane_zero(struct jet_ir *ir, LLVMValueRef instruction);
