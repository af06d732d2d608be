#include "devices/cpu/check/report.h"

#include "core/check/reports.h"
#include "core/context.h"
#include "support/arith.h"

#include <inttypes.h>
#include <string.h>

static const struct jet_source_place *find_place(const struct jet_checked_run *run, uint32_t number)
{
    static const struct jet_source_place nowhere;
    const struct jet_check_table *table = run->code->table;
    return number < table->place_count ? &table->places[number] : &nowhere;
}

static bool is_same_fault(const struct jet_fault *a, const struct jet_fault *b)
{
    return memcmp(a, b, offsetof(struct jet_fault, verdict)) == 0;
}

static bool is_suppressed(const struct jet_checked_run *run, const struct jet_fault *fault)
{
    const char *kernel = run->launch->device_kernel->info->display_name;
    /* The group cannot go on, and that must be said. */
    if (fault->kind == JET_CHECK_BARRIERS)
        return false;
    return !(run->code->table->kinds >> fault->kind & 1) ||
           jet_is_suppressed(fault->kind, kernel, find_place(run, fault->places[0])->line) ||
           jet_is_suppressed(fault->kind, kernel, find_place(run, fault->places[1])->line);
}

static enum jet_verdict consult_history(const struct jet_checked_run *run, struct jet_fault fault)
{
    struct jet_bytes *faults = &run->code->history->faults;
    enum jet_verdict verdict = JET_NO_VERDICT;
    jet_lock(&run->launch->base.context->lock);
    const struct jet_fault *known = (const struct jet_fault *)faults->data;
    for (size_t i = 0; i < faults->size / sizeof fault && !verdict; i++)
        verdict = is_same_fault(&known[i], &fault) ? known[i].verdict : JET_NO_VERDICT;
    if (!verdict) {
        verdict = fault.verdict = is_suppressed(run, &fault) ? JET_SUPPRESSED_FAULT : JET_KNOWN_FAULT;
        jet_bytes_append(faults, &fault, sizeof fault);
        /* With no room to remember it, a fault would be reported again and again. */
        if (verdict == JET_KNOWN_FAULT && !faults->out_of_memory)
            verdict = JET_NEW_FAULT;
    }
    jet_unlock(&run->launch->base.context->lock);
    return verdict;
}

enum jet_verdict jet_note_fault(struct jet_checked_run *run, enum jet_check_kind kind, uint32_t place,
                                uint32_t other_place)
{
    struct jet_fault fault = {
        kind, .places = {(uint32_t)jet_min(place, other_place), (uint32_t)jet_max(place, other_place)}};
    struct jet_fault *recent =
        &run->recent_faults[(kind + fault.places[0] + 3 * fault.places[1]) % JET_REMEMBERED_FAULTS];
    if (recent->verdict && is_same_fault(recent, &fault))
        return recent->verdict;
    enum jet_verdict verdict = consult_history(run, fault);
    fault.verdict = verdict == JET_NEW_FAULT ? JET_KNOWN_FAULT : verdict;
    *recent = fault;
    run->has_faults |= verdict != JET_SUPPRESSED_FAULT;
    return verdict;
}

static void write_position(struct jet_report *report, const struct jet_source_place *place)
{
    if (place->file)
        jet_bytes_printf(&report->text, "%s:%" PRIu64 ":%" PRIu64 ": ", place->file, place->line,
                         place->column);
    else
        jet_bytes_printf(&report->text, "<program without lines>: ");
}

static void quote(struct jet_report *report, const struct jet_source_place *place)
{
    if (!place->text)
        return;
    jet_bytes_printf(&report->text, "%5" PRIu64 " | %s\n      | ", place->line, place->text);
    /* Tabs stay tabs, and a character of several bytes takes one column. */
    for (size_t i = 0; i < place->caret && place->text[i]; i++)
        if ((place->text[i] & 0xc0) != 0x80)
            jet_bytes_append(&report->text, place->text[i] == '\t' ? "\t" : " ", 1);
    jet_bytes_printf(&report->text, "^\n");
}

struct jet_report jet_begin_report(const struct jet_checked_run *run, enum jet_check_kind kind,
                                   uint32_t place, const char *headline)
{
    struct jet_report report = {.run = run, .kind = kind};
    write_position(&report, find_place(run, place));
    jet_bytes_printf(&report.text, "error: %s in kernel '%s'\n", headline,
                     run->launch->device_kernel->info->display_name);
    quote(&report, find_place(run, place));
    return report;
}

void jet_report_note(struct jet_report *report, uint32_t place, const char *note)
{
    write_position(report, find_place(report->run, place));
    jet_bytes_printf(&report->text, "note: %s\n", note);
    quote(report, find_place(report->run, place));
}

static void write_id(struct jet_report *report, const char *before, const uint64_t id[3])
{
    unsigned dimensions = report->run->launch->range.dimensions;
    jet_bytes_printf(&report->text, "%s%s", before, dimensions > 1 ? "(" : "");
    for (unsigned d = 0; d < dimensions; d++)
        jet_bytes_printf(&report->text, "%s%" PRIu64, d ? ", " : "", id[d]);
    jet_bytes_printf(&report->text, "%s", dimensions > 1 ? ")" : "");
}

void jet_report_work_item(struct jet_report *report, const uint64_t global_id[3])
{
    const struct jet_range *range = &report->run->launch->range;
    uint64_t local_id[3];
    uint64_t group_id[3];
    for (unsigned d = 0; d < 3; d++) {
        local_id[d] = (global_id[d] - range->offset[d]) % range->local_size[d];
        group_id[d] = (global_id[d] - range->offset[d]) / range->local_size[d];
    }
    write_id(report, "  work-item ", global_id);
    write_id(report, ", local id ", local_id);
    write_id(report, " in group ", group_id);
    jet_bytes_printf(&report->text, ", ");
}

void jet_report_span(struct jet_report *report, const struct jet_span *span)
{
    static const char *const spaces[] = {[JET_PRIVATE_VARIABLE] = "a private variable",
                                         [JET_GLOBAL_VARIABLE] = "a global variable",
                                         [JET_CONSTANT_VARIABLE] = "a constant variable",
                                         [JET_LOCAL_VARIABLE] = "a local variable"};
    static const char *const kinds[] = {[JET_NO_OBJECT] = "a pointer to no memory",
                                        [JET_NULL_POINTER] = "a null pointer",
                                        [JET_UNSET_POINTER] = "an uninitialized pointer",
                                        [JET_BUFFER_SPAN] = "a buffer",
                                        [JET_SUB_BUFFER_SPAN] = "a sub-buffer",
                                        [JET_ALLOCATION_SPAN] = "an allocation",
                                        [JET_HOST_MEMORY] = "host memory",
                                        [JET_FREED_SPAN] = "a freed allocation",
                                        [JET_LOCAL_BLOCK] = "local memory",
                                        [JET_VALUE_SPAN] = "a value",
                                        [JET_PRIVATE_MEMORY] = "private memory"};
    if (span->argument)
        jet_bytes_printf(&report->text, "argument '%s', ", span->argument);
    if (span->variable && span->variable->name)
        jet_bytes_printf(&report->text, "'%s', ", span->variable->name);
    jet_bytes_printf(&report->text, "%s", span->variable ? spaces[span->variable->space] : kinds[span->kind]);
    if (span->kind >= JET_BUFFER_SPAN)
        jet_bytes_printf(&report->text, " of %zu byte%s", span->size, span->size == 1 ? "" : "s");
    if (!span->argument && !span->variable && span->start)
        jet_bytes_printf(&report->text, " at %#" PRIxPTR, span->start);
    jet_bytes_printf(&report->text, "\n");
}

const char *jet_verb_for(uint32_t site)
{
    static const char *const verbs[] = {"reads", "writes", "atomically reads", "atomically writes"};
    return verbs[site % JET_ACTION_COUNT];
}

void jet_deliver_report(struct jet_report *report)
{
    jet_send_report(report->run->launch->base.context, report->kind, &report->text);
}
