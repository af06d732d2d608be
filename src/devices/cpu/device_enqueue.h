/* Running the members of a family, and what their kernels call: see builtins/families/enqueue.cl. */
#pragma once

#include "abi/enqueue.h"
#include "devices/cpu/pool.h"

/* `run` runs any command but a brood. */
cl_int jet_run_in_family(cl_event event, size_t first, size_t count, struct jet_scratch *scratch,
                         jet_run_fn run);

uint64_t jet_cpu_default_queue(void);
int64_t jet_cpu_enqueue(uint64_t queue, const struct jet_ndrange *range, int block, const char *arguments,
                        uint32_t wait_count, const int64_t *wait_list, uint32_t wants_event);
uint32_t jet_cpu_describe_block(uint32_t block, enum jet_block_question question,
                                const struct jet_ndrange *range);
int64_t jet_cpu_create_user_event(void);
uint32_t jet_cpu_count_references(int64_t event, int change);
void jet_cpu_set_user_event(int64_t event, int status);
void jet_cpu_capture_times(int64_t event, void *times);
