/*
 * A file that any threads and processes add records to, and that is a whole document after every addition.
 * The first to open it empties it. Whoever opens it while another still has it open, adds to it.
 */
#pragma once

#include <limits.h>
#include <stddef.h>

struct jet_file_format {
    const char *head;
    const char *record_start; /* occurs nowhere else */
    const char *tail;         /* what a whole document ends with, and a torn one cannot */
};

extern const struct jet_file_format jet_trace_format, jet_dot_format;

struct jet_shared_file {
    const struct jet_file_format *format;
    char path[PATH_MAX]; /* absolute */
};

/* Both return NULL, or why they failed. The file stays open until the process and its forks end or exec. */
const char *jet_shared_file_open(struct jet_shared_file *file, const char *path,
                                 const struct jet_file_format *format);
/* Adds all of the records or none, after dropping one that was torn when its writer was killed. */
const char *jet_shared_file_add(const struct jet_shared_file *file, const char *records, size_t size);
