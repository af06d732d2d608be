/*
 * The descriptor is that of a file in memory, which holds the state. The owner locks byte 0 of the file for
 * as long as it lives, and byte 2n while record n is pending; to wait is to ask for that lock. So a waiter
 * sleeps in the kernel, misses no record however soon the next follows, and wakes when the owner dies.
 *
 * Such locks belong to an open file description. The owner takes them through one of its own, which it
 * neither maps nor exports, and which a forked child closes.
 */
#include "core/shared_timer.h"

#include "support/descriptor.h"
#include "support/lock.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <sys/stat.h>

enum {
    /* Changes with the layout of the state. */
    FORMAT = 0x4a657401,
    OWNER_LIVES = 0,
    SEALS = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL,
};

struct state {
    uint32_t format;
    uint32_t flags;
    _Atomic uint64_t newest;
    _Atomic uint64_t ended; /* the last record that was the newest when it ended */
    _Atomic uint64_t time;  /* of that record */
    _Atomic uint64_t pending_count;
};

struct jet_shared_timer {
    atomic_uint references;
    struct state *state;
    struct stat identity; /* of the file */
    int file;
    int locks; /* the owner's description; -1 elsewhere */
    LIST_ENTRY(jet_shared_timer) among_owned;
};

static void disown_all(void);

/* Guards the list, and all writes to a state. */
static struct jet_lock owner_lock = {.in_child = disown_all};
static LIST_HEAD(, jet_shared_timer) owned;

/* A host may close descriptors that are not its own, and get the same numbers for its files. */
static bool is_intact(const struct jet_shared_timer *shared, int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_dev == shared->identity.st_dev &&
           status.st_ino == shared->identity.st_ino;
}

static void close_if_intact(const struct jet_shared_timer *shared, int descriptor)
{
    if (is_intact(shared, descriptor))
        close(descriptor);
}

static void disown(struct jet_shared_timer *shared)
{
    LIST_REMOVE(shared, among_owned);
    close_if_intact(shared, shared->locks);
    shared->locks = -1;
}

static void disown_all(void)
{
    while (!LIST_EMPTY(&owned))
        disown(LIST_FIRST(&owned));
}

/* Locks that touched would merge, and unlocking one could then fail for want of memory. */
static struct flock byte_of(uint64_t record, short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)(2 * record), .l_len = 1};
}

static bool set_lock(const struct jet_shared_timer *shared, int descriptor, int command, uint64_t record,
                     short type)
{
    struct flock lock = byte_of(record, type);
    return is_intact(shared, descriptor) && TEMP_FAILURE_RETRY(fcntl(descriptor, command, &lock)) == 0;
}

static bool owner_lives(const struct jet_shared_timer *shared)
{
    struct flock lock = byte_of(OWNER_LIVES, F_RDLCK);
    return is_intact(shared, shared->file) && fcntl(shared->file, F_OFD_GETLK, &lock) == 0 &&
           lock.l_type != F_UNLCK;
}

/* Takes over `file`, which may be -1, also on failure. */
static cl_int map_file(int file, int protection, struct jet_shared_timer **shared)
{
    if (file < 0)
        return CL_OUT_OF_RESOURCES;
    *shared = malloc(sizeof **shared);
    void *state = *shared ? mmap(NULL, sizeof(struct state), protection, MAP_SHARED, file, 0) : MAP_FAILED;
    if (state == MAP_FAILED) {
        free(*shared);
        close(file);
        return CL_OUT_OF_HOST_MEMORY;
    }
    **shared = (struct jet_shared_timer){.references = 1, .state = state, .file = file, .locks = -1};
    fstat(file, &(*shared)->identity);
    return CL_SUCCESS;
}

static bool take_ownership(struct jet_shared_timer *shared)
{
    char path[40];
    snprintf(path, sizeof path, "/proc/thread-self/fd/%d", shared->file);
    jet_lock(&owner_lock);
    shared->locks = jet_descriptor_adopt(open(path, O_RDWR | O_CLOEXEC));
    if (shared->locks >= 0)
        LIST_INSERT_HEAD(&owned, shared, among_owned);
    jet_unlock(&owner_lock);
    return set_lock(shared, shared->locks, F_OFD_SETLK, OWNER_LIVES, F_WRLCK);
}

cl_int jet_shared_timer_create(cl_timer_event_flags_jetcl flags, struct jet_shared_timer **shared)
{
    const struct state first = {.format = FORMAT, .flags = (uint32_t)flags};
    int file = jet_descriptor_adopt(memfd_create("jetcl-timer", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    cl_int error = map_file(file, PROT_READ | PROT_WRITE, shared);
    if (error != CL_SUCCESS)
        return error;
    if (write(file, &first, sizeof first) == sizeof first && fcntl(file, F_ADD_SEALS, SEALS) == 0 &&
        take_ownership(*shared))
        return CL_SUCCESS;
    jet_shared_timer_release(*shared);
    return CL_OUT_OF_RESOURCES;
}

cl_int jet_shared_timer_open(int descriptor, struct jet_shared_timer **shared)
{
    /* Reading a file that has shrunk would raise a signal. */
    int seals = fcntl(descriptor, F_GET_SEALS);
    struct state state;
    if (seals < 0 || (seals & SEALS) != SEALS || pread(descriptor, &state, sizeof state, 0) != sizeof state ||
        state.format != FORMAT)
        return CL_INVALID_VALUE;
    return map_file(jet_descriptor_copy(descriptor), PROT_READ, shared);
}

void jet_shared_timer_retain(struct jet_shared_timer *shared)
{
    atomic_fetch_add(&shared->references, 1);
}

void jet_shared_timer_release(struct jet_shared_timer *shared)
{
    if (atomic_fetch_sub(&shared->references, 1) != 1)
        return;
    if (jet_shared_timer_is_owned(shared)) {
        jet_lock(&owner_lock);
        disown(shared);
        jet_unlock(&owner_lock);
    }
    munmap(shared->state, sizeof *shared->state);
    close_if_intact(shared, shared->file);
    free(shared);
}

int jet_shared_timer_export(const struct jet_shared_timer *shared)
{
    return is_intact(shared, shared->file) ? jet_descriptor_copy(shared->file) : -1;
}

cl_timer_event_flags_jetcl jet_shared_timer_flags(const struct jet_shared_timer *shared)
{
    return shared->state->flags;
}

bool jet_shared_timer_is_owned(const struct jet_shared_timer *shared)
{
    return shared->locks >= 0;
}

uint64_t jet_shared_timer_begin(struct jet_shared_timer *shared)
{
    struct state *state = shared->state;
    jet_lock(&owner_lock);
    uint64_t record = atomic_load(&state->newest) + 1;
    bool locked = set_lock(shared, shared->locks, F_OFD_SETLK, record, F_WRLCK);
    if (locked) {
        atomic_fetch_add(&state->pending_count, 1);
        atomic_store(&state->newest, record);
    }
    jet_unlock(&owner_lock);
    return locked ? record : 0;
}

void jet_shared_timer_end(struct jet_shared_timer *shared, uint64_t record, uint64_t time)
{
    /* A forked child may end its copy of the marker, which says nothing of the parent's. */
    if (!jet_shared_timer_is_owned(shared))
        return;
    struct state *state = shared->state;
    jet_lock(&owner_lock);
    if (record == atomic_load(&state->newest)) {
        atomic_store(&state->time, time);
        atomic_store(&state->ended, record);
    }
    atomic_fetch_sub(&state->pending_count, 1);
    set_lock(shared, shared->locks, F_OFD_SETLK, record, F_UNLCK);
    jet_unlock(&owner_lock);
}

uint64_t jet_shared_timer_pending(const struct jet_shared_timer *shared)
{
    uint64_t newest = atomic_load(&shared->state->newest);
    return atomic_load(&shared->state->ended) == newest ? 0 : newest;
}

cl_int jet_shared_timer_read(const struct jet_shared_timer *shared, uint64_t *time)
{
    const struct state *state = shared->state;
    /* A second look, after the owner has gone, sees all that it did. */
    for (bool gone = false;; gone = true) {
        uint64_t ended = atomic_load(&state->ended);
        *time = atomic_load(&state->time);
        if (atomic_load(&state->newest) == ended)
            return ended > 0 ? CL_SUCCESS : CL_TIMER_NOT_RECORDED_JETCL;
        if (gone)
            return CL_TIMER_OWNER_LOST_JETCL;
        if (jet_shared_timer_is_owned(shared) || owner_lives(shared))
            return CL_TIMER_NOT_READY_JETCL;
    }
}

cl_int jet_shared_timer_wait(const struct jet_shared_timer *shared, uint64_t record)
{
    if (!set_lock(shared, shared->file, F_OFD_SETLKW, record, F_RDLCK))
        return CL_OUT_OF_RESOURCES;
    set_lock(shared, shared->file, F_OFD_SETLK, record, F_UNLCK);
    /* A death takes all of the owner's locks at once. */
    bool has_ended = owner_lives(shared) || atomic_load(&shared->state->ended) == record ||
                     atomic_load(&shared->state->pending_count) == 0;
    return has_ended ? CL_SUCCESS : CL_TIMER_OWNER_LOST_JETCL;
}
