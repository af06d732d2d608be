/* Runs the user's program so that whoever started jetcl cannot tell that jetcl stood between. */
#include "cli/cli.h"
#include "support/arith.h"
#include "tools/shared_file.h"

#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

char **jet_cli_program(int argc, char **argv)
{
    if (optind >= argc)
        jet_cli_usage_error("a program to run is needed");
    return argv + optind;
}

void jet_cli_exec(char **program)
{
    jet_cli_select_platform();
    execvp(program[0], program);
    err(errno == ENOENT ? JET_EXIT_NOT_FOUND : JET_EXIT_CANNOT_RUN, "cannot run %s", program[0]);
}

int jet_cli_run_and_wait(char **program)
{
    static const int awaited_signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t awaited, inherited_mask;
    sigemptyset(&awaited);
    for (size_t i = 0; i < JET_COUNT(awaited_signals); i++)
        sigaddset(&awaited, awaited_signals[i]);
    sigprocmask(SIG_BLOCK, &awaited, &inherited_mask);
    /* If it were ignored, the program's status would be lost. */
    sighandler_t inherited_handler = signal(SIGCHLD, SIG_DFL);

    fflush(NULL);
    pid_t child = fork();
    if (child < 0)
        err(JET_EXIT_FAILED, "cannot start a process");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* the one signal that cannot be passed on */
        signal(SIGCHLD, inherited_handler);
        sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
        jet_cli_exec(program);
    }

    int status;
    while (waitpid(child, &status, WNOHANG) != child) {
        siginfo_t origin;
        int number = sigwaitinfo(&awaited, &origin);
        /* What the terminal sends reaches the program by itself. */
        if (number > 0 && number != SIGCHLD && origin.si_code != SI_KERNEL && origin.si_pid != child)
            kill(child, number);
    }
    return status;
}

void jet_cli_exit_like(int wait_status)
{
    if (WIFEXITED(wait_status))
        exit(WEXITSTATUS(wait_status));

    fflush(NULL);
    prctl(PR_SET_DUMPABLE, 0); /* a core of this process could replace the program's */
    int number = WTERMSIG(wait_status);
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, number);
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    raise(number);
    exit(128 + number);
}

void jet_cli_record(char **program, enum jet_setting setting, const char *path,
                    const struct jet_file_format *format)
{
    struct jet_shared_file file;
    const char *problem = jet_shared_file_open(&file, path, format);
    if (problem)
        errx(JET_EXIT_FAILED, "cannot write %s: %s", path, problem);
    jet_cli_set(setting, file.path);

    int status = jet_cli_run_and_wait(program);
    problem = jet_shared_file_add(&file, "", 0); /* mends the file, if a process was killed while writing */
    if (problem)
        warnx("cannot write %s: %s", path, problem);
    jet_cli_exit_like(status);
}
