/* The wording and delivery of reports. docs/guide/debugging.md shows them. */
#pragma once

#include "devices/cpu/check/run.h"

struct jet_report {
    const struct jet_checked_run *run;
    enum jet_check_kind kind;
    struct jet_bytes text;
};

/* Makes the command fail, unless the fault is suppressed. It is new once for each place, or pair of places.
 */
enum jet_verdict jet_note_fault(struct jet_checked_run *run, enum jet_check_kind kind, uint32_t place,
                                uint32_t other_place);

/* The first lines: where, what, in which kernel, and the line of source. */
struct jet_report jet_begin_report(const struct jet_checked_run *run, enum jet_check_kind kind,
                                   uint32_t place, const char *headline);
/* A second place. */
void jet_report_note(struct jet_report *report, uint32_t place, const char *note);
void jet_report_work_item(struct jet_report *report, const uint64_t global_id[3]);
void jet_report_span(struct jet_report *report, const struct jet_span *span);
/* Such as "reads". */
const char *jet_verb_for(uint32_t site);
/* Sends it on, and frees it. */
void jet_deliver_report(struct jet_report *report);
