#include "support/thread.h"

#include "support/arith.h"

#include <link.h>
#include <pthread.h>
#include <signal.h>

static int add_thread_variables(struct dl_phdr_info *library, size_t size, void *total)
{
    (void)size;
    for (size_t i = 0; i < library->dlpi_phnum; i++)
        if (library->dlpi_phdr[i].p_type == PT_TLS)
            *(size_t *)total += library->dlpi_phdr[i].p_memsz + library->dlpi_phdr[i].p_align;
    return 0;
}

static size_t thread_variables_size;

/* The C library takes the host's thread-local variables out of each stack, and they can be many MiB. */
__attribute__((constructor)) static void measure_thread_variables(void)
{
    dl_iterate_phdr(add_thread_variables, &thread_variables_size);
}

bool jet_start_thread(const char *name, const cpu_set_t *cpus, void *(*function)(void *), void *argument)
{
    return jet_start_thread_with_stack(JET_THREAD_STACK_SIZE, name, cpus, function, argument);
}

bool jet_start_thread_with_stack(size_t stack_size, const char *name, const cpu_set_t *cpus,
                                 void *(*function)(void *), void *argument)
{
    /* A fault in a kernel must still reach the host's handler or debugger. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < JET_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size + thread_variables_size);
    /* The thread inherits the mask. */
    sigset_t previous;
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    pthread_t thread;
    bool started = pthread_create(&thread, &attributes, function, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    if (started) {
        /* Apart from the creation, since a mask that has gone stale is no reason to do without the thread. */
        if (cpus)
            pthread_setaffinity_np(thread, sizeof *cpus, cpus);
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    return started;
}
