#include "devices/cpu/cpu_limits.h"

#include "devices/cpu/system_files.h"
#include "support/arith.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In whole CPUs, rounded up. Version 2 of control groups keeps both numbers in one file, version 1 in two. */
static uint64_t read_quota(const char *folder, bool unified)
{
    char text[64];
    char *rest = text;
    if (!jet_read_system_text(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", text, sizeof text))
        return UINT64_MAX;
    long quota = strtol(text, &rest, 10);
    if (quota <= 0)
        return UINT64_MAX;
    uint64_t period =
        unified ? strtoull(rest, NULL, 10) : jet_read_system_number(folder, "cpu.cfs_period_us");
    return period > 0 && period != UINT64_MAX ? jet_divide_up((size_t)quota, period) : UINT64_MAX;
}

unsigned jet_usable_cpus(cpu_set_t *cpus)
{
    /* The process's mask, not this thread's, which a threading library may have narrowed. */
    if (sched_getaffinity(getpid(), sizeof *cpus, cpus) != 0)
        memset(cpus, 0xff, sizeof *cpus);
    return (unsigned)jet_min((size_t)CPU_COUNT(cpus), jet_control_group_limit("cpu", read_quota));
}
