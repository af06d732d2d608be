#include "devices/cpu/code/background.h"

#include "devices/cpu/cpu_limits.h"
#include "support/arith.h"
#include "support/clock.h"
#include "support/futex.h"
#include "support/thread.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_THREADS = 3,
    MAX_WAITING_JOBS = 64,
    AHEAD_DELAY_NS = 1000000,
    IDLE_NS = 1000000000,
    /* Several ticks of the scheduler, which is when it counts the time of running threads. */
    LOOK_NS = 20000000,
    /* A program that keeps all CPUs busy and ends sooner would pay for code that is never finished. */
    PATIENCE_NS = 2000000000,
};

struct job {
    struct job *next;
    struct jet_cpu_kernel *kernel;
    jet_background_fn run;
    void *subject;
    uint64_t due; /* 0 for at once */
};

struct line {
    struct job *first; /* sorted by when they are due, and then by age */
    unsigned waiting_jobs;
    unsigned threads;
    unsigned busy_threads;
    atomic_int changes;
};

/* The second is for jobs at leisure. */
static struct line lines[2];

/* The last look at the CPU time of the process. */
static struct look {
    uint64_t first_at, at, used;
    bool found_spare;
} look;

static void forget_parent(void)
{
    lines[0] = lines[1] = (struct line){0};
    look = (struct look){0};
}

static struct jet_lock lock = {.in_child = forget_parent};

static void carry_out(struct job *job, bool is_dropped)
{
    job->run(job->subject, is_dropped);
    atomic_fetch_add(&job->kernel->finished_jobs, 1);
    jet_futex_wake(&job->kernel->finished_jobs, INT_MAX);
    jet_cpu_release_program(job->kernel->program);
    free(job);
}

/* Under the lock. How long work at leisure should wait before asking again, or 0 if it may begin. */
static uint64_t wait_for_spare_cpu(unsigned cpus, uint64_t now)
{
    if (look.at && now - look.first_at >= PATIENCE_NS)
        return 0;
    if (!look.at || now - look.at >= LOOK_NS) {
        uint64_t used = (uint64_t)clock() * (1000000000 / CLOCKS_PER_SEC), passed = now - look.at;
        bool is_recent = look.at && passed < 4 * (uint64_t)LOOK_NS;
        bool found_spare = is_recent && used - look.used < passed * cpus - passed / 2;
        look = (struct look){look.first_at ?: now, now, used, found_spare};
    }
    return look.found_spare ? 0 : look.at + LOOK_NS - now;
}

/* Under the lock, which it lets go of while it waits. NULL after a while without jobs. */
static struct job *take_job(struct line *line)
{
    uint64_t leaving = jet_clock_ns() + IDLE_NS;
    for (;;) {
        uint64_t now = jet_clock_ns();
        struct job *job = line->first;
        uint64_t due = job ? job->due : leaving;
        if (job && line == &lines[1])
            due = now + wait_for_spare_cpu(job->kernel->program->cpus, now);
        if (due <= now) {
            line->first = job ? job->next : NULL;
            line->waiting_jobs -= job != NULL;
            return job;
        }
        int changes = line->changes;
        jet_unlock(&lock);
        jet_futex_wait_for(&line->changes, changes, due - now);
        jet_lock(&lock);
    }
}

static void *serve(void *argument)
{
    struct line *line = argument;
    jet_lock(&lock);
    for (struct job *job; (job = take_job(line));) {
        line->busy_threads++;
        jet_unlock(&lock);
        carry_out(job, false);
        jet_lock(&lock);
        line->busy_threads--;
    }
    line->threads--;
    jet_unlock(&lock);
    return NULL;
}

/* Under the lock. False if the line has no thread at all. */
static bool staff(struct line *line, size_t most_threads)
{
    if (line->threads - line->busy_threads <= line->waiting_jobs && line->threads < most_threads) {
        /* The caller may be a worker that keeps to one CPU. */
        cpu_set_t cpus;
        memset(&cpus, 0xff, sizeof cpus);
        cpus = jet_allowed_cpus(&cpus);
        line->threads += jet_start_thread("jetcl-compiles", &cpus, serve, line);
    }
    return line->threads > 0;
}

bool jet_add_background_job(struct jet_cpu_kernel *kernel, enum jet_job_rank rank, jet_background_fn run,
                            void *subject)
{
    struct job *job = malloc(sizeof *job);
    if (!job)
        return false;
    *job = (struct job){.kernel = kernel,
                        .run = run,
                        .subject = subject,
                        .due = rank == JET_JOB_AHEAD ? jet_clock_ns() + AHEAD_DELAY_NS : 0};
    struct line *line = &lines[rank == JET_JOB_AT_LEISURE];
    /* Work ahead leaves the application a CPU. */
    size_t threads = jet_min(kernel->program->cpus - (rank == JET_JOB_AHEAD), MAX_THREADS);
    /* A thread that waits lends its CPU. */
    threads = rank == JET_JOB_AT_LEISURE ? 1 : threads + (rank == JET_JOB_AWAITED);

    jet_lock(&lock);
    bool is_added = (rank <= JET_JOB_NEEDED || line->waiting_jobs < MAX_WAITING_JOBS) && staff(line, threads);
    if (is_added) {
        struct job **place = &line->first;
        while (rank != JET_JOB_AWAITED && *place && (*place)->due <= job->due)
            place = &(*place)->next;
        job->next = *place;
        *place = job;
        line->waiting_jobs++;
        line->changes++;
        kernel->program->holders++;
    }
    jet_unlock(&lock);

    if (is_added)
        jet_futex_wake(&line->changes, 1);
    else
        free(job);
    return is_added;
}

void jet_drop_background_jobs(void)
{
    for (size_t i = 0; i < JET_COUNT(lines); i++) {
        jet_lock(&lock);
        struct job *job = lines[i].first;
        lines[i].first = NULL;
        lines[i].waiting_jobs = 0;
        jet_unlock(&lock);
        for (struct job *next; job; job = next) {
            next = job->next;
            carry_out(job, true);
        }
    }
}
