/* With JETCL_PERF, lists each kernel's code in /tmp/perf-PID.map, where perf looks for the names of such
 * code. */
#pragma once

#include "jit/orc.h"

#include <stdbool.h>

/* Whatever goes wrong only costs the name. */
void jet_show_to_perf(struct jet_linked_object *linked);
/* The map cannot take a line back, so listed code must stay, lest another kernel get its addresses. */
bool jet_perf_keeps(const struct jet_linked_object *linked);
