/* The application's threads may have small stacks, or be running a fiber. */
#pragma once

#include <stddef.h>

/* How many bytes the caller's stack can still grow by. 0 if that is unknown, as on a fiber's. */
size_t jet_stack_left(void);

/* For work that takes tens of KiB of stack. If the caller may lack that, it waits while another thread makes
 * the call. So `function` must not take a lock that the caller holds, nor call the application. */
void jet_call_with_stack(void (*function)(void *), void *argument);
