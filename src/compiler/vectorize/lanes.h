/* Decides whether a kernel gets lanes, and along which dimension. regions.c goes on from there. */
#pragma once

#include "compiler/analysis/cost.h"
#include "compiler/kernel/kernel.h"

#define JET_REASON_SPINS "a loop may wait for an atomic value, which could deadlock lanes"

/* NULL if nothing stands in the way of lanes. */
const char *jet_reason_for_one_lane(const struct jet_kernel *kernel);
double jet_cost_per_item(const struct jet_kernel *kernel, const struct jet_estimate *estimate);
