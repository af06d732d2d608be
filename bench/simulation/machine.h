/* A machine with many CPUs, simulated on one thread. The same input always gives the same counts. */
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_CPUS = 256,
};

/* The most of each event on any chain of causes. */
struct path {
    unsigned writes;
    unsigned wake_ups;
};

struct counts {
    unsigned writes; /* to cache lines that another CPU holds */
    unsigned writes_to_one_line;
    unsigned wake_ups;
    unsigned locks;
    struct path longest; /* of those that end at the thread that asks */
};

/* The caller becomes the first thread, on CPU 0. */
void start_machine(int cpus);
void start_counting(void);
struct counts read_counts(void);
void count_lock(void);

/* Returns the new thread's number. */
int start_thread(void *(*function)(void *), void *argument);
/* Gives a thread the first CPU of the mask that has none. */
void place_thread(int number, const cpu_set_t *mask);
int current_cpu(void);

uint64_t now_ns(void);
void pass_time(uint64_t nanoseconds);

/* Each comes just before the access. Other threads may run before an atomic one. */
void note_read(const volatile void *address, bool is_atomic);
void note_write(const volatile void *address, bool is_atomic);

/* As a futex. `timeout_ns` is 0 for none. */
void sleep_on(const volatile int *word, int expected, uint64_t timeout_ns);
void wake_sleepers(const volatile int *word, int count);
