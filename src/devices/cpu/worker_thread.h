/* Judging whether a host thread can stand in for a worker. */
#pragma once

#include <stdbool.h>

/* Whether the caller's stack has room for any kernel's frame. */
bool jet_thread_has_deep_stack(void);
