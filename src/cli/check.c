/* The program's processes append their reports to one file, which tells afterwards whether there were any. */
#include "cli/cli.h"

#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int check(int argc, char **argv)
{
    const char *output = jet_cli_output_option(argc, argv, NULL);
    char **program = jet_cli_program(argc, argv);

    char temporary[PATH_MAX];
    snprintf(temporary, sizeof temporary, "%s/jetcl-check-XXXXXX", jet_setting(JET_SETTING_TEMPORARY_FOLDER));
    int log = output ? open(output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
                     : mkostemp(temporary, O_CLOEXEC);
    /* The program may change its folder. */
    char path[PATH_MAX];
    struct stat file;
    if (log < 0 || !realpath(output ? output : temporary, path) || fstat(log, &file) != 0)
        err(JET_EXIT_FAILED, "cannot create %s", output ? output : temporary);
    if (!S_ISREG(file.st_mode))
        errx(JET_EXIT_FAILED, "%s is not a regular file", output);

    jet_cli_set(JET_SETTING_CHECK, "1");
    jet_cli_set(JET_SETTING_LOG, "1");
    jet_cli_set(JET_SETTING_CHECK_LOG, path);
    int status = jet_cli_run_and_wait(program);
    if (!output)
        unlink(path);
    if (fstat(log, &file) != 0)
        err(JET_EXIT_FAILED, "cannot examine %s", path);
    if (file.st_size == 0)
        jet_cli_exit_like(status);

    warnx("the kernels of %s have faults", program[0]);
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return EXIT_FAILURE;
    jet_cli_exit_like(status);
}

const struct jet_cli_command jet_cli_check = {
    .name = "check",
    .arguments = "[-o FILE] [--] PROGRAM [ARGUMENT...]",
    .summary = "Run a program, and report the faults of its kernels",
    .help =
        "Finds accesses out of bounds, barriers that only some work-items reach, and races on local memory.\n"
        "Reports go to standard error. The exit status is the program's, or 1 if that is 0 and there were "
        "any.\n\n"
        "Options:\n"
        "  -o, --output=FILE  also write the reports to FILE\n",
    .main = check,
};
