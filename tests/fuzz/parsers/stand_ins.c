#include "stand_ins.h"

#include "formats/protocol.h"
#include "jit/client.h"
#include "jit/file.h"
#include "jit/process.h"
#include "jit/translator.h"
#include "target.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    WORD_DIGITS = 16
};

static const char cache_home[] = "/dev/null";
static struct surroundings surroundings;

const char *jet_process_program_identity(void)
{
    return "stand-in";
}

const struct jet_translator *jet_translator(void)
{
    static const struct jet_translator none = {JET_SPIRV_NONE, "", ""};
    return &none;
}

bool jet_process_start(struct jet_process *process, struct jet_bytes *log)
{
    (void)log;
    int ends[2];
    /* Nothing reads what the client sends, so it must not wait for room. */
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    require(jet_message_send(ends[1], JET_MESSAGE_ACCEPTED, &(struct jet_bytes){0}));
    struct jet_blob output = surroundings.compiler_output;
    require(write(ends[1], output.data, output.size) == (ssize_t)output.size);
    shutdown(ends[1], SHUT_WR);
    *process = (struct jet_process){.started = true, .socket = ends[0], .messages = ends[1]};
    return true;
}

bool jet_process_is_connected(const struct jet_process *process)
{
    return process->started;
}

void jet_process_wake(const struct jet_process *process)
{
    (void)process;
}

void jet_process_await(const struct jet_process *process)
{
    (void)process;
}

void jet_process_append_messages(const struct jet_process *process, struct jet_bytes *log)
{
    jet_bytes_printf(log, "descriptor %d\n", process->messages);
}

void jet_process_disconnect(struct jet_process *process)
{
    if (process->started) {
        close(process->socket);
        close(process->messages);
    }
    process->started = false;
}

/* The entry gets the key that its name holds and a true checksum, since no mutation could find those. */
static void write_cache_entry(const char *name, struct jet_bytes *contents)
{
    struct jet_bytes body = {0};
    for (size_t i = 0; i < 2; i++) {
        char word[WORD_DIGITS + 1] = "";
        memcpy(word, name + i * WORD_DIGITS, WORD_DIGITS);
        jet_write_number(&body, strtoull(word, NULL, 16));
    }
    jet_bytes_append(&body, surroundings.cache_entry.data, surroundings.cache_entry.size);
    jet_write_checked(contents, &body);
    jet_bytes_free(&body);
}

bool jet_file_read(const char *path, struct jet_bytes *contents, struct stat *status)
{
    *status = (struct stat){0};
    const char *name = basename(path);
    if (strncmp(path, cache_home, strlen(cache_home)) == 0 && strlen(name) == (size_t)2 * WORD_DIGITS)
        write_cache_entry(name, contents);
    else if (strcmp(name, "b.h") == 0)
        jet_bytes_printf(contents, "__DATE__");
    return contents->size > 0;
}

void build_in(struct surroundings given)
{
    surroundings = given;
    setenv("XDG_CACHE_HOME", cache_home, 1);
    setenv("JETCL_CACHE", given.cache_entry.data ? "1" : "0", 1);

    const struct jet_embedded_header header = {"dir/a.h", "int a;", strlen("int a;")};
    const struct jet_source source = {.text = "", .headers = &header, .header_count = 1};
    struct jet_module *module = NULL;
    struct jet_bytes log = {0};
    cl_int error = jet_compiler_build(&source, &module, &log);
    require(error == CL_SUCCESS ? module != NULL
                                : error == CL_BUILD_PROGRAM_FAILURE || error == CL_OUT_OF_HOST_MEMORY);
    jet_module_destroy(module);
    jet_bytes_free(&log);
    jet_compiler_unload();
}
