/* Chooses a kernel's plan, and widens its regions by it. */
#pragma once

#include "compiler/kernel/kernel.h"

/* lanes.c */
void jet_choose_lanes(struct jet_kernel *kernel);
/* local_planes.c */
void jet_make_local_planes(struct jet_kernel *kernel);
/* small_arrays.c */
void jet_promote_small_arrays(struct jet_kernel *kernel);
/* regions.c */
void jet_choose_parts(struct jet_kernel *kernel);
void jet_widen_regions(struct jet_kernel *kernel);
/* alternatives.c */
void jet_list_alternatives(struct jet_kernel *kernel);
