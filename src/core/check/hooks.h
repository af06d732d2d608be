/* What the core tells checked mode. No lock may be held. docs/reference/checked-mode.md says what is found.
 */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>

struct jet_allocation;
struct jet_enqueue;
struct jet_object;
struct jet_storage;
struct jet_transfer;

/* The kinds of check that were asked for when the platform was opened. */
extern unsigned jet_host_checks;

#define JET_IF_CHECKING(call) (__builtin_expect(jet_host_checks != 0, false) ? (call) : (void)0)

void jet_checks_start(void);

/* handles.c */
void jet_note_created(struct jet_object *object);
void jet_note_retained(const struct jet_object *object);
/* False, with a report, if the application has no reference left to release. */
bool jet_note_released(const struct jet_object *object);
/* For a handle that was given to a call, and is not of the right kind. */
void jet_note_invalid(const struct jet_object *object) __attribute__((cold));
/* Stands in for free. The memory is kept for a while, so that a stale handle can be told from a new one. */
void jet_note_destroyed(struct jet_object *object);

/* memory.c */
void jet_note_new_memory(cl_mem memory);
/* Before its destructors run, which tell the host that its commands have ended. */
void jet_note_dying_memory(cl_mem memory);
void jet_note_dead_memory(cl_mem memory);
void jet_note_allocation(const struct jet_allocation *allocation);
void jet_note_free(cl_context context, const void *pointer, bool was_valid);
/* May take the storage over, and then leaves it empty. */
void jet_note_dead_allocation(const struct jet_allocation *allocation, struct jet_storage *storage);

/* unset.c */
void jet_note_transfer(const struct jet_transfer *transfer);
/* For bytes that the host, or code without checks, may write. */
void jet_note_set(const void *start, size_t size);

/* commands.c */
void jet_note_enqueued(cl_event command, const struct jet_enqueue *how);
/* The command has waited for one that is not in its wait list, and that has ended. */
void jet_note_follows(cl_event command, cl_event earlier);
/* Before anyone can see the end. */
void jet_note_ended(cl_event event, cl_int status);
/* The host knows of the end of the event, if it has ended; of the queue's commands; of all that have ended.
 */
void jet_note_seen(cl_event event);
void jet_note_finished(cl_command_queue queue);
void jet_note_all_seen(void);
/* A callback will tell the host of the event's end. */
void jet_note_callback(cl_event event);
void jet_note_dead_event(cl_event event);
void jet_note_dead_queue(cl_command_queue queue);
