/* The jetcl command. Each sub-command is one file, which defines jet_cli_NAME, and a line of this list. */
#pragma once

#include "support/settings.h"

#include <getopt.h>

// clang-format off
#define JET_CLI_COMMANDS(X) \
    X(run) \
    X(check) \
    X(explain) \
    X(trace) \
    X(profile) \
    X(graph) \
    X(doctor) \
    X(cache)
// clang-format on

struct jet_cli_command {
    const char *name;
    const char *arguments; /* for the usage line */
    const char *summary;   /* one line, for the list of commands */
    const char *help;      /* for the command's own --help */
    /* argv[0] is "jetcl NAME". Returns the exit status. */
    int (*main)(int argc, char **argv);
};

#define JET_CLI_DECLARE(name) extern const struct jet_cli_command jet_cli_##name;
JET_CLI_COMMANDS(JET_CLI_DECLARE)

/* As env and timeout have them, since programs seldom use these themselves. */
enum {
    JET_EXIT_FAILED = 125,
    JET_EXIT_CANNOT_RUN = 126,
    JET_EXIT_NOT_FOUND = 127,
};

/* Ends the list of a command's long options. */
#define JET_CLI_LAST_OPTIONS {"help", no_argument, NULL, 'h'}, {0}

/* getopt_long, which stops at the first operand if `letters` starts with '+'. `letters` must hold 'h'.
 * Exits on --help and on a bad option. `options` may be NULL if --help is the only long one. */
int jet_cli_next_option(int argc, char **argv, const char *letters, const struct option *options);
/* For a command whose one option is -o FILE: that file, or `fallback`. */
const char *jet_cli_output_option(int argc, char **argv, const char *fallback);
/* Exits with the message and a pointer to --help. */
_Noreturn void jet_cli_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Sets it for this process and its children. Exits on failure. */
void jet_cli_set(enum jet_setting setting, const char *value);

/* The absolute path of the libjetcl.so that belongs to this command. Exits if there is none. */
const char *jet_cli_library(void);
/* The ICD loader that came with that library, as in the tarball, or NULL. */
const char *jet_cli_own_loader(void);
/* Makes JetCL the only platform of this process and its children. */
void jet_cli_select_platform(void);
/* Sets what DPC++ and chipStar need to choose JetCL, unless the user has. */
void jet_cli_prepare_stacks(void);
/* Why the environment keeps that stack from JetCL even so, or NULL. */
const char *jet_cli_obstacle_to_sycl(void);
const char *jet_cli_obstacle_to_hip(void);

/* The program and its arguments, which follow the options. Exits if there is none. */
char **jet_cli_program(int argc, char **argv);
/* Becomes the program, on JetCL alone. */
_Noreturn void jet_cli_exec(char **program);
/* Runs the program on JetCL alone, passes signals on to it, and returns its status as waitpid gives it. */
int jet_cli_run_and_wait(char **program);
/* Ends as the program did: with its exit status, or by its signal. */
_Noreturn void jet_cli_exit_like(int wait_status);

struct jet_file_format;
/* Runs the program with the file's path in `setting`, so that all its processes add to it. Ends like it. */
_Noreturn void jet_cli_record(char **program, enum jet_setting setting, const char *path,
                              const struct jet_file_format *format);
