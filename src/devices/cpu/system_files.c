#include "devices/cpu/system_files.h"

#include "support/arith.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GROUPS_FOLDER "/sys/fs/cgroup"

bool jet_read_system_text(const char *folder, const char *name, char *text, size_t capacity)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return false;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t size = read(file, text, capacity - 1);
    close(file);
    if (size <= 0)
        return false;
    text[size] = '\0';
    return true;
}

uint64_t jet_read_system_number(const char *folder, const char *name)
{
    char text[32];
    if (!jet_read_system_text(folder, name, text, sizeof text) || text[0] < '0' || text[0] > '9')
        return UINT64_MAX;
    return strtoull(text, NULL, 10);
}

static bool lists(char *controllers, const char *controller)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, controller) == 0)
            return true;
    return false;
}

uint64_t jet_control_group_limit(const char *controller, jet_limit_reader read_limit)
{
    char text[4096];
    if (!jet_read_system_text("/proc/self", "cgroup", text, sizeof text))
        return UINT64_MAX;

    /* Each line is "number:controllers:group". Version 2 names no controllers, and comes last. */
    char *rest = text;
    for (char *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line)
            continue;
        bool unified = controllers[0] == '\0';
        if (!unified && !lists(controllers, controller))
            continue;

        char folder[PATH_MAX];
        int root_length = snprintf(folder, sizeof folder, GROUPS_FOLDER "%s%s", unified ? "" : "/",
                                   unified ? "" : controller);
        snprintf(folder + root_length, sizeof folder - root_length, "%s", strcmp(line, "/") == 0 ? "" : line);
        uint64_t limit = read_limit(folder, unified);
        for (char *slash; (slash = strrchr(folder + root_length, '/'));) {
            *slash = '\0';
            limit = jet_min(limit, read_limit(folder, unified));
        }
        return limit;
    }
    return UINT64_MAX;
}
