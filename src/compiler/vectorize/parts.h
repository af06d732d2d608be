/* Decides how many vectors a region runs side by side. It only reads estimates. */
#pragma once

#include "compiler/analysis/cost.h"
#include "compiler/kernel/kernel.h"

bool jet_may_use_rows(const struct jet_kernel *kernel);
/* Sets the region's columns and rows, and returns the reason for their number. */
const char *jet_arrange_parts(const struct jet_kernel *kernel, struct jet_region *region,
                              const struct jet_estimate *estimate);

/* For a kernel of one lane: whether several work-items side by side are worth a look, and then how many. */
bool jet_may_interleave(const struct jet_kernel *kernel, const struct jet_region *region,
                        const struct jet_estimate *estimate);
unsigned jet_count_interleaved(const struct jet_kernel *kernel, const struct jet_region *region,
                               const struct jet_estimate *estimate);
