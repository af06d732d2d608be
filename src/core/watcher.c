#include "core/watcher.h"

#include "support/clock.h"

const struct jet_watcher *_Atomic jet_watcher;

uint64_t jet_new_ids(uint64_t count)
{
    static _Atomic uint64_t next = 1;
    return atomic_fetch_add_explicit(&next, count, memory_order_relaxed);
}

static struct jet_run describe(cl_event event)
{
    struct jet_run run = {
        .id = event->id, .command = event, .queue = event->queue, .note = &event->watchers_note};
    if (event->ops->describe)
        event->ops->describe(event, &run);
    return run;
}

void jet_tell_started(cl_event event)
{
    struct jet_run run = describe(event);
    JET_TELL_WATCHER(command_started, &run);
}

void jet_tell_worked(cl_event event, uint64_t start)
{
    struct jet_run run = describe(event);
    JET_TELL_WATCHER(worked, &run, start, jet_clock_ns());
}

void jet_tell_ended(cl_event event, cl_int status)
{
    struct jet_run run = describe(event);
    JET_TELL_WATCHER(command_ended, &run, status);
}
