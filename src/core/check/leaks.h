/* What is left at exit, with a report for each call that made any. Only the exiting thread calls these. */
#pragma once

#include "core/check/callers.h"

void jet_add_leak(const char *name, const struct jet_caller *creator);
void jet_report_leaks(void);
