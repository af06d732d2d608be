/* Chooses the sub-command, and handles what all of them have: --help and mistakes in the arguments. */
#include "cli/cli.h"
#include "support/arith.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ADDRESS(name) &jet_cli_##name,
static const struct jet_cli_command *const commands[] = {JET_CLI_COMMANDS(ADDRESS)};

static const struct jet_cli_command *chosen;
static char invocation[32] = "jetcl";

static _Noreturn void exit_after_printing(void)
{
    if (fflush(stdout) != 0)
        err(JET_EXIT_FAILED, "cannot write");
    exit(EXIT_SUCCESS);
}

static void print_help(void)
{
    if (chosen) {
        printf("Usage: %s %s\n%s.\n\n%s", invocation, chosen->arguments, chosen->summary, chosen->help);
        return;
    }
    puts("Usage: jetcl COMMAND [ARGUMENT...]\n"
         "Run and examine OpenCL programs on JetCL.\n\n"
         "Commands:");
    for (size_t i = 0; i < JET_COUNT(commands); i++)
        printf("  %-9s %s\n", commands[i]->name, commands[i]->summary);
    puts("\nOptions:\n"
         "  -h, --help     show this text, or after COMMAND that command's\n"
         "  -V, --version  show the version");
}

static _Noreturn void point_to_help(void)
{
    fprintf(stderr, "Try '%s --help'.\n", invocation);
    exit(JET_EXIT_FAILED);
}

void jet_cli_usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    point_to_help();
}

int jet_cli_next_option(int argc, char **argv, const char *letters, const struct option *options)
{
    static const struct option only_help[] = {JET_CLI_LAST_OPTIONS};
    int letter = getopt_long(argc, argv, letters, options ? options : only_help, NULL);
    if (letter == '?')
        point_to_help();
    if (letter == 'h') {
        print_help();
        exit_after_printing();
    }
    return letter;
}

const char *jet_cli_output_option(int argc, char **argv, const char *fallback)
{
    static const struct option options[] = {{"output", required_argument, NULL, 'o'}, JET_CLI_LAST_OPTIONS};
    const char *path = fallback;
    while (jet_cli_next_option(argc, argv, "+ho:", options) == 'o')
        path = optarg;
    return path;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"version", no_argument, NULL, 'V'}, JET_CLI_LAST_OPTIONS};
    argv[0] = invocation;
    if (jet_cli_next_option(argc, argv, "+hV", options) == 'V') {
        puts("jetcl " JET_VERSION);
        exit_after_printing();
    }
    if (optind >= argc)
        jet_cli_usage_error("a command is needed");

    argc -= optind;
    argv += optind;
    for (size_t i = 0; i < JET_COUNT(commands); i++)
        if (strcmp(commands[i]->name, argv[0]) == 0)
            chosen = commands[i];
    if (!chosen)
        jet_cli_usage_error("'%s' is not a command", argv[0]);

    snprintf(invocation, sizeof invocation, "jetcl %s", chosen->name);
    argv[0] = invocation;
    optind = 0;
    return chosen->main(argc, argv);
}
