#include "core/semaphore.h"

#include "core/context.h"

#include <stdlib.h>
#include <string.h>

/* One semaphore of a command. */
struct jet_semaphore_use {
    cl_event command;
    cl_semaphore_khr semaphore; /* retained until the command ends */
    STAILQ_ENTRY(jet_semaphore_use) among_unpaired;
    /* For a wait, once it is paired. */
    cl_event signal; /* retained likewise */
    struct jet_edge edge;
};

struct semaphore_event {
    struct _cl_event base;
    cl_uint count;
    struct jet_semaphore_use uses[];
};

cl_semaphore_khr jet_semaphore_create(cl_context context, cl_device_id device,
                                      const cl_semaphore_properties_khr *properties, size_t properties_size)
{
    cl_semaphore_khr semaphore = calloc(1, sizeof *semaphore);
    if (!semaphore)
        return NULL;
    jet_object_init(&semaphore->base, JET_SEMAPHORE, context);
    jet_retain(context);
    semaphore->context = context;
    semaphore->device = device;
    memcpy(semaphore->properties, properties, properties_size);
    semaphore->properties_size = properties_size;
    STAILQ_INIT(&semaphore->unpaired);
    return semaphore;
}

void jet_semaphore_release(cl_semaphore_khr semaphore)
{
    if (!jet_object_drop(&semaphore->base))
        return;
    for (struct jet_semaphore_use *use = STAILQ_FIRST(&semaphore->unpaired), *next; use; use = next) {
        next = STAILQ_NEXT(use, among_unpaired);
        jet_event_release(use->command);
    }
    jet_lock_finish(&semaphore->lock);
    jet_context_release(semaphore->context);
    jet_object_free(semaphore);
}

static bool is_wait(cl_event command)
{
    return command->command_type == CL_COMMAND_SEMAPHORE_WAIT_KHR;
}

static void run_command(cl_event event)
{
    struct semaphore_event *command = (struct semaphore_event *)event;
    for (struct jet_semaphore_use *use = command->uses; use < command->uses + command->count; use++) {
        if (is_wait(event))
            JET_IF_CHECKING(jet_note_follows(event, use->signal));
        else
            use->semaphore->level++;
    }
    jet_event_finish(event, CL_COMPLETE);
}

/* A wait uses up its signal even if it fails. */
static void finish_command(cl_event event)
{
    struct semaphore_event *command = (struct semaphore_event *)event;
    for (struct jet_semaphore_use *use = command->uses; use < command->uses + command->count; use++) {
        if (use->signal) {
            use->semaphore->level -= use->signal->status == CL_COMPLETE;
            jet_event_release(use->signal);
        }
        jet_semaphore_release(use->semaphore);
    }
}

static void pair(struct jet_semaphore_use *wait, cl_event signal)
{
    jet_retain(signal);
    wait->signal = signal;
    jet_event_block_on(wait->command, signal, &wait->edge, true);
    jet_event_let_go(wait->command);
}

/* Under the lock: the oldest use of the other kind that has no partner, or NULL. */
static struct jet_semaphore_use *find_partner(const struct jet_semaphore_use *use)
{
    struct jet_semaphore_use *oldest = STAILQ_FIRST(&use->semaphore->unpaired);
    return oldest && is_wait(oldest->command) != is_wait(use->command) ? oldest : NULL;
}

static void pair_or_list(struct jet_semaphore_use *use)
{
    cl_semaphore_khr semaphore = use->semaphore;
    jet_lock(&semaphore->lock);
    struct jet_semaphore_use *partner = find_partner(use);
    if (partner) {
        STAILQ_REMOVE_HEAD(&semaphore->unpaired, among_unpaired);
    } else {
        jet_retain(use->command);
        STAILQ_INSERT_TAIL(&semaphore->unpaired, use, among_unpaired);
    }
    jet_unlock(&semaphore->lock);
    if (!partner)
        return;
    cl_event other = partner->command;
    if (is_wait(other))
        pair(partner, use->command);
    else
        pair(use, other);
    jet_event_release(other);
}

/* Tools learn what a command follows from its wait list, so the signals that are known by now go there too.
 */
static cl_int enqueue_watched_wait(struct semaphore_event *command, const struct jet_enqueue *how)
{
    cl_event *awaited = (cl_event *)calloc((size_t)how->wait_count + command->count, sizeof *awaited);
    if (!awaited)
        return jet_queue_enqueue(&command->base, how);
    struct jet_enqueue with_signals = *how;
    with_signals.wait_list = awaited;
    for (cl_uint i = 0; i < how->wait_count; i++)
        awaited[i] = how->wait_list[i];
    for (struct jet_semaphore_use *use = command->uses; use < command->uses + command->count; use++) {
        jet_lock(&use->semaphore->lock);
        const struct jet_semaphore_use *signal = find_partner(use);
        if (signal) {
            jet_retain(signal->command);
            awaited[with_signals.wait_count++] = signal->command;
        }
        jet_unlock(&use->semaphore->lock);
    }
    cl_int error = jet_queue_enqueue(&command->base, &with_signals);
    for (cl_uint i = how->wait_count; i < with_signals.wait_count; i++)
        jet_event_release(awaited[i]);
    free((void *)awaited);
    return error;
}

cl_int jet_enqueue_semaphores(cl_command_queue queue, cl_command_type type, cl_uint count,
                              const cl_semaphore_khr *semaphores, const struct jet_enqueue *how)
{
    static const struct jet_event_ops ops = {.begin = run_command, .finish = finish_command};
    struct semaphore_event *command =
        jet_command_create(sizeof *command + count * sizeof *command->uses, &ops, queue, type);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    cl_event event = &command->base;
    command->count = count;
    for (cl_uint i = 0; i < count; i++) {
        jet_retain(semaphores[i]);
        command->uses[i] = (struct jet_semaphore_use){.command = event, .semaphore = semaphores[i]};
        if (is_wait(event))
            jet_event_hold(event);
    }

    /* Pairs are made only once nothing can fail, and the command cannot end meanwhile. */
    jet_retain(event);
    jet_event_hold(event);
    cl_int error =
        is_wait(event) && event->id ? enqueue_watched_wait(command, how) : jet_queue_enqueue(event, how);
    if (error == CL_SUCCESS) {
        for (cl_uint i = 0; i < count; i++)
            pair_or_list(&command->uses[i]);
        jet_event_let_go(event);
    }
    jet_event_release(event);
    return error;
}
