#include "devices/cpu/assertion.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

enum {
    /* An assertion tends to fail in every work-item. */
    MAX_REPEATS = 16,
};

void jet_cpu_assertion_failed(const char *expression, const char *file, int line, const char *function,
                              const uint64_t ids[6])
{
    /* By line, so that a flood at one does not hide the others. */
    static _Atomic uint64_t counts[251];
    uint64_t count = ++counts[((uintptr_t)expression + (unsigned)line) % (sizeof counts / sizeof *counts)];
    if (count <= MAX_REPEATS)
        fprintf(stderr,
                "%s:%d: %s: global id: [%" PRIu64 ",%" PRIu64 ",%" PRIu64 "], local id: [%" PRIu64 ",%" PRIu64
                ",%" PRIu64 "] Assertion `%s` failed.%s\n",
                file, line, function ? function : "", ids[0], ids[1], ids[2], ids[3], ids[4], ids[5],
                expression, count == MAX_REPEATS ? " Its further failures are not shown." : "");
}
