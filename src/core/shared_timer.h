/* The state of a timer event that other processes can read and wait on. Its records are numbered from 1. */
#pragma once

#include <jetcl/timer.h>
#include <stdbool.h>
#include <stdint.h>

struct jet_shared_timer;

/* Both fail with CL_OUT_OF_RESOURCES or CL_OUT_OF_HOST_MEMORY, and opening with CL_INVALID_VALUE. */
cl_int jet_shared_timer_create(cl_timer_event_flags_jetcl flags, struct jet_shared_timer **shared);
cl_int jet_shared_timer_open(int descriptor, struct jet_shared_timer **shared);
void jet_shared_timer_retain(struct jet_shared_timer *shared);
void jet_shared_timer_release(struct jet_shared_timer *shared);
/* A new descriptor, or -1. */
int jet_shared_timer_export(const struct jet_shared_timer *shared);

cl_timer_event_flags_jetcl jet_shared_timer_flags(const struct jet_shared_timer *shared);
/* False if it was opened, and in a forked child. */
bool jet_shared_timer_is_owned(const struct jet_shared_timer *shared);

/* For the owner. Returns the new record's number, or 0 if it gets no lock for it. */
uint64_t jet_shared_timer_begin(struct jet_shared_timer *shared);
void jet_shared_timer_end(struct jet_shared_timer *shared, uint64_t record, uint64_t time);

/* CL_SUCCESS with the time, CL_TIMER_NOT_RECORDED_JETCL, CL_TIMER_NOT_READY_JETCL or
 * CL_TIMER_OWNER_LOST_JETCL. */
cl_int jet_shared_timer_read(const struct jet_shared_timer *shared, uint64_t *time);
/* The newest record if it has not ended, and otherwise 0. */
uint64_t jet_shared_timer_pending(const struct jet_shared_timer *shared);
/* Sleeps. CL_SUCCESS, CL_TIMER_OWNER_LOST_JETCL or CL_OUT_OF_RESOURCES. */
cl_int jet_shared_timer_wait(const struct jet_shared_timer *shared, uint64_t record);
