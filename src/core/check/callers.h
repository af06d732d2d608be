/* Places in the host program, and reports that start at one. */
#pragma once

#include "core/check/reports.h"

enum {
    JET_CALLER_DEPTH = 12,
};

/* The top of a stack. Finding the application in it is slow, and waits until there is a report. */
struct jet_caller {
    uintptr_t frames[JET_CALLER_DEPTH];
};

struct jet_caller jet_find_caller(void);
/* The address of the application's call, or 0. */
uintptr_t jet_call_of(const struct jet_caller *caller);

/* Appends "FILE+0xOFFSET: " and the rest, as a line. */
void jet_say_at(struct jet_bytes *text, const struct jet_caller *caller, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* True for the first fault of this kind between these calls. `other` may be NULL. */
bool jet_is_host_news(enum jet_check_kind kind, const struct jet_caller *caller,
                      const struct jet_caller *other);
