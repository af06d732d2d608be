#include "support/old_glibc.h"

#include <dirent.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#if !__GLIBC_PREREQ(2, 30)
int jet_thread_id(void)
{
    return (int)syscall(SYS_gettid);
}
#endif

#if !__GLIBC_PREREQ(2, 34)
#undef posix_spawn_file_actions_addclosefrom_np
/* The glibc that runs the program may have it, and then misses no file that another thread is opening. */
__attribute__((weak)) int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *actions,
                                                                   int first);

int jet_spawn_close_from(void *actions, int first)
{
    if (posix_spawn_file_actions_addclosefrom_np)
        return posix_spawn_file_actions_addclosefrom_np(actions, first);

    DIR *open_files = opendir("/proc/self/fd");
    if (!open_files)
        return errno;
    int error = 0;
    for (const struct dirent *entry; error != ENOMEM && (entry = readdir(open_files));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor >= first)
            error = posix_spawn_file_actions_addclose(actions, descriptor);
    }
    closedir(open_files);
    return error == ENOMEM ? error : 0;
}
#endif
