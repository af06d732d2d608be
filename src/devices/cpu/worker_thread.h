/* Judging whether a host thread can stand in for a worker. */
#pragma once

#include <stdbool.h>

enum {
    JET_DEEP_STACK_SIZE = 2 << 20,
};

/* Whether the caller's stack has room for any kernel's frame. */
bool jet_thread_has_deep_stack(void);
