/*
 * Kernels compare a coarse clock with their deadline, since reading the real one would cost more than most
 * loops do. A thread advances that clock, until every deadline that was given out has passed.
 */
#include "devices/cpu/time_limit.h"

#include "abi/deadline.h"
#include "core/children/family.h"
#include "core/context.h"
#include "devices/cpu/cpu_limits.h"
#include "devices/cpu/launch.h"
#include "support/arith.h"
#include "support/clock.h"
#include "support/lock.h"
#include "support/settings.h"
#include "support/thread.h"

#include <locale.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SECOND_NS = 1000000000,
    LONGEST_LIMIT_SECONDS = 1000000000,
    TICKS_PER_LIMIT = 16,
    SHORTEST_TICK_NS = 1000000,
    LONGEST_TICK_NS = 100000000,
    /* Stopped code is still called for each row of tiles that it was given. */
    TILES_PER_CALL = 4096,
    /* In place of a deadline, once a thread has reported that it has passed. */
    REPORTED = 1,
};

static uint64_t limit_ns;
static struct {
    alignas(64) _Atomic uint64_t now; /* every running kernel reads this line */
    alignas(64) _Atomic uint64_t last_deadline;
    atomic_int ticks_in; /* the fork generation whose thread advances the clock, or 0 */
} coarse;
static _Thread_local uint64_t own_deadline = UINT64_MAX;

bool jet_read_time_limit(void)
{
    const char *text = jet_setting(JET_SETTING_TIME_LIMIT);
    locale_t plain = text ? newlocale(LC_ALL_MASK, "C", NULL) : NULL;
    if (!plain)
        return false;
    char *rest;
    double seconds = strtod_l(text, &rest, plain);
    freelocale(plain);
    if (*rest == '\0' && seconds > 0 && seconds <= LONGEST_LIMIT_SECONDS)
        limit_ns = jet_max((uint64_t)(seconds * SECOND_NS), 1);
    return limit_ns != 0;
}

struct jet_deadline jet_current_deadline(void)
{
    return (struct jet_deadline){&coarse.now, own_deadline};
}

static void raise_to(_Atomic uint64_t *time, uint64_t least)
{
    for (uint64_t old = *time; old < least && !atomic_compare_exchange_weak(time, &old, least);)
        continue;
}

static bool become_ticker(void)
{
    int generation = jet_fork_generation();
    return coarse.ticks_in != generation && atomic_exchange(&coarse.ticks_in, generation) != generation;
}

static void *tick(void *unused)
{
    long tick_ns = (long)jet_min(jet_max(limit_ns / TICKS_PER_LIMIT, SHORTEST_TICK_NS), LONGEST_TICK_NS);
    do {
        while (coarse.now <= coarse.last_deadline) {
            nanosleep(&(struct timespec){.tv_nsec = tick_ns}, NULL);
            raise_to(&coarse.now, jet_clock_ns());
        }
        coarse.ticks_in = 0;
    } while (coarse.now <= coarse.last_deadline && become_ticker());
    return unused;
}

/* The first thread to run a part of the launch sets it. */
static uint64_t find_deadline(_Atomic uint64_t *shared, const struct jet_kernel_event *launch)
{
    uint64_t deadline = *shared;
    if (deadline != 0)
        return deadline;
    uint64_t own = jet_clock_ns() + limit_ns;
    if (!atomic_compare_exchange_strong(shared, &deadline, own))
        return deadline;

    raise_to(&coarse.last_deadline, own);
    if (!become_ticker())
        return own;
    cpu_set_t cpus;
    memset(&cpus, 0xff, sizeof cpus);
    cpus = jet_allowed_cpus(&cpus);
    if (!jet_start_thread("jetcl-clock", &cpus, tick, NULL)) {
        coarse.ticks_in = 0;
        jet_refuse(launch->base.context, CL_SUCCESS,
                   "kernel '%s' runs with no time limit, as the system refused a thread",
                   launch->device_kernel->info->display_name);
    }
    return own;
}

static cl_int report(const struct jet_kernel_event *launch)
{
    char text[512];
    snprintf(text, sizeof text, "kernel '%.400s' was stopped, as it ran for longer than %s allows (%g s)",
             launch->device_kernel->info->display_name, jet_setting_name(JET_SETTING_TIME_LIMIT),
             (double)limit_ns / SECOND_NS);
    dprintf(fileno(stderr), "jetcl: %s\n", text);
    jet_notify(launch->base.context, text);
    return CL_OUT_OF_RESOURCES;
}

cl_int jet_run_launch_within_limit(cl_event event, const struct jet_kernel_event *launch, size_t first,
                                   size_t count, struct jet_scratch *scratch)
{
    /* A step of a graph may run many launches, but only one that it shares among threads. */
    _Atomic uint64_t unshared = 0;
    _Atomic uint64_t *shared = count == launch->base.units ? &unshared : &event->deadline;
    /* Or kernels could enqueue each other for ever. */
    if (event->in_family)
        shared = &jet_family_head(event)->deadline;
    uint64_t deadline = find_deadline(shared, launch);

    /* A callback may run a kernel of its own. */
    uint64_t outer = own_deadline;
    own_deadline = deadline;
    atomic_int status = CL_COMPLETE;
    for (size_t done = 0; done < count && coarse.now <= deadline;
         done += jet_min(count - done, TILES_PER_CALL)) {
        cl_int part = jet_run_launch(launch, first + done, jet_min(count - done, TILES_PER_CALL), scratch);
        if (part != CL_COMPLETE)
            jet_add_failure(&status, part);
    }
    own_deadline = outer;

    if (coarse.now <= deadline)
        return status;
    return atomic_exchange(shared, REPORTED) == REPORTED ? CL_OUT_OF_RESOURCES : report(launch);
}
