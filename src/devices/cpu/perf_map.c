#include "devices/cpu/perf_map.h"

#include "abi/kernel.h"
#include "support/bytes.h"
#include "support/descriptor.h"
#include "support/settings.h"
#include "support/text.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

struct listed {
    const struct listed *older;
    struct jet_linked_object *linked;
    struct jet_bytes line;
};

/* It only grows, so neither a reader nor the child of a fork needs a lock. */
static const struct listed *_Atomic newest;

/* Anyone may have put something under the name. A write past the limit on file sizes would raise SIGXFSZ. */
static bool may_append(int file, size_t size)
{
    struct stat status;
    struct rlimit limit;
    return fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
           status.st_nlink == 1 && getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
           (rlim_t)status.st_size + size <= limit.rlim_cur;
}

/* One write for each line, as other compilers in the process append to the same file. */
static void append_lines(const struct listed *first, const struct listed *end)
{
    char path[sizeof "/tmp/perf-2147483647.map"];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    int file = jet_descriptor_adopt(
        open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY, 0600));
    if (file < 0)
        return;
    for (const struct listed *each = first; each != end; each = each->older)
        if (!may_append(file, each->line.size) || write(file, each->line.data, each->line.size) < 0)
            break;
    close(file);
}

static void list_again_in_child(void)
{
    int error = errno;
    append_lines(atomic_load(&newest), NULL);
    errno = error;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, list_again_in_child);
}

void jet_show_to_perf(struct jet_linked_object *linked)
{
    if (!jet_setting(JET_SETTING_PERF))
        return;
    const char *entry = jet_orc_find_name(linked, JET_ENTRY_PREFIX);
    struct listed *listed = entry ? calloc(1, sizeof *listed) : NULL;
    if (!listed)
        return;
    struct jet_memory_range code = jet_orc_find_section(linked, ".text");
    jet_bytes_printf(&listed->line, "%" PRIxPTR " %zx ", (uintptr_t)code.start, code.size);
    jet_append_readable(&listed->line, entry + strlen(JET_ENTRY_PREFIX));
    jet_bytes_append(&listed->line, "\n", 1);
    if (listed->line.out_of_memory)
        listed->line.size = 0;
    listed->linked = linked;

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    listed->older = atomic_load(&newest);
    while (!atomic_compare_exchange_weak(&newest, &listed->older, listed))
        continue;
    append_lines(listed, listed->older);
}

bool jet_perf_keeps(const struct jet_linked_object *linked)
{
    const struct listed *each = atomic_load(&newest);
    while (each && each->linked != linked)
        each = each->older;
    return each != NULL;
}
