#include "devices/cpu/check/report.h"

#include "core/context.h"
#include "support/arith.h"
#include "support/settings.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool jet_is_news(const struct jet_checked_run *run, enum jet_fault_kind kind, uint32_t place,
                 uint32_t other_place)
{
    struct jet_bytes *keys = &run->code->reported->keys;
    uint32_t key[] = {kind, (uint32_t)jet_min(place, other_place), (uint32_t)jet_max(place, other_place)};
    bool is_news = true;
    jet_lock(&run->launch->base.context->lock);
    for (size_t at = 0; at < keys->size && is_news; at += sizeof key)
        is_news = memcmp(keys->data + at, key, sizeof key) != 0;
    if (is_news)
        jet_bytes_append(keys, key, sizeof key);
    /* With no room to remember it, a fault would be reported for each work-item. */
    is_news &= !keys->out_of_memory;
    jet_unlock(&run->launch->base.context->lock);
    return is_news;
}

static const struct jet_source_place *find_place(const struct jet_report *report, uint32_t number)
{
    static const struct jet_source_place nowhere;
    const struct jet_check_table *table = report->run->code->table;
    return number < table->place_count ? &table->places[number] : &nowhere;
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

struct jet_report jet_begin_report(const struct jet_checked_run *run, uint32_t place, const char *headline)
{
    struct jet_report report = {.run = run};
    write_position(&report, find_place(&report, place));
    jet_bytes_printf(&report.text, "error: %s in kernel '%s'\n", headline,
                     run->launch->device_kernel->info->display_name);
    quote(&report, find_place(&report, place));
    return report;
}

void jet_report_note(struct jet_report *report, uint32_t place, const char *note)
{
    write_position(report, find_place(report, place));
    jet_bytes_printf(&report->text, "note: %s\n", note);
    quote(report, find_place(report, place));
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

/* One write, so that the reports of several threads or processes do not mix. */
static void append_to_log(const char *path, const char *text)
{
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0 || write(file, text, strlen(text)) < 0)
        fprintf(stderr, "JetCL cannot write to %s: %m\n", path);
    if (file >= 0)
        close(file);
}

void jet_deliver_report(struct jet_report *report)
{
    const char *text = report->text.out_of_memory
                           ? "error: a kernel has a fault, and there is no memory to say more\n"
                           : jet_bytes_text(&report->text);
    fputs(text, stderr);
    const char *log = jet_setting(JET_SETTING_CHECK_LOG);
    if (log)
        append_to_log(log, text);
    if (!report->text.out_of_memory)
        report->text.data[report->text.size - 1] = '\0';
    jet_notify(report->run->launch->base.context, text);
    jet_bytes_free(&report->text);
}
