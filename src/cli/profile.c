#include "cli/cli.h"
#include "support/text.h"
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
    uint64_t calls, total_ns, compile_ns, widths;
    char name[JET_PROFILE_NAME_SIZE];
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

static bool read_row(const struct jet_profile_row *row, const char *name, struct line *line)
{
    if (row->calls.count == 0 && row->compiles.count == 0)
        return false;
    *line =
        (struct line){row->calls.count, row->calls.nanoseconds, row->compiles.nanoseconds, row->widths, ""};
    memcpy(line->name, name, strnlen(name, sizeof line->name - 1));
    return true;
}

static int longest_first(const void *first, const void *second)
{
    const struct line *a = first, *b = second;
    return a->total_ns == b->total_ns ? strcmp(a->name, b->name) : a->total_ns < b->total_ns ? 1 : -1;
}

static double milliseconds(uint64_t nanoseconds)
{
    return (double)nanoseconds / 1e6;
}

static void print_line(FILE *output, const struct line *line)
{
    struct jet_bytes widths = {0}, name = {0};
    for (uint64_t rest = line->widths; rest; rest &= rest - 1)
        jet_bytes_printf(&widths, "%s%" PRIu64, widths.size ? "," : "", rest & -rest);
    jet_append_readable(&name, line->name);
    double mean_us = line->calls ? (double)line->total_ns / 1e3 / (double)line->calls : 0;
    fprintf(output, "%9" PRIu64 " %11.3f %12.2f %11.3f %6s  %s\n", line->calls, milliseconds(line->total_ns),
            mean_us, milliseconds(line->compile_ns), widths.size ? widths.data : "-", jet_bytes_text(&name));
    jet_bytes_free(&widths);
    jet_bytes_free(&name);
}

static void print_sum(FILE *output, const char *title, const struct jet_profile_sum *sum)
{
    fprintf(output, "%s: %" PRIu64 " in %.3f ms\n", title, sum->count, milliseconds(sum->nanoseconds));
}

static void print_table(FILE *output, const struct jet_profile_table *table)
{
    static struct line lines[JET_PROFILE_ROWS + 1];
    size_t count = 0;
    for (size_t i = 0; i < JET_PROFILE_ROWS; i++)
        count += read_row(&table->rows[i], table->rows[i].name, &lines[count]);
    qsort(lines, count, sizeof *lines, longest_first);
    count += read_row(&table->kernels_without_a_row, "(others)", &lines[count]);

    if (count == 0)
        fputs("No kernel ran on JetCL.\n", output);
    else
        fprintf(output, "%9s %11s %12s %11s %6s  %s\n", "Calls", "Total ms", "Mean us", "Compile ms", "Width",
                "Kernel");
    for (size_t i = 0; i < count; i++)
        print_line(output, &lines[i]);
    fputc('\n', output);
    print_sum(output, "Program builds", &table->builds);
    print_sum(output, "Other commands", &table->other_commands);
}

static int profile(int argc, char **argv)
{
    const char *path = jet_cli_output_option(argc, argv, NULL);
    char **program = jet_cli_program(argc, argv);
    FILE *output = path ? fopen(path, "we") : stderr;
    if (!output)
        err(JET_EXIT_FAILED, "cannot write %s", path);

    const struct jet_profile_table *table = share_table();
    int status = jet_cli_run_and_wait(program);
    signal(SIGPIPE, SIG_IGN); /* the program's status matters more than the table */
    print_table(output, table);
    if (fflush(output) != 0)
        warn("cannot write the table");
    jet_cli_exit_like(status);
}

const struct jet_cli_command jet_cli_profile = {
    .name = "profile",
    .arguments = "[-o FILE] [--] PROGRAM [ARGUMENT...]",
    .summary = "Run a program, then print a table of its kernels' times",
    .help = "  -o, --output=FILE  write the table to FILE instead of standard error\n",
    .main = profile,
};
