#include "devices/cpu/loader.h"

#include "abi/kernel.h"
#include "devices/cpu/debugger.h"
#include "devices/cpu/imports.h"
#include "devices/cpu/perf_map.h"
#include "support/library.h"
#include "support/stack.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINKER_MEMORY = 64 << 10,
};

struct link {
    const struct jet_bytes *object;
    const struct jet_linked_object *variables;
    struct jet_bytes *log;
    struct jet_linked_object *linked;
};

static void *find_in_sleef(const char *symbol, struct jet_bytes *log)
{
    static struct jet_library sleef = {.file = "libsleef.so.3"};
    void *found = jet_library_find(&sleef, symbol);
    if (!sleef.handle)
        jet_bytes_printf(log, "the SLEEF library, libsleef.so.3, cannot be loaded\n");
    return found;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void *resolve(void *data, const char *symbol)
{
    const struct link *link = data;
    if (starts_with(symbol, JET_VARIABLE_PREFIX))
        return link->variables ? jet_orc_find(link->variables, symbol) : NULL;
    if (starts_with(symbol, "Sleef_"))
        return find_in_sleef(symbol, link->log);
    return jet_find_import(symbol);
}

static void report_error(void *data, const char *message)
{
    jet_bytes_printf(((const struct link *)data)->log, "linking failed: %s\n", message);
}

/* A link that runs out of memory loses what it had taken, so none begins without a fair chance. */
static bool has_room_to_link(size_t object_size)
{
    void *volatile trial = malloc(LINKER_MEMORY + object_size);
    bool has_room = trial != NULL;
    free(trial);
    return has_room;
}

static void load(void *data)
{
    struct link *link = data;
    if (!has_room_to_link(link->object->size)) {
        report_error(link, "out of memory");
        return;
    }
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    struct jet_link_hooks hooks = {.data = link, .resolve = resolve, .report_error = report_error};
    link->linked = jet_orc_link(link->object->data, link->object->size, &hooks);
    if (link->linked) {
        jet_show_to_debugger(link->linked, link->object);
        jet_show_to_perf(link->linked);
    }
    pthread_setcancelstate(cancel_state, NULL);
}

struct jet_linked_object *jet_load_object(const struct jet_bytes *object,
                                          const struct jet_linked_object *variables, struct jet_bytes *log)
{
    struct link link = {.object = object, .variables = variables, .log = log};
    jet_call_with_stack(load, &link);
    return link.linked;
}

void jet_unload_object(struct jet_linked_object *linked)
{
    jet_hide_from_debugger(linked);
    if (!jet_perf_keeps(linked))
        jet_orc_unlink(linked);
}
