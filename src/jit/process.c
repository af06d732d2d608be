#include "jit/process.h"

#include "jit/file.h"
#include "jit/remains.h"
#include "support/arith.h"
#include "support/descriptor.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    GO_BETWEEN_STACK_SIZE = 64 << 10,
    PROGRAM_DESCRIPTOR = STDERR_FILENO + 1,
    WAKE_MILLISECONDS = 1000,
    /* For the rest of a message that has begun. */
    STALL_SECONDS = 60,
};

/* From the library's folder: once installed, and in the build tree. */
static const char *const program_places[] = {"jetcl/jetcl-compile", "../src/compiler/jetcl-compile"};

static char program[PATH_MAX];
static char program_identity[JET_FILE_IDENTITY_SIZE];

/* The file stays open, so that it can still be run after an upgrade or a removal. */
static int kept_program = -1;
static struct stat kept_status;

static bool is_kept_file(const struct stat *status)
{
    return kept_program >= 0 && status->st_dev == kept_status.st_dev && status->st_ino == kept_status.st_ino;
}

static void keep_program(void)
{
    if (kept_program >= 0)
        close(kept_program);
    kept_program = jet_descriptor_adopt(open(program, O_PATH | O_CLOEXEC));
    fstat(kept_program, &kept_status);
}

/* Also false if the host has closed our descriptor. What is at the path is then tried, and checks the
 * version. */
static bool needs_kept_program(void)
{
    struct stat status;
    return !(stat(program, &status) == 0 && is_kept_file(&status)) && fstat(kept_program, &status) == 0 &&
           is_kept_file(&status);
}

void jet_process_find_program(const char *library)
{
    char folder[PATH_MAX];
    if (!realpath(library, folder))
        return;
    *strrchr(folder, '/') = '\0';

    for (size_t i = 0; i < JET_COUNT(program_places); i++) {
        if (snprintf(program, sizeof program, "%s/%s", folder, program_places[i]) < (int)sizeof program &&
            jet_file_identify(program, program_identity)) {
            keep_program();
            return;
        }
    }
    program[0] = '\0';
}

/* This runs as the library loads, because the loader may know it by a relative path. */
__attribute__((constructor)) static void find_own_program(void)
{
    Dl_info library;
    if (dladdr(program, &library))
        jet_process_find_program(library.dli_fname);
}

const char *jet_process_program(void)
{
    return program;
}

const char *jet_process_program_identity(void)
{
    return program_identity;
}

struct launch {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    const char *path;
    char **environment;
    pid_t id;
    int error;
};

/* ThreadSanitizer takes every call of clone() for a fork, which would spoil its records of the host. */
int plain_clone(int (*function)(void *), void *stack, int flags, void *argument, ...) __asm__("__clone");

static int spawn_child(struct launch *launch)
{
    char *arguments[] = {program, JET_VERSION, NULL};
    launch->error = posix_spawn(&launch->id, launch->path, &launch->actions, &launch->attributes, arguments,
                                launch->environment);
    return launch->error;
}

static int go_between(void *launch)
{
    spawn_child(launch);
    return 0;
}

/*
 * A child would send the host SIGCHLD and turn up in its wait(), so the compiler is a grandchild whose parent
 * ends at once. That parent has no exit signal, which hides it from both. Neither copies the host's memory.
 */
static int spawn_orphan(struct launch *launch)
{
    char *stack = malloc(GO_BETWEEN_STACK_SIZE);
    if (!stack)
        return ENOMEM;
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    char *top = stack + GO_BETWEEN_STACK_SIZE;
    pid_t child = plain_clone(go_between, top, CLONE_VM | CLONE_VFORK, launch);
    /* QEMU's user mode, and some sandboxes, make no child without that signal. */
    if (child < 0 && errno != EAGAIN && errno != ENOMEM)
        child = plain_clone(go_between, top, CLONE_VM | CLONE_VFORK | SIGCHLD, launch);
    if (child < 0)
        launch->error = errno;
    else
        TEMP_FAILURE_RETRY(waitpid(child, NULL, __WALL));
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    free(stack);
    return launch->error;
}

/* The host's LD_PRELOAD, locale and the like are not meant for the compiler. */
static void list_environment(struct jet_bytes *list)
{
    static const char *const prefixes[] = {"JETCL_", "LD_LIBRARY_PATH="};
    for (char **variable = environ; variable && *variable; variable++) {
        for (size_t i = 0; i < JET_COUNT(prefixes); i++) {
            if (strncmp(*variable, prefixes[i], strlen(prefixes[i])) == 0)
                jet_bytes_append(list, variable, sizeof *variable);
        }
    }
    /* LLVM makes and frees many small things, and page faults are a good part of a first compile. */
    static const char *const last[] = {"GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=4096",
                                       NULL};
    jet_bytes_append(list, last, sizeof last);
}

/* Returns an errno value. */
static int spawn(int socket, int messages, pid_t *id)
{
    bool runs_kept = needs_kept_program();
    struct launch launch = {.path = runs_kept ? "/proc/self/fd/3" : program};
    struct jet_bytes environment = {0};
    list_environment(&environment);
    launch.environment = (char **)environment.data;

    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    /* In a process group of its own, it outlives a Ctrl-C that the host chooses to survive. */
    short flags = POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
    bool failed =
        environment.out_of_memory || posix_spawnattr_init(&launch.attributes) ||
        posix_spawnattr_setflags(&launch.attributes, flags) ||
        posix_spawnattr_setsigdefault(&launch.attributes, &all) ||
        posix_spawnattr_setsigmask(&launch.attributes, &none) ||
        posix_spawn_file_actions_init(&launch.actions) ||
        posix_spawn_file_actions_adddup2(&launch.actions, socket, STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&launch.actions, messages, STDOUT_FILENO) ||
        posix_spawn_file_actions_adddup2(&launch.actions, messages, STDERR_FILENO) ||
        (runs_kept && posix_spawn_file_actions_adddup2(&launch.actions, kept_program, PROGRAM_DESCRIPTOR)) ||
        posix_spawn_file_actions_addclosefrom_np(&launch.actions, PROGRAM_DESCRIPTOR + runs_kept);
    int error = failed ? ENOMEM : (jet_remains_pile_up() ? spawn_child : spawn_orphan)(&launch);
    *id = launch.id;

    posix_spawn_file_actions_destroy(&launch.actions);
    posix_spawnattr_destroy(&launch.attributes);
    jet_bytes_free(&environment);
    return error;
}

static bool adopt(int *descriptor)
{
    *descriptor = jet_descriptor_adopt(*descriptor);
    return *descriptor >= 0;
}

static void close_if_open(int descriptor)
{
    if (descriptor >= 0)
        close(descriptor);
}

bool jet_process_start(struct jet_process *process, struct jet_bytes *log)
{
    if (!program[0]) {
        jet_bytes_printf(log, "error: %s is missing from the folder of JetCL's library\n", program_places[0]);
        return false;
    }
    jet_remains_collect();
    pid_t id = 0;
    int ends[2] = {-1, -1};
    int messages = memfd_create("jetcl-compile messages", MFD_CLOEXEC);
    struct stat status = {0};
    bool opened = adopt(&messages) && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 &&
                  adopt(&ends[0]) && adopt(&ends[1]) && fstat(ends[0], &status) == 0;
    int error = opened ? spawn(ends[1], messages, &id) : errno;
    close_if_open(ends[1]);
    if (error) {
        close_if_open(ends[0]);
        close_if_open(messages);
        jet_bytes_printf(log, "error: cannot start %s: %s\n", program, strerrordesc_np(error));
        return false;
    }
    const struct timeval stall = {.tv_sec = STALL_SECONDS};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &stall, sizeof stall);
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &stall, sizeof stall);
    jet_remains_watch(id);
    *process = (struct jet_process){true, ends[0], messages, status.st_ino, id};
    return true;
}

bool jet_process_is_connected(const struct jet_process *process)
{
    struct stat status;
    return process->started && fstat(process->socket, &status) == 0 && S_ISSOCK(status.st_mode) &&
           status.st_ino == process->socket_inode;
}

void jet_process_wake(const struct jet_process *process)
{
    /* While its end of the socket is open, the id is still its own. */
    if (process->id > 0 && poll(&(struct pollfd){.fd = process->socket, .events = POLLRDHUP}, 1, 0) == 0)
        kill(process->id, SIGCONT);
}

void jet_process_await(const struct jet_process *process)
{
    for (;;) {
        int ready = poll(&(struct pollfd){.fd = process->socket, .events = POLLIN}, 1, WAKE_MILLISECONDS);
        if (ready > 0 || (ready < 0 && errno != EINTR))
            return;
        jet_process_wake(process);
    }
}

void jet_process_append_messages(const struct jet_process *process, struct jet_bytes *log)
{
    struct stat status;
    if (jet_file_read_open(process->messages, log, &status) && status.st_size > 0)
        jet_bytes_printf(log, "\n");
}

void jet_process_disconnect(struct jet_process *process)
{
    if (jet_process_is_connected(process)) {
        close(process->socket);
        close(process->messages);
    }
    process->started = false;
}
