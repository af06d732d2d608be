#include "cli/cli.h"
#include "support/text.h"
#include "tools/notice_text.h"
#include "tools/profile_table.h"

#include <err.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A row, read once: the program may have left processes that still add to it. */
struct line {
    uint64_t calls, total_ns, min_ns, max_ns, compile_ns, widths, bytes, quick_calls, quick_ns;
    char name[JET_PROFILE_NAME_SIZE];
};

struct summary {
    const struct jet_profile_table *table;
    struct line builds, other_commands;
    size_t kernel_count, kind_count;
    struct line kernels[JET_PROFILE_ROWS + 1];
    struct line kinds[JET_PROFILE_KINDS];
};

static const struct jet_profile_table *share_table(void)
{
    int descriptor = memfd_create("jetcl-profile", MFD_CLOEXEC);
    const struct jet_profile_table *table = MAP_FAILED;
    if (descriptor >= 0 && ftruncate(descriptor, sizeof *table) == 0)
        table = mmap(NULL, sizeof *table, PROT_READ, MAP_SHARED, descriptor, 0);
    if (table == MAP_FAILED)
        err(JET_EXIT_FAILED, "cannot make the table");

    /* A path reaches also those processes whose parents close all descriptors. */
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), descriptor);
    jet_cli_set(JET_SETTING_PROFILE_TABLE, path);
    return table;
}

static struct line read_sum(const struct jet_profile_sum *sum, const char *name)
{
    struct line line = {sum->count, sum->nanoseconds, .max_ns = sum->longest};
    line.min_ns = sum->shortest_inverted ? ~sum->shortest_inverted : 0;
    memcpy(line.name, name, strnlen(name, sizeof line.name - 1));
    return line;
}

static void add_kernel(struct summary *summary, const struct jet_profile_row *row, const char *name)
{
    if (row->calls.count == 0 && row->compiles.count == 0)
        return;
    struct line *line = &summary->kernels[summary->kernel_count++];
    *line = read_sum(&row->calls, name);
    line->compile_ns = row->compiles.nanoseconds;
    line->widths = row->widths;
    line->quick_calls = row->quick_calls.count;
    line->quick_ns = row->quick_calls.nanoseconds;
}

static int longest_first(const void *first, const void *second)
{
    const struct line *a = first, *b = second;
    return a->total_ns == b->total_ns ? strcmp(a->name, b->name) : a->total_ns < b->total_ns ? 1 : -1;
}

static void summarize(struct summary *summary, const struct jet_profile_table *table)
{
    summary->table = table;
    summary->builds = read_sum(&table->builds, "Program builds");
    summary->other_commands = read_sum(&table->other_commands, "Other commands");
    for (size_t i = 0; i < JET_PROFILE_ROWS; i++)
        add_kernel(summary, &table->rows[i], table->rows[i].name);
    qsort(summary->kernels, summary->kernel_count, sizeof(struct line), longest_first);
    add_kernel(summary, &table->kernels_without_a_row, "(others)");

    for (size_t i = 0; i < JET_PROFILE_KINDS && table->kinds[i].command_type; i++) {
        const struct jet_profile_kind *kind = &table->kinds[summary->kind_count++];
        summary->kinds[i] = read_sum(&kind->calls, jet_command_type_name(kind->command_type));
        summary->kinds[i].bytes = kind->bytes;
    }
    qsort(summary->kinds, summary->kind_count, sizeof(struct line), longest_first);
}

static double milliseconds(uint64_t nanoseconds)
{
    return (double)nanoseconds / 1e6;
}

static void append_widths(struct jet_bytes *text, uint64_t widths)
{
    for (uint64_t rest = widths; rest; rest &= rest - 1)
        jet_bytes_printf(text, "%s%" PRIu64, rest == widths ? "" : ",", rest & -rest);
}

#define TIME_HEADINGS "    Calls    Total ms     Mean us      Min us      Max us"

static void append_times(struct jet_bytes *text, const struct line *line)
{
    double mean_us = line->calls ? (double)line->total_ns / 1e3 / (double)line->calls : 0;
    jet_bytes_printf(text, "%9" PRIu64 " %11.3f %11.2f %11.2f %11.2f", line->calls,
                     milliseconds(line->total_ns), mean_us, (double)line->min_ns / 1e3,
                     (double)line->max_ns / 1e3);
}

static void append_kernel(struct jet_bytes *text, const struct line *line)
{
    struct jet_bytes widths = {0};
    append_widths(&widths, line->widths);
    append_times(text, line);
    jet_bytes_printf(text, " %11.3f %6s  ", milliseconds(line->compile_ns), widths.size ? widths.data : "-");
    jet_append_readable(text, line->name);
    jet_bytes_printf(text, "\n");
    jet_bytes_free(&widths);
}

static void append_sum(struct jet_bytes *text, const struct line *sum)
{
    jet_bytes_printf(text, "%s: %" PRIu64 " in %.3f ms\n", sum->name, sum->calls,
                     milliseconds(sum->total_ns));
}

static void append_quick_calls(struct jet_bytes *text, const struct summary *summary)
{
    const char *heading = "\n    Calls    Total ms  Started on quick code, before the kernel was optimised\n";
    for (const struct line *line = summary->kernels; line < summary->kernels + summary->kernel_count;
         line++) {
        if (line->quick_calls == 0)
            continue;
        jet_bytes_printf(text, "%s%9" PRIu64 " %11.3f  ", heading, line->quick_calls,
                         milliseconds(line->quick_ns));
        jet_append_readable(text, line->name);
        jet_bytes_printf(text, "\n");
        heading = "";
    }
}

static void append_trials(struct jet_bytes *text, const struct jet_profile_table *table, bool as_json)
{
    size_t start = text->size;
    for (const struct jet_profile_trial *trial = table->trials; trial < table->trials + JET_PROFILE_TRIALS;
         trial++) {
        uint32_t row = trial->row;
        if (row == 0 || row > JET_PROFILE_ROWS)
            continue;
        struct line kernel = read_sum(&table->rows[row - 1].calls, table->rows[row - 1].name);
        int length = (int)sizeof trial->plan;
        if (as_json) {
            jet_bytes_printf(text, "%s{\"plan\":\"%.*s\",\"percent\":%u,\"won\":%s,\"kernel\":",
                             text->size > start ? "," : "", length, trial->plan, trial->percent,
                             trial->has_won ? "true" : "false");
            jet_append_json_string(text, kernel.name);
            jet_bytes_printf(text, "}");
        } else {
            jet_bytes_printf(
                text, "%s%8u%% %4s  ",
                text->size > start ? "" : "\n     Time       Plan tried, against the best before it\n",
                trial->percent, trial->has_won ? "won" : "");
            jet_append_readable(text, kernel.name);
            jet_bytes_printf(text, ": %.*s\n", length, trial->plan);
        }
    }
}

static void append_tables(struct jet_bytes *text, const struct summary *summary)
{
    jet_bytes_printf(text, "%s\n",
                     summary->kernel_count ? TIME_HEADINGS "  Compile ms  Width  Kernel"
                                           : "No kernel ran on JetCL.");
    for (size_t i = 0; i < summary->kernel_count; i++)
        append_kernel(text, &summary->kernels[i]);
    append_quick_calls(text, summary);
    append_trials(text, summary->table, false);
    if (summary->kind_count > 0)
        jet_bytes_printf(text, "\n" TIME_HEADINGS " %18s  Command\n", "Bytes");
    for (const struct line *line = summary->kinds; line < summary->kinds + summary->kind_count; line++) {
        append_times(text, line);
        jet_bytes_printf(text, " %18" PRIu64 "  %s\n", line->bytes, line->name);
    }
    jet_bytes_printf(text, "\n");
    append_sum(text, &summary->builds);
    append_sum(text, &summary->other_commands);
}

static void append_json_times(struct jet_bytes *json, const struct line *line)
{
    jet_bytes_printf(
        json, "\"calls\":%" PRIu64 ",\"total_ns\":%" PRIu64 ",\"min_ns\":%" PRIu64 ",\"max_ns\":%" PRIu64,
        line->calls, line->total_ns, line->min_ns, line->max_ns);
}

static void begin_json_row(struct jet_bytes *json, const struct line *line, bool is_first)
{
    jet_bytes_printf(json, "%s{\"name\":", is_first ? "" : ",");
    jet_append_json_string(json, line->name);
    jet_bytes_printf(json, ",");
    append_json_times(json, line);
}

static void append_json(struct jet_bytes *json, const struct summary *summary)
{
    jet_bytes_printf(json, "{\"kernels\":[");
    for (size_t i = 0; i < summary->kernel_count; i++) {
        begin_json_row(json, &summary->kernels[i], i == 0);
        jet_bytes_printf(json, ",\"compile_ns\":%" PRIu64 ",\"widths\":[", summary->kernels[i].compile_ns);
        append_widths(json, summary->kernels[i].widths);
        jet_bytes_printf(json, "],\"quick_calls\":%" PRIu64 ",\"quick_ns\":%" PRIu64 "}",
                         summary->kernels[i].quick_calls, summary->kernels[i].quick_ns);
    }
    jet_bytes_printf(json, "],\"trials\":[");
    append_trials(json, summary->table, true);
    jet_bytes_printf(json, "],\"commands\":[");
    for (size_t i = 0; i < summary->kind_count; i++) {
        begin_json_row(json, &summary->kinds[i], i == 0);
        jet_bytes_printf(json, ",\"bytes\":%" PRIu64 "}", summary->kinds[i].bytes);
    }
    jet_bytes_printf(json, "],\"builds\":{");
    append_json_times(json, &summary->builds);
    jet_bytes_printf(json, "}}\n");
}

static int profile(int argc, char **argv)
{
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'}, {"json", no_argument, NULL, 'j'}, JET_CLI_LAST_OPTIONS};
    const char *path = NULL;
    bool wants_json = false;
    for (int letter; (letter = jet_cli_next_option(argc, argv, "+ho:", options)) != -1;) {
        if (letter == 'o')
            path = optarg;
        else
            wants_json = true;
    }
    char **program = jet_cli_program(argc, argv);
    FILE *output = path ? fopen(path, "we") : stderr;
    if (!output)
        err(JET_EXIT_FAILED, "cannot write %s", path);

    const struct jet_profile_table *table = share_table();
    int status = jet_cli_run_and_wait(program);
    static struct summary summary;
    summarize(&summary, table);
    struct jet_bytes text = {0};
    (wants_json ? append_json : append_tables)(&text, &summary);
    signal(SIGPIPE, SIG_IGN); /* the program's status matters more than the table */
    if (text.out_of_memory || fputs(jet_bytes_text(&text), output) < 0 || fflush(output) != 0)
        warn("cannot write the table");
    jet_cli_exit_like(status);
}

const struct jet_cli_command jet_cli_profile = {
    .name = "profile",
    .arguments = "[-o FILE] [--json] [--] PROGRAM [ARGUMENT...]",
    .summary = "Run a program, then print a table of its kernels' times",
    .help = "  -o, --output=FILE  write the table to FILE instead of standard error\n"
            "      --json         write it as one line of JSON\n",
    .main = profile,
};
