/*
 * Keeps the compiler within its limits, or within the host's if those are lower. The host is not our parent
 * and cannot learn our exit status, so the reason for an early end goes to the standard error.
 */
#pragma once

#include <stdbool.h>

/* Call it once, at the top of the thread that compiles. */
void jet_guard_thread(void);
/* Starts the clock for a request. */
void jet_guard_request(void);
/* False if the process should leave the next request to a new one. */
bool jet_guard_has_time_left(void);
/* The CPU time that a request may take. */
unsigned jet_guard_seconds(void);
_Noreturn void jet_guard_out_of_memory(void);
