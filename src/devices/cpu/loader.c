#include "devices/cpu/loader.h"

#include "abi/kernel.h"
#include "devices/cpu/debugger.h"
#include "devices/cpu/imports.h"
#include "devices/cpu/perf_map.h"
#include "support/library.h"

#include <string.h>

struct link {
    const struct jet_linked_object *variables;
    struct jet_bytes *log;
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

struct jet_linked_object *jet_load_object(const struct jet_bytes *object,
                                          const struct jet_linked_object *variables, struct jet_bytes *log)
{
    struct link link = {variables, log};
    struct jet_link_hooks hooks = {.data = &link, .resolve = resolve, .report_error = report_error};
    struct jet_linked_object *linked = jet_orc_link(object->data, object->size, &hooks);
    if (linked) {
        jet_show_to_debugger(linked, object);
        jet_show_to_perf(linked);
    }
    return linked;
}

void jet_unload_object(struct jet_linked_object *linked)
{
    jet_hide_from_debugger(linked);
    if (!jet_perf_keeps(linked))
        jet_orc_unlink(linked);
}
