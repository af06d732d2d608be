#include "compiler/programs/guard.h"

#include "compiler/llvm/allocation.h"
#include "formats/bounds.h"
#include "support/arith.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    SIGNAL_STACK_SIZE = 64 << 10,
};

static size_t seconds_per_request;
static uintptr_t stack_top;

static size_t limit_of(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

static void set_limit(int resource, size_t value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0)
        setrlimit(resource, &(struct rlimit){jet_min(value, limit.rlim_max), limit.rlim_max});
}

/* Allocates nothing, and takes no lock. */
__attribute__((format(printf, 1, 2))) static _Noreturn void leave(const char *format, ...)
{
    char reason[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    TEMP_FAILURE_RETRY(write(STDERR_FILENO, reason, strlen(reason)));
    _exit(EXIT_FAILURE);
}

void jet_guard_out_of_memory(void)
{
    leave("it ran out of memory; its limit is %zu MiB",
          jet_min(limit_of(RLIMIT_DATA), limit_of(RLIMIT_AS)) >> 20);
}

static void report_signal(int signal, siginfo_t *details, void *context)
{
    (void)context;
    size_t depth_mib = (stack_top - (uintptr_t)details->si_addr) >> 20;
    if (signal == SIGXCPU)
        leave("it reached its limit of %zu s of CPU time", seconds_per_request);
    if (signal == SIGSEGV && depth_mib + 1 >= JET_COMPILER_STACK_MIB && depth_mib <= JET_COMPILER_STACK_MIB)
        leave("the source is nested too deeply for its limit of %d MiB of stack", JET_COMPILER_STACK_MIB);
    /* The passes abort when they are refused memory. */
    if (errno == ENOMEM)
        jet_guard_out_of_memory();
    leave("%s", sigdescr_np(signal));
}

void jet_guard_thread(void)
{
    stack_top = (uintptr_t)__builtin_frame_address(0);
    seconds_per_request = jet_min(limit_of(RLIMIT_CPU), JET_MAX_COMPILE_SECONDS);
    set_limit(RLIMIT_DATA, jet_min(limit_of(RLIMIT_DATA), (size_t)JET_MAX_COMPILER_MIB << 20));

    jet_on_failed_allocation(jet_guard_out_of_memory);

    static char stack[SIGNAL_STACK_SIZE];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_sigaction = report_signal, .sa_flags = SA_ONSTACK | SA_SIGINFO};
    static const int signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTERM, SIGTRAP, SIGXCPU};
    for (size_t i = 0; i < JET_COUNT(signals); i++)
        sigaction(signals[i], &action, NULL);
}

void jet_guard_request(void)
{
    set_limit(RLIMIT_CPU, jet_divide_up((size_t)clock(), CLOCKS_PER_SEC) + seconds_per_request);
    errno = 0;
}

bool jet_guard_has_time_left(void)
{
    /* The host's hard limit counts all requests together. A tenth may be missing, or each would need a
     * process. */
    struct rlimit limit;
    double needed = (double)clock() / CLOCKS_PER_SEC + 0.9 * (double)seconds_per_request;
    return getrlimit(RLIMIT_CPU, &limit) != 0 || needed < (double)limit.rlim_max;
}

unsigned jet_guard_seconds(void)
{
    return seconds_per_request;
}
