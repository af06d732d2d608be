/*
 * jetcl-compile, which the library starts. Its standard input is the socket of protocol.h. What it writes to
 * its standard error reaches the build log if it dies.
 */
#include "compiler/programs/guard.h"
#include "compiler/programs/requests.h"
#include "formats/bounds.h"

#include <err.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    SOCKET = STDIN_FILENO,
    IDLE_MILLISECONDS = 10000,
    /* Beside a running kernel, this gets a tenth of one core. */
    LEISURE_NICENESS = 10,
    HEAP_STEP = 4 << 20,
    HEAP_KEPT = 32 << 20,
};

static struct jet_bytes included_file;
static int host_niceness;

static bool read_include(const char *path, struct jet_clang_file *file)
{
    struct jet_bytes question = {0};
    jet_write_text(&question, path);
    if (!jet_message_send(SOCKET, JET_MESSAGE_READ_FILE, &question) ||
        jet_message_receive(SOCKET, &included_file) != JET_MESSAGE_FILE)
        errx(EXIT_FAILURE, "cannot get %s from the host", path);
    jet_bytes_free(&question);

    struct jet_reader answer = jet_reader_of(&included_file);
    file->identity = jet_read_number(&answer);
    struct jet_blob text = jet_read_blob(&answer);
    file->text = text.data;
    file->size = text.size;
    return !answer.failed;
}

static void read_program(struct jet_bytes *binary)
{
    if (!jet_message_send(SOCKET, JET_MESSAGE_READ_PROGRAM, &(struct jet_bytes){0}) ||
        jet_message_receive(SOCKET, binary) != JET_MESSAGE_PROGRAM)
        errx(EXIT_FAILURE, "cannot get the program from the host");
}

static bool serve_request(void)
{
    struct jet_bytes request = {0};
    struct jet_bytes reply = {0};
    enum jet_message kind = jet_message_receive(SOCKET, &request);
    if (kind == JET_MESSAGE_NONE || !jet_message_send(SOCKET, JET_MESSAGE_ACCEPTED, &reply))
        return false;

    if (kind == JET_MESSAGE_EMIT_AT_LEISURE) {
        setpriority(PRIO_PROCESS, 0, host_niceness + LEISURE_NICENESS);
        kind = JET_MESSAGE_EMIT;
    }
    jet_guard_request();
    struct jet_bytes output = {0};
    struct jet_bytes log = {0};
    bool succeeded = jet_answer_request(kind, jet_reader_of(&request),
                                        &(struct jet_host){read_include, read_program}, &output, &log);
    jet_write_blob(&reply, log.data, log.size);
    if (succeeded)
        jet_write_blob(&reply, output.data, output.size);
    if (output.out_of_memory || reply.out_of_memory)
        jet_guard_out_of_memory();
    bool sent = jet_message_send(SOCKET, succeeded ? JET_MESSAGE_SUCCEEDED : JET_MESSAGE_FAILED, &reply);

    jet_bytes_free(&included_file);
    jet_bytes_free(&log);
    jet_bytes_free(&output);
    jet_bytes_free(&reply);
    jet_bytes_free(&request);
    return sent;
}

static void *serve(void *unused)
{
    (void)unused;
    jet_guard_thread();
    host_niceness = getpriority(PRIO_PROCESS, 0);
    while (poll(&(struct pollfd){.fd = SOCKET, .events = POLLIN}, 1, IDLE_MILLISECONDS) != 0 &&
           serve_request() && jet_guard_has_time_left())
        continue;
    _exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    if (argc != 2 || strcmp(argv[1], JET_VERSION) != 0)
        errx(EXIT_FAILURE, "only the library of JetCL %s can use this program", JET_VERSION);
    /* After an upgrade, the program is run by a descriptor's number. */
    prctl(PR_SET_NAME, "jetcl-compile");
    /* The host reads the files, and its working folder should stay free to be unmounted. */
    if (chdir("/") != 0)
        warn("cannot leave the working folder");

    /* One heap that grows in large steps and keeps its pages from one request to the next. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP);
    mallopt(M_TRIM_THRESHOLD, HEAP_KEPT);

    pthread_attr_t attributes;
    pthread_t server;
    if (pthread_attr_init(&attributes) ||
        pthread_attr_setstacksize(&attributes, JET_COMPILER_STACK_MIB << 20) ||
        pthread_create(&server, &attributes, serve, NULL))
        errx(EXIT_FAILURE, "cannot start a thread with a stack of %d MiB", JET_COMPILER_STACK_MIB);

    /* Leave as soon as the host does, even in the middle of a request. */
    while (poll(&(struct pollfd){.fd = SOCKET, .events = POLLRDHUP}, 1, -1) <= 0)
        continue;
    _exit(EXIT_SUCCESS);
}
