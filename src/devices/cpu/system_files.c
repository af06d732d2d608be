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

/* A group's folder, and how much of that path is the place where the groups are mounted. */
struct group {
    char folder[PATH_MAX];
    size_t mount_length;
};

static struct group group_at(const char *mount, const char *below)
{
    struct group group = {.mount_length = jet_min(strlen(mount), PATH_MAX - 1)};
    snprintf(group.folder, sizeof group.folder, "%s%s", mount, strcmp(below, "/") == 0 ? "" : below);
    return group;
}

/* Spaces and backslashes are written in octal. */
static char *unescape(char *field)
{
    for (char *at = field; (at = strchr(at, '\\')) && strspn(at + 1, "01234567") >= 3; at++) {
        *at = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
        memmove(at + 1, at + 4, strlen(at + 4) + 1);
    }
    return field;
}

/* The line is "id parent device root mount options... - type source controllers". */
static bool find_in_mount(char *line, const char *controller, const char *name, struct group *group)
{
    char *fields[5], *tail = strstr(line, " - ");
    if (!tail)
        return false;
    tail += strlen(" - ");
    const char *type = strsep(&tail, " ");
    strsep(&tail, " ");
    if (controller ? strcmp(type, "cgroup") != 0 || !lists(strsep(&tail, "\n"), controller)
                   : strcmp(type, "cgroup2") != 0)
        return false;
    for (size_t i = 0; i < JET_COUNT(fields); i++)
        if (!(fields[i] = strsep(&line, " ")))
            return false;

    const char *root = unescape(fields[3]);
    size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (strncmp(name, root, length) != 0 || (name[length] != '/' && name[length] != '\0'))
        return false;
    *group = group_at(unescape(fields[4]), name + length);
    return true;
}

/*
 * A container may mount only its own part of the groups, whose names then start with folders that it cannot
 * see. The list of mounts tells, and is long, so the usual place is tried first. `controller` is NULL for
 * version 2.
 */
static struct group find_group(const char *controller, const char *name)
{
    char mount[64];
    snprintf(mount, sizeof mount, GROUPS_FOLDER "%s%s", controller ? "/" : "", controller ? controller : "");
    struct group group = group_at(mount, name);
    FILE *mounts = access(group.folder, F_OK) == 0 ? NULL : fopen("/proc/self/mountinfo", "re");
    if (!mounts)
        return group;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, mounts) > 0;)
        if (find_in_mount(line, controller, name, &group))
            break;
    free(line);
    fclose(mounts);
    return group;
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

        struct group group = find_group(unified ? NULL : controller, line);
        uint64_t limit = read_limit(group.folder, unified);
        for (char *slash; (slash = strrchr(group.folder + group.mount_length, '/'));) {
            *slash = '\0';
            limit = jet_min(limit, read_limit(group.folder, unified));
        }
        return limit;
    }
    return UINT64_MAX;
}
