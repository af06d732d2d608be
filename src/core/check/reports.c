#include "core/check/reports.h"

#include "core/context.h"
#include "support/settings.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

unsigned jet_host_checks;

static struct jet_check_journal *journal;
static char *journal_path;

static void open_journal(const char *path)
{
    struct jet_check_journal start;
    int file = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    bool is_ours = file >= 0 && pread(file, &start, sizeof start, 0) == sizeof start &&
                   memcmp(start.magic, JET_JOURNAL_MAGIC, sizeof start.magic) == 0;
    void *mapped =
        is_ours ? mmap(NULL, sizeof start, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    if (mapped != MAP_FAILED) {
        journal = mapped;
        journal_path = strdup(path);
    } else {
        fprintf(stderr, "jetcl: %s is no journal of this release's jetcl check\n", path);
    }
    if (file >= 0)
        close(file);
}

void jet_checks_start(void)
{
    if (!jet_setting(JET_SETTING_CHECK))
        return;
    jet_host_checks = jet_checks_from_environment();
    const char *list = jet_setting(JET_SETTING_CHECK_KINDS);
    if (list && !jet_parse_checks(list, &(unsigned){0}))
        fprintf(stderr, "jetcl: %s has an unknown kind: %s\n", jet_setting_name(JET_SETTING_CHECK_KINDS),
                list);
    const char *path = jet_setting(JET_SETTING_CHECK_JOURNAL);
    if (path)
        open_journal(path);
}

void jet_tally(enum jet_tally tally)
{
    if (journal)
        atomic_fetch_add_explicit(&journal->tallies[tally], 1, memory_order_relaxed);
}

void jet_lack_shadow(void)
{
    static atomic_flag was_said;
    jet_tally(JET_TALLY_NO_SHADOW);
    if (!atomic_flag_test_and_set(&was_said))
        fputs("jetcl: warning: shadow memory has run short, so some memory is checked for its bounds only\n",
              stderr);
}

bool jet_is_suppressed(enum jet_check_kind kind, const char *subject, uint64_t line)
{
    const char *setting = jet_setting(JET_SETTING_CHECK_SUPPRESS);
    char *rules = setting ? strdup(setting) : NULL;
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, line);
    const char *const fields[] = {jet_check_name(kind), subject, number};

    bool matches = false;
    for (char *rest = rules, *rule; !matches && (rule = strsep(&rest, ","));) {
        matches = true;
        for (size_t i = 0; rule && matches; i++)
            matches = i < 3 && fnmatch(strsep(&rule, ":"), fields[i], 0) == 0;
    }
    free(rules);
    if (matches)
        jet_tally(JET_TALLY_SUPPRESSED);
    return matches;
}

/* One write, so that the reports of several threads or processes do not mix. */
static void append_to(const char *path, int flags, const struct iovec *parts, int count)
{
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | flags, 0666);
    if (file < 0 || writev(file, parts, count) < 0)
        fprintf(stderr, "JetCL cannot write to %s: %m\n", path);
    if (file >= 0)
        close(file);
}

void jet_send_report(cl_context context, enum jet_check_kind kind, struct jet_bytes *text)
{
    char without_memory[] = "error: the program has a fault, and there is no memory to say more\n";
    char *words = text->out_of_memory ? without_memory : text->data;
    size_t length = strlen(words);
    fputs(words, stderr);
    const char *log = jet_setting(JET_SETTING_CHECK_LOG);
    if (log)
        append_to(log, O_CREAT, &(struct iovec){words, length}, 1);
    if (journal_path)
        append_to(journal_path, 0, (struct iovec[]){{&(uint8_t){kind}, 1}, {words, length + 1}}, 2);
    words[length - 1] = '\0';
    jet_notify(context, words);
    jet_bytes_free(text);
}
