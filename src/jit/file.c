#include "jit/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

bool jet_file_read_open(int descriptor, struct jet_bytes *contents, struct stat *status)
{
    if (fstat(descriptor, status) != 0 || !S_ISREG(status->st_mode) || jet_file_is_too_large(status))
        return false;
    char *data = jet_bytes_extend(contents, (size_t)status->st_size);
    if (!data)
        return false;
    for (off_t done = 0; done < status->st_size;) {
        ssize_t count =
            TEMP_FAILURE_RETRY(pread(descriptor, data + done, (size_t)(status->st_size - done), done));
        if (count <= 0) {
            contents->size = (size_t)(data - contents->data);
            *data = '\0';
            return false;
        }
        done += count;
    }
    return true;
}

bool jet_file_read(const char *path, struct jet_bytes *contents, struct stat *status)
{
    /* Opening a pipe or a terminal must neither wait nor have an effect. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return false;
    bool was_read = jet_file_read_open(descriptor, contents, status);
    close(descriptor);
    return was_read;
}

bool jet_file_identify(const char *path, char identity[JET_FILE_IDENTITY_SIZE])
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           snprintf(identity, JET_FILE_IDENTITY_SIZE, "%s %jd %jd.%ld", path, (intmax_t)status.st_size,
                    (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec) > 0;
}
