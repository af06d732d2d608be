/* Reading a whole file. */
#pragma once

#include "support/bytes.h"

#include <sys/stat.h>

/* Appends the file's contents. False unless it is a regular file that can be read. */
bool jet_file_read(const char *path, struct jet_bytes *contents, struct stat *status);
/* Likewise for an open file, from its start. */
bool jet_file_read_open(int descriptor, struct jet_bytes *contents, struct stat *status);
