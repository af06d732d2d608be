/*
 * Threads are coroutines with clocks of their own, and the one that is furthest behind runs next. Each cache
 * line knows which CPUs hold it. Threads and lines also carry the longest path that has led to them.
 */
#include "machine.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

/* These times decide only the order of events. */
enum {
    HIT_NS = 2,
    MISS_NS = 80,
    WAKING_NS = 2000,   /* for the waker, for each thread */
    WAKE_UP_NS = 30000, /* until that thread runs */
    /* How far a thread that hits its cache may get ahead, which saves switching threads while they spin. */
    SLACK_NS = 200,
};

enum {
    MOST_THREADS = MOST_CPUS + 1,
    LINE_SIZE = 64,
    MOST_LINES = 1 << 16,
    STACK_SIZE = 128 << 10,
};

static const uint64_t never = UINT64_MAX;

struct thread {
    ucontext_t context;
    void *(*function)(void *);
    void *argument;
    int cpu;
    struct path path;
    const volatile int *sleeps_on;
    uint64_t asleep_since;
};

struct line {
    uintptr_t number;
    uint64_t holders[MOST_CPUS / 64];
    unsigned holder_count;
    uint64_t free_at;
    unsigned writes;
    struct path path;
};

static struct thread threads[MOST_THREADS];
static uint64_t clocks[MOST_THREADS];
static int thread_count, current;
static uint64_t next_clock; /* the earliest of the other threads' */
static int cpu_count;
static bool cpu_has_thread[MOST_CPUS];
static struct line lines[MOST_LINES];
static struct counts counts;

static void run_earliest(void)
{
    int earliest = current;
    for (int i = 0; i < thread_count; i++)
        if (clocks[i] < clocks[earliest])
            earliest = i;
    if (clocks[earliest] == never)
        errx(1, "every thread sleeps");
    next_clock = never;
    for (int i = 0; i < thread_count; i++)
        if (i != earliest && clocks[i] < next_clock)
            next_clock = clocks[i];
    int before = current;
    current = earliest;
    if (before != earliest)
        swapcontext(&threads[before].context, &threads[earliest].context);
}

static void let_others_catch_up(uint64_t slack)
{
    if (clocks[current] > next_clock && clocks[current] - next_clock > slack)
        run_earliest();
}

static void set_clock(int thread, uint64_t time)
{
    clocks[thread] = time;
    if (time < next_clock)
        next_clock = time;
}

void start_machine(int cpus)
{
    cpu_count = cpus;
    cpu_has_thread[0] = true;
    thread_count = 1;
    clocks[0] = 1;
    next_clock = never;
}

void start_counting(void)
{
    counts = (struct counts){0};
    for (int i = 0; i < thread_count; i++)
        threads[i].path = (struct path){0};
    for (int i = 0; i < MOST_LINES; i++) {
        lines[i].writes = 0;
        lines[i].path = (struct path){0};
    }
}

struct counts read_counts(void)
{
    counts.longest = threads[current].path;
    return counts;
}

void count_lock(void)
{
    counts.locks++;
}

static void thread_main(void)
{
    threads[current].function(threads[current].argument);
    clocks[current] = never;
    run_earliest();
}

int start_thread(void *(*function)(void *), void *argument)
{
    void *stack = aligned_alloc(LINE_SIZE, STACK_SIZE);
    if (thread_count == MOST_THREADS || !stack)
        errx(1, "too many threads");
    struct thread *thread = &threads[thread_count];
    *thread = (struct thread){.function = function, .argument = argument};
    getcontext(&thread->context);
    thread->context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    makecontext(&thread->context, thread_main, 0);
    set_clock(thread_count, clocks[current] + WAKE_UP_NS);
    return thread_count++;
}

void place_thread(int number, const cpu_set_t *mask)
{
    /* The first is the deputy, which runs in the host's place. */
    for (int cpu = 0; number > 1 && cpu < cpu_count; cpu++) {
        if (CPU_ISSET(cpu, mask) && !cpu_has_thread[cpu]) {
            cpu_has_thread[cpu] = true;
            threads[number].cpu = cpu;
            return;
        }
    }
}

int current_cpu(void)
{
    return threads[current].cpu;
}

uint64_t now_ns(void)
{
    return clocks[current];
}

void pass_time(uint64_t nanoseconds)
{
    clocks[current] += nanoseconds;
    let_others_catch_up(0);
}

static struct line *line_at(const volatile void *address)
{
    uintptr_t number = (uintptr_t)address / LINE_SIZE;
    for (size_t probe = 0; probe < MOST_LINES; probe++) {
        struct line *line = &lines[(number * 0x9e3779b1 + probe) % MOST_LINES];
        if (line->number == 0)
            line->number = number;
        if (line->number == number)
            return line;
    }
    errx(1, "too many cache lines");
}

static bool holds(const struct line *line)
{
    return line->holders[current_cpu() / 64] >> current_cpu() % 64 & 1;
}

static void extend(struct path *path, struct path cause)
{
    if (cause.writes > path->writes)
        path->writes = cause.writes;
    if (cause.wake_ups > path->wake_ups)
        path->wake_ups = cause.wake_ups;
}

static void fetch(struct line *line)
{
    if (clocks[current] < line->free_at)
        clocks[current] = line->free_at;
    clocks[current] += MISS_NS;
    line->holders[current_cpu() / 64] |= (uint64_t)1 << current_cpu() % 64;
    line->holder_count++;
}

void note_read(const volatile void *address, bool is_atomic)
{
    struct line *line = line_at(address);
    if (is_atomic)
        let_others_catch_up(holds(line) ? SLACK_NS : 0);
    clocks[current] += HIT_NS;
    if (!holds(line))
        fetch(line);
    extend(&threads[current].path, line->path);
}

void note_write(const volatile void *address, bool is_atomic)
{
    struct line *line = line_at(address);
    if (is_atomic)
        let_others_catch_up(0);
    clocks[current] += HIT_NS;
    struct path *path = &threads[current].path;
    extend(path, line->path);
    bool is_shared = line->holder_count > holds(line);
    if (is_shared) {
        counts.writes++;
        path->writes++;
        if (++line->writes > counts.writes_to_one_line)
            counts.writes_to_one_line = line->writes;
    }
    if (is_shared || !holds(line)) {
        memset(line->holders, 0, sizeof line->holders);
        line->holder_count = 0;
        fetch(line);
        line->free_at = clocks[current];
    }
    line->path = *path;
}

void sleep_on(const volatile int *word, int expected, uint64_t timeout_ns)
{
    static uint64_t sleeps;
    let_others_catch_up(0);
    note_read(word, false);
    if (*word != expected)
        return;
    threads[current].sleeps_on = word;
    threads[current].asleep_since = sleeps++;
    clocks[current] = timeout_ns ? clocks[current] + timeout_ns : never;
    run_earliest();
    threads[current].sleeps_on = NULL;
}

static int longest_sleeper(const volatile int *word)
{
    int found = -1;
    for (int i = 0; i < thread_count; i++)
        if (threads[i].sleeps_on == word &&
            (found < 0 || threads[i].asleep_since < threads[found].asleep_since))
            found = i;
    return found;
}

/* The system wakes them one after another. */
void wake_sleepers(const volatile int *word, int count)
{
    for (int sleeper; count > 0 && (sleeper = longest_sleeper(word)) >= 0; count--) {
        counts.wake_ups++;
        threads[current].path.wake_ups++;
        clocks[current] += WAKING_NS;
        extend(&threads[sleeper].path, threads[current].path);
        threads[sleeper].sleeps_on = NULL;
        set_clock(sleeper, clocks[current] + WAKE_UP_NS);
    }
}
