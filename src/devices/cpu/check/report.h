/* The wording and delivery of reports. docs/guide/debugging.md shows them. */
#pragma once

#include "devices/cpu/check/run.h"

enum jet_fault_kind {
    JET_BAD_ACCESS,
    JET_BAD_BARRIER,
    JET_RACE,
};

struct jet_report {
    const struct jet_checked_run *run;
    struct jet_bytes text;
};

/* True for the first fault of this kind at the place, and for a race, with that other place. */
bool jet_is_news(const struct jet_checked_run *run, enum jet_fault_kind kind, uint32_t place,
                 uint32_t other_place);

/* The first lines: where, what, in which kernel, and the line of source. */
struct jet_report jet_begin_report(const struct jet_checked_run *run, uint32_t place, const char *headline);
/* A second place. */
void jet_report_note(struct jet_report *report, uint32_t place, const char *note);
void jet_report_work_item(struct jet_report *report, const uint64_t global_id[3]);
void jet_report_span(struct jet_report *report, const struct jet_span *span);
/* Sends it to the standard error stream, the log file and the context's callback, and frees it. */
void jet_deliver_report(struct jet_report *report);
