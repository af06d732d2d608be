/* What Linux says, in /proc and /sys, of the machine and of this process's control groups. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Reads as much of the start of `folder`/`name` as fits, with a closing NUL. */
bool jet_read_system_text(const char *folder, const char *name, char *text, size_t capacity);
/* UINT64_MAX if the file is missing or does not start with a number, which is how "no limit" is written. */
uint64_t jet_read_system_number(const char *folder, const char *name);

/* Gives one group's limit, or UINT64_MAX. `unified` tells version 2 of control groups from version 1. */
typedef uint64_t (*jet_limit_reader)(const char *folder, bool unified);
/* The tightest limit among the process's group for `controller` and that group's ancestors. */
uint64_t jet_control_group_limit(const char *controller, jet_limit_reader read_limit);
