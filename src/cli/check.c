/* The program's processes share a journal, which tells afterwards what they checked and found. */
#include "cli/cli.h"
#include "cli/sarif.h"
#include "formats/checks.h"

#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct request {
    const char *output;
    const char *sarif;
    unsigned kinds;
    struct jet_bytes rules; /* with commas between */
};

static unsigned parse_kinds(const char *list)
{
    unsigned kinds;
    if (!jet_parse_checks(list, &kinds))
        jet_cli_usage_error("'%s' is no list of kinds of check", list);
    return kinds;
}

static void add_rule(struct request *request, const char *rule)
{
    char *kind = strndup(rule, strcspn(rule, ":"));
    if (kind && strcmp(kind, "*") != 0) {
        unsigned kinds = parse_kinds(kind);
        if (kinds & (kinds - 1))
            jet_cli_usage_error("a rule starts with one kind of check, or *");
        if (kinds == JET_CHECK(BARRIERS))
            jet_cli_usage_error("a group cannot go on after such a barrier; use --skip=barriers");
    }
    free(kind);
    jet_bytes_printf(&request->rules, "%s%s", request->rules.size ? "," : "", rule);
}

static struct request parse_options(int argc, char **argv)
{
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"sarif", required_argument, NULL, 'f'},
                                            {"only", required_argument, NULL, 'n'},
                                            {"skip", required_argument, NULL, 'k'},
                                            {"leaks", no_argument, NULL, 'l'},
                                            {"suppress", required_argument, NULL, 's'},
                                            JET_CLI_LAST_OPTIONS};
    struct request request = {0};
    jet_bytes_printf(&request.rules, "%s", jet_setting(JET_SETTING_CHECK_SUPPRESS) ?: "");
    unsigned only = 0, added = 0, skipped = 0;
    for (int letter; (letter = jet_cli_next_option(argc, argv, "+ho:", options)) != -1;) {
        if (letter == 'o')
            request.output = optarg;
        else if (letter == 'f')
            request.sarif = optarg;
        else if (letter == 'n')
            only |= parse_kinds(optarg);
        else if (letter == 'k')
            skipped |= parse_kinds(optarg);
        else if (letter == 'l')
            added = JET_CHECK(LEAKS);
        else
            add_rule(&request, optarg);
    }
    const char *inherited = jet_setting(JET_SETTING_CHECK_KINDS);
    request.kinds = ((only ?: inherited ? parse_kinds(inherited) : JET_USUAL_CHECKS) | added) & ~skipped;
    if (request.kinds == 0)
        jet_cli_usage_error("no kind of check is left");
    return request;
}

static void append_kinds(struct jet_bytes *text, unsigned kinds, const char *separator)
{
    for (unsigned rest = kinds; rest; rest &= rest - 1)
        jet_bytes_printf(text, "%s%s", rest == kinds ? "" : separator, jet_check_name(__builtin_ctz(rest)));
}

/* The program may change its folder, so the setting gets the whole path. */
static void share_file(int file, const char *name, enum jet_setting setting)
{
    char path[PATH_MAX];
    struct stat status;
    if (file < 0 || !realpath(name, path) || fstat(file, &status) != 0)
        err(JET_EXIT_FAILED, "cannot create %s", name);
    if (!S_ISREG(status.st_mode))
        errx(JET_EXIT_FAILED, "%s is not a regular file", name);
    jet_cli_set(setting, path);
}

static void pass_on(const struct request *request)
{
    struct jet_bytes kinds = {0};
    append_kinds(&kinds, request->kinds, ",");
    jet_cli_set(JET_SETTING_CHECK, "1");
    jet_cli_set(JET_SETTING_CHECK_KINDS, jet_bytes_text(&kinds));
    jet_cli_set(JET_SETTING_CHECK_SUPPRESS, jet_bytes_text(&request->rules));
    jet_cli_set(JET_SETTING_LOG, "1");
    jet_bytes_free(&kinds);
    if (request->output)
        share_file(open(request->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), request->output,
                   JET_SETTING_CHECK_LOG);
}

/* Returns the reports. */
static struct jet_bytes read_journal(int file, struct jet_check_journal *start)
{
    struct jet_bytes reports = {0};
    off_t size = lseek(file, 0, SEEK_END) - (off_t)sizeof *start;
    char *room = size >= 0 ? jet_bytes_extend(&reports, (size_t)size) : NULL;
    if (!room || pread(file, start, sizeof *start, 0) != sizeof *start ||
        pread(file, room, (size_t)size, sizeof *start) != size)
        err(JET_EXIT_FAILED, "cannot read the journal");
    return reports;
}

static void append_count(struct jet_bytes *text, const char *before, uint64_t count, const char *one,
                         const char *several)
{
    jet_bytes_printf(text, "%s%" PRIu64 " %s", before, count, count == 1 ? one : several);
}

static void summarize(struct jet_bytes *text, unsigned kinds, const struct jet_check_journal *journal)
{
    static const struct {
        const char *before, *one, *several;
    } gaps[] = {
        [JET_TALLY_HAND_OFFS] = {"global-races in ", "launch that may order accesses by atomics",
                                 "launches that may order accesses by atomics"},
        [JET_TALLY_NO_SHADOW] = {"all but bounds in ", "case without shadow memory",
                                 "cases without shadow memory"},
        [JET_TALLY_UNPLACED_COMMANDS] = {"order after ", "command among too many at once",
                                         "commands among too many at once"},
    };
    append_count(text, "checked ", journal->tallies[JET_TALLY_LAUNCHES], "launch", "launches");
    append_count(text, " and ", journal->tallies[JET_TALLY_COMMANDS], "other command for ",
                 "other commands for ");
    append_kinds(text, kinds, ", ");
    const char *separator = "; not checked: ";
    if (kinds != JET_ALL_CHECKS) {
        jet_bytes_printf(text, "%s", separator);
        append_kinds(text, JET_ALL_CHECKS & ~kinds, ", ");
        separator = ", ";
    }
    for (unsigned tally = JET_TALLY_HAND_OFFS; tally < JET_TALLY_COUNT; tally++) {
        if (journal->tallies[tally] == 0)
            continue;
        jet_bytes_printf(text, "%s", separator);
        append_count(text, gaps[tally].before, journal->tallies[tally], gaps[tally].one, gaps[tally].several);
        separator = ", ";
    }
    if (journal->tallies[JET_TALLY_SUPPRESSED] > 0)
        append_count(text, "; suppressed ", journal->tallies[JET_TALLY_SUPPRESSED], "report", "reports");
}

static void write_sarif(FILE *file, const struct jet_bytes *reports, const char *summary)
{
    struct jet_bytes json = {0};
    jet_append_sarif(&json, jet_bytes_text(reports), reports->size, summary);
    if (json.out_of_memory || fputs(json.data, file) < 0 || fclose(file) != 0)
        err(JET_EXIT_FAILED, "cannot write the SARIF file");
    jet_bytes_free(&json);
}

static int check(int argc, char **argv)
{
    struct request request = parse_options(argc, argv);
    char **program = jet_cli_program(argc, argv);
    pass_on(&request);
    FILE *sarif = request.sarif ? fopen(request.sarif, "we") : NULL;
    if (request.sarif && !sarif)
        err(JET_EXIT_FAILED, "cannot create %s", request.sarif);

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/jetcl-check-XXXXXX", jet_setting(JET_SETTING_TEMPORARY_FOLDER));
    int file = mkostemp(path, O_CLOEXEC);
    share_file(file, path, JET_SETTING_CHECK_JOURNAL);
    struct jet_check_journal journal = {.magic = JET_JOURNAL_MAGIC};
    if (write(file, &journal, sizeof journal) != sizeof journal)
        err(JET_EXIT_FAILED, "cannot write %s", path);
    int status = jet_cli_run_and_wait(program);
    unlink(path);

    signal(SIGPIPE, SIG_IGN); /* the status matters more than the words */
    struct jet_bytes reports = read_journal(file, &journal);
    struct jet_bytes summary = {0};
    summarize(&summary, request.kinds, &journal);
    if (sarif)
        write_sarif(sarif, &reports, jet_bytes_text(&summary));
    if (reports.size == 0) {
        warnx("no faults; %s", jet_bytes_text(&summary));
        jet_cli_exit_like(status);
    }
    warnx("%s has faults", program[0]);
    jet_cli_exit_like(WIFEXITED(status) && WEXITSTATUS(status) == 0 ? W_EXITCODE(EXIT_FAILURE, 0) : status);
}

#define KIND_HELP(id, name, meaning) "  " name ": " meaning "\n"

const struct jet_cli_command jet_cli_check = {
    .name = "check",
    .arguments = "[OPTION...] [--] PROGRAM [ARGUMENT...]",
    .summary = "Run a program, and report the faults of its kernels and commands",
    .help =
        "Reports go to standard error. The exit status is the program's, or 1 if that is 0 and there were "
        "any.\n\n"
        "Options:\n"
        "  -o, --output=FILE      also write the reports to FILE\n"
        "      --sarif=FILE       also write them to FILE as SARIF\n"
        "      --only=KIND,...    make only these checks\n"
        "      --skip=KIND,...    leave these checks out\n"
        "      --leaks            also list what is never released\n"
        "      --suppress=KIND[:KERNEL[:LINE]]\n"
        "                         pass over these faults; each part is a shell pattern\n\n"
        "Kinds:\n" JET_CHECK_KINDS(KIND_HELP),
    .main = check,
};
