/* How code that was compiled for JETCL_TIME_LIMIT learns that it must stop. */
#pragma once

#include <stdint.h>

/* The code returns, with its work undone, once `*clock` is above `time`. */
struct jet_deadline {
    const _Atomic uint64_t *clock;
    uint64_t time;
};

/* Of the calling thread's launch. The result comes in two registers. */
struct jet_deadline jet_current_deadline(void);

#define JET_DEADLINE_SYMBOL "__jet_deadline"
