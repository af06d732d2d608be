/* The C library on the simulated machine. The linker sends the pool's calls of NAME to __wrap_NAME. */
#include "system.h"

#include "machine.h"

#include <linux/futex.h>
#include <pthread.h>
#include <time.h>

enum {
    CLOCK_NS = 20,
    PAUSE_NS = 20,
    ADAPTIVE_SPINS = 100,
    SECOND_NS = 1000000000,
};

size_t reserved_stack_size;

static uint64_t in_nanoseconds(const struct timespec *time)
{
    return time ? (uint64_t)time->tv_sec * SECOND_NS + time->tv_nsec : 0;
}

static int exchange(int *word, int value)
{
    note_write(word, true);
    int old = *word;
    *word = value;
    return old;
}

// NOLINTBEGIN(bugprone-reserved-identifier, misc-unused-parameters): the C library fixes the signatures.
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* The pool makes no other system call in this way. */
long __wrap_syscall(long futex, int *word, int operation, int value, const struct timespec *timeout)
{
    if (operation == FUTEX_WAIT_PRIVATE)
        sleep_on(word, value, in_nanoseconds(timeout));
    else
        wake_sleepers(word, value);
    return 0;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    pass_time(CLOCK_NS);
    *time = (struct timespec){(time_t)(now_ns() / SECOND_NS), (long)(now_ns() % SECOND_NS)};
    return 0;
}

int __wrap_nanosleep(const struct timespec *time, struct timespec *left)
{
    pass_time(in_nanoseconds(time));
    return 0;
}

/* An adaptive mutex, which only reads while it spins. Its word is 2 if threads may sleep on it. */
int __wrap_pthread_mutex_lock(int *word)
{
    count_lock();
    for (int spins = 0; spins < ADAPTIVE_SPINS; spins++) {
        if (spins > 0) {
            pass_time(PAUSE_NS);
            note_read(word, true);
            if (*word != 0)
                continue;
        }
        note_write(word, true);
        if (*word == 0) {
            *word = 1;
            return 0;
        }
    }
    while (exchange(word, 2) != 0)
        sleep_on(word, 2, 0);
    return 0;
}

int __wrap_pthread_mutex_unlock(int *word)
{
    if (exchange(word, 0) == 2)
        wake_sleepers(word, 1);
    return 0;
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                          void *argument)
{
    size_t size;
    pthread_attr_getstacksize(attributes, &size);
    reserved_stack_size += size;
    *thread = start_thread(function, argument);
    return 0;
}

int __wrap_pthread_setaffinity_np(pthread_t thread, size_t size, const cpu_set_t *mask)
{
    place_thread((int)thread, mask);
    return 0;
}

int __wrap_pthread_setname_np(pthread_t thread, const char *name)
{
    return 0;
}

int __wrap_pthread_detach(pthread_t thread)
{
    return 0;
}

/* No other process runs, so threads have no reason to move. */
int __wrap_sched_setaffinity(pid_t thread, size_t size, const cpu_set_t *mask)
{
    return 0;
}

int __wrap_sched_getcpu(void)
{
    return current_cpu();
}
// NOLINTEND(bugprone-reserved-identifier, misc-unused-parameters)
