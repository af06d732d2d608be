/* Reading a whole file. */
#pragma once

#include "formats/bounds.h"
#include "support/bytes.h"

#include <limits.h>
#include <sys/stat.h>

enum {
    JET_FILE_IDENTITY_SIZE = PATH_MAX + 64
};

static inline bool jet_file_is_too_large(const struct stat *status)
{
    return status->st_size > JET_MAX_SOURCE_MIB << 20;
}

/* Appends the file's contents. False unless it is a regular file that can be read and is not too large. */
bool jet_file_read(const char *path, struct jet_bytes *contents, struct stat *status);
/* Likewise for an open file, from its start. */
bool jet_file_read_open(int descriptor, struct jet_bytes *contents, struct stat *status);
/* Writes text that changes when a regular file is replaced. False if there is no such file. */
bool jet_file_identify(const char *path, char identity[JET_FILE_IDENTITY_SIZE]);
