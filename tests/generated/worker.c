#include "worker.h"

#include <err.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HANG_SECONDS = 120,
};

static struct mailbox {
    struct recipe recipe;
    struct comparison how;
    struct verdict verdict;
} *mailbox;

static pid_t worker;
static int channel; /* a byte each way says that the mailbox is filled */

static void serve(int socket)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    for (char byte; read(socket, &byte, 1) == 1;) {
        compare(generate_case(&mailbox->recipe), &mailbox->how, &mailbox->verdict);
        send(socket, &byte, 1, MSG_NOSIGNAL);
    }
    _exit(0);
}

static void start_worker(void)
{
    if (!mailbox)
        mailbox = mmap(NULL, sizeof *mailbox, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int ends[2];
    fflush(stdout);
    if (mailbox == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        (worker = fork()) < 0)
        err(2, "cannot start a worker");
    close(ends[worker != 0]);
    channel = ends[worker == 0];
    if (worker == 0)
        serve(channel);
}

/* Returns its status. */
static int reap_worker(void)
{
    int status = 0;
    close(channel);
    waitpid(worker, &status, 0);
    worker = 0;
    return status;
}

void stop_worker(void)
{
    if (worker)
        reap_worker();
}

struct verdict judge(const struct recipe *recipe, const struct comparison *how)
{
    if (!worker)
        start_worker();
    mailbox->recipe = *recipe;
    mailbox->how = *how;
    char byte = 0;
    send(channel, &byte, 1, MSG_NOSIGNAL);
    bool hangs = poll(&(struct pollfd){.fd = channel, .events = POLLIN}, 1, HANG_SECONDS * 1000) == 0;
    if (!hangs && read(channel, &byte, 1) == 1)
        return mailbox->verdict;

    if (hangs)
        kill(worker, SIGKILL);
    int status = reap_worker();
    if (WIFEXITED(status))
        errx(2, "the worker gave up on seed %lu", recipe->seed);
    hangs |= WTERMSIG(status) == SIGPROF;
    struct verdict verdict = {.outcome = hangs ? HANGS : CRASHES, .step = mailbox->verdict.step};
    snprintf(verdict.detail, sizeof verdict.detail, "%s", hangs ? "no answer" : strsignal(WTERMSIG(status)));
    return verdict;
}
