#include "devices/cpu/cpu_limits.h"

#include "support/arith.h"

#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_text(const char *folder, const char *name, char *text, size_t capacity)
{
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t size = read(file, text, capacity - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    return size > 0;
}

/* In whole CPUs, rounded up. Version 2 of cgroups keeps both numbers in one file, version 1 in two. */
static size_t quota_of(const char *folder)
{
    char text[64];
    char *rest = text;
    long quota = 0;
    if (read_text(folder, "cpu.max", text, sizeof text)) {
        quota = strtol(text, &rest, 10);
    } else if (read_text(folder, "cpu.cfs_quota_us", text, sizeof text)) {
        quota = strtol(text, NULL, 10);
        if (quota > 0 && !read_text(folder, "cpu.cfs_period_us", text, sizeof text))
            quota = 0;
    }
    long period = quota > 0 ? strtol(rest, NULL, 10) : 0;
    return period > 0 ? jet_divide_up((size_t)quota, (size_t)period) : SIZE_MAX;
}

/* The least quota from a group up to the root. In a container, only the root may be visible. */
static size_t least_quota(const char *mount, const char *group)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s", mount, strcmp(group, "/") == 0 ? "" : group);
    size_t least = quota_of(folder);
    char *slash;
    while ((slash = strrchr(folder + strlen(mount), '/'))) {
        *slash = '\0';
        least = jet_min(least, quota_of(folder));
    }
    return least;
}

static size_t cgroup_quota(void)
{
    char text[4096];
    if (!read_text("/proc/self", "cgroup", text, sizeof text))
        return SIZE_MAX;

    size_t least = SIZE_MAX;
    char *lines = text;
    for (char *line; (line = strsep(&lines, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line)
            continue;
        if (!*controllers)
            least = jet_min(least, least_quota("/sys/fs/cgroup", line));
        for (const char *controller; (controller = strsep(&controllers, ","));)
            if (strcmp(controller, "cpu") == 0)
                least = jet_min(least, least_quota("/sys/fs/cgroup/cpu", line));
    }
    return least;
}

unsigned jet_usable_cpus(cpu_set_t *cpus)
{
    /* The process's mask, not this thread's, which a threading library may have narrowed. */
    if (sched_getaffinity(getpid(), sizeof *cpus, cpus) != 0)
        memset(cpus, 0xff, sizeof *cpus);
    return (unsigned)jet_min((size_t)CPU_COUNT(cpus), cgroup_quota());
}
