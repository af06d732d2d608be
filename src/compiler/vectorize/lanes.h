/* Decides whether a kernel gets lanes, and along which dimension. plan.c goes on from there. */
#pragma once

#include "compiler/backend/kernel.h"
#include "compiler/vectorize/cost.h"

#define JET_REASON_SPINS "a loop may wait for an atomic value, which could deadlock lanes"

/* NULL if nothing stands in the way of lanes. */
const char *jet_reason_for_one_lane(const struct jet_kernel *kernel);
/* Sets the seeds of the ids that run along the lanes. */
void jet_seed_ids(const struct jet_kernel *kernel, struct jet_seed *seeds, struct jet_seed local,
                  struct jet_seed global);
void jet_prepare_for_analysis(struct jet_ir *ir, LLVMValueRef function);
double jet_cost_per_item(const struct jet_kernel *kernel, const struct jet_estimate *estimate);
