#include "devices/cpu/cpu_limits.h"

#include "devices/cpu/pool.h"
#include "devices/cpu/system_files.h"
#include "support/arith.h"
#include "support/settings.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#if __GLIBC_PREREQ(2, 32)
#include <sys/single_threaded.h>
#endif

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

/* True once `allowed` has all of `wanted`. */
static bool add_mask(pid_t thread, const cpu_set_t *wanted, cpu_set_t *allowed)
{
    cpu_set_t cpus;
    if (sched_getaffinity(thread, sizeof cpus, &cpus) == 0)
        CPU_OR(allowed, allowed, &cpus);
    CPU_AND(&cpus, allowed, wanted);
    return CPU_EQUAL(&cpus, wanted);
}

/* A mask belongs to a thread, and a threading library may have narrowed any one of them. */
cpu_set_t jet_allowed_cpus(const cpu_set_t *wanted)
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    bool is_known =
        add_mask(0, wanted, &allowed) || __libc_single_threaded || add_mask(getpid(), wanted, &allowed);
    DIR *threads = is_known ? NULL : opendir("/proc/self/task");
    if (threads) {
        for (const struct dirent *entry; !is_known && (entry = readdir(threads));)
            is_known = add_mask((pid_t)strtol(entry->d_name, NULL, 10), wanted, &allowed);
        closedir(threads);
    }

    /* The system refuses to tell if it has more CPUs than a set can hold. */
    if (CPU_COUNT(&allowed) == 0)
        return *wanted;
    cpu_set_t both;
    CPU_AND(&both, &allowed, wanted);
    return CPU_COUNT(&both) > 0 ? both : allowed;
}

/* 0 if the setting is not a count. */
static unsigned asked_threads(void)
{
    const char *text = jet_setting(JET_SETTING_THREADS);
    if (!text || text[strspn(text, "0123456789")] != '\0')
        return 0;
    return jet_min(strtoul(text, NULL, 10), JET_MAX_SEATS);
}

unsigned jet_usable_cpus(cpu_set_t *cpus)
{
    memset(cpus, 0xff, sizeof *cpus);
    *cpus = jet_allowed_cpus(cpus);
    unsigned asked = asked_threads();
    return asked ? asked : jet_min((size_t)CPU_COUNT(cpus), jet_control_group_limit("cpu", read_quota));
}

/* Above memory.high, a process is throttled until it is of no more use than one that was killed. */
static uint64_t read_memory_limit(const char *folder, bool unified)
{
    if (!unified)
        return jet_read_system_number(folder, "memory.limit_in_bytes");
    return jet_min(jet_read_system_number(folder, "memory.max"),
                   jet_read_system_number(folder, "memory.high"));
}

uint64_t jet_memory_limit(void)
{
    return jet_control_group_limit("memory", read_memory_limit);
}
