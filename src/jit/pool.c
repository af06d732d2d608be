#include "jit/pool.h"

#include "jit/process.h"
#include "jit/remains.h"
#include "support/lock.h"

#include <limits.h>
#include <pthread.h>

enum {
    /* The last is for work at leisure, since a process cannot get its priority back. */
    MAX_PROCESSES = 5
};

struct slot {
    struct jet_process process;
    bool busy;
    bool is_dismissed; /* when it is free again */
};

static struct slot slots[MAX_PROCESSES];

/* The processes are the parent's. A forked child starts its own. */
static void reset_in_child(void)
{
    for (size_t i = 0; i < MAX_PROCESSES; i++) {
        jet_process_disconnect(&slots[i].process);
        slots[i].busy = false;
    }
}

/* Guards `busy`, and each opening and closing of descriptors, so that a fork finds them all in the slots. */
static struct jet_lock lock = {.in_child = reset_in_child};
static struct jet_condition slot_freed;

static struct slot *take_slot(bool at_leisure, bool spares_first)
{
    struct slot *last = slots + MAX_PROCESSES - 1;
    jet_lock(&lock);
    for (;;) {
        for (struct slot *slot = at_leisure ? last : slots + spares_first; slot < last + at_leisure; slot++) {
            if (!slot->busy) {
                slot->busy = true;
                jet_unlock(&lock);
                return slot;
            }
        }
        jet_condition_wait(&slot_freed, &lock);
    }
}

static void free_slot(struct slot *slot, bool keep_process)
{
    jet_lock(&lock);
    if (!keep_process || slot->is_dismissed)
        jet_process_disconnect(&slot->process);
    slot->busy = slot->is_dismissed = false;
    jet_condition_wake(&slot_freed, INT_MAX);
    jet_unlock(&lock);
}

static bool restart(struct jet_process *process, struct jet_bytes *log)
{
    jet_lock(&lock);
    jet_process_disconnect(process);
    bool started = jet_process_start(process, log);
    jet_unlock(&lock);
    return started;
}

static enum jet_message receive(const struct jet_process *process, struct jet_bytes *contents)
{
    jet_process_await(process);
    return jet_message_receive(process->socket, contents);
}

static bool submit(const struct jet_process *process, enum jet_message kind, const struct jet_bytes *request,
                   struct jet_bytes *reply)
{
    if (!jet_process_is_connected(process))
        return false;
    jet_process_wake(process);
    return jet_message_send(process->socket, kind, request) &&
           receive(process, reply) == JET_MESSAGE_ACCEPTED;
}

static enum jet_message await_result(const struct jet_process *process, struct jet_includes *includes,
                                     struct jet_bytes *reply)
{
    int socket = process->socket;
    enum jet_message kind;
    while ((kind = receive(process, reply)) == JET_MESSAGE_READ_FILE ||
           (kind == JET_MESSAGE_READ_PROGRAM && includes->program)) {
        if (kind == JET_MESSAGE_READ_PROGRAM) {
            if (!jet_message_send(socket, JET_MESSAGE_PROGRAM, includes->program))
                return JET_MESSAGE_NONE;
            continue;
        }
        struct jet_reader question = jet_reader_of(reply);
        struct jet_bytes answer = {0};
        jet_includes_read(includes, jet_read_blob(&question).data, &answer);
        bool sent = jet_message_send(socket, JET_MESSAGE_FILE, &answer);
        reply->out_of_memory |= answer.out_of_memory;
        jet_bytes_free(&answer);
        if (!sent)
            return JET_MESSAGE_NONE;
    }
    return kind == JET_MESSAGE_SUCCEEDED || kind == JET_MESSAGE_FAILED ? kind : JET_MESSAGE_NONE;
}

enum jet_message jet_compiler_pool_ask(enum jet_message kind, bool spares_first,
                                       const struct jet_bytes *request, struct jet_includes *includes,
                                       struct jet_bytes *reply, struct jet_bytes *log)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    struct slot *slot = take_slot(kind == JET_MESSAGE_EMIT_AT_LEISURE, spares_first);
    struct jet_process *process = &slot->process;
    /* The slot's last process may have left while it was idle. */
    bool accepted = submit(process, kind, request, reply) ||
                    (restart(process, log) && submit(process, kind, request, reply));
    enum jet_message result = accepted ? await_result(process, includes, reply) : JET_MESSAGE_NONE;

    if (result == JET_MESSAGE_NONE && process->started && !reply->out_of_memory) {
        jet_bytes_printf(log, "error: the compiler process died\n");
        jet_process_append_messages(process, log);
    }
    free_slot(slot, result != JET_MESSAGE_NONE);
    pthread_setcancelstate(cancel_state, NULL);
    return result;
}

void jet_compiler_pool_dismiss_idle(void)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    jet_lock(&lock);
    jet_remains_collect();
    for (size_t i = 0; i < MAX_PROCESSES; i++) {
        slots[i].is_dismissed = slots[i].busy;
        if (!slots[i].busy)
            jet_process_disconnect(&slots[i].process);
    }
    jet_unlock(&lock);
    pthread_setcancelstate(cancel_state, NULL);
}
