#include "devices/cpu/worker_thread.h"

#include "support/arith.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>

enum {
    WORKER_STACK_SIZE = 16 << 20,
    DEEP_STACK_SIZE = 2 << 20,
};

bool jet_thread_start(const cpu_set_t *cpus, void *(*function)(void *), void *argument)
{
    /* A fault in a kernel must still reach the host's handler or debugger. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < JET_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_SIZE);
    pthread_attr_setsigmask_np(&attributes, &blocked);
    pthread_t thread;
    bool started = pthread_create(&thread, &attributes, function, argument) == 0;
    pthread_attr_destroy(&attributes);
    if (started) {
        /* Apart from the creation, since a mask that has gone stale is no reason to do without the thread. */
        pthread_setaffinity_np(thread, sizeof *cpus, cpus);
        pthread_setname_np(thread, "jetcl-worker");
        pthread_detach(thread);
    }
    return started;
}

bool jet_thread_has_deep_stack(void)
{
    static _Thread_local struct {
        bool known;
        void *lowest;
        size_t size;
    } stack;

    pthread_attr_t attributes;
    if (!stack.known && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &stack.lowest, &stack.size);
        pthread_attr_destroy(&attributes);
    }
    stack.known = true;
    /* On a coroutine's stack, this falls outside the thread's. */
    size_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack.lowest;
    return left >= DEEP_STACK_SIZE && left <= stack.size;
}
