#pragma once

#include <stdint.h>

/* Kernels call this for a failed assert. `ids` are the three global and the three local ones. */
void jet_cpu_assertion_failed(const char *expression, const char *file, int line, const char *function,
                              const uint64_t ids[6]);
