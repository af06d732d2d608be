#include "devices/cpu/loader.h"

#include "compiler/check/abi.h"
#include "devices/cpu/debugger.h"
#include "devices/cpu/perf_map.h"
#include "devices/cpu/printf.h"
#include "support/arith.h"
#include "support/clock.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

typedef void (*any_function)(void);

/* The compiler's own run-time library has these, for targets that cannot convert to and from half. */
void jet_extend_half(void) __asm__("__extendhfsf2");
void jet_truncate_float(void) __asm__("__truncsfhf2");
void jet_truncate_double(void) __asm__("__truncdfhf2");

#define IMPORT(function) {#function, (any_function)(function)}
#define IMPORT_MATH(function) IMPORT(function), IMPORT(function##f)

/* All that a kernel can reach. The math is what code generation calls where a target lacks an instruction. */
static const struct {
    const char *name;
    any_function function;
} imports[] = {
    {"__jet_clock_ns", (any_function)jet_clock_ns},
    {"__jet_printf", (any_function)jet_cpu_printf},
    {"__extendhfsf2", jet_extend_half},
    {"__truncsfhf2", jet_truncate_float},
    {"__truncdfhf2", jet_truncate_double},
    IMPORT(jet_checked_access),
    IMPORT(jet_checked_race),
    IMPORT(jet_checked_region),
    IMPORT(jet_checked_texel),
    IMPORT(memcpy),
    IMPORT(memmove),
    IMPORT(memset),
    IMPORT_MATH(ceil),
    IMPORT_MATH(floor),
    IMPORT_MATH(fma),
    IMPORT_MATH(fmax),
    IMPORT_MATH(fmin),
    IMPORT_MATH(fmod),
    IMPORT_MATH(ldexp),
    IMPORT_MATH(nearbyint),
    IMPORT_MATH(rint),
    IMPORT_MATH(round),
    IMPORT_MATH(roundeven),
    IMPORT_MATH(trunc),
};

struct link {
    const struct jet_linked_object *variables;
    struct jet_bytes *log;
};

static void *sleef;

static void open_sleef(void)
{
    sleef = dlopen("libsleef.so.3", RTLD_LAZY | RTLD_LOCAL);
}

/* Few kernels need SLEEF, so start-up does not pay for loading it. */
static void *find_in_sleef(const char *symbol, struct jet_bytes *log)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_sleef);
    if (!sleef)
        jet_bytes_printf(log, "the SLEEF library, libsleef.so.3, cannot be loaded\n");
    return sleef ? dlsym(sleef, symbol) : NULL;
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
    for (size_t i = 0; i < JET_COUNT(imports); i++)
        if (strcmp(imports[i].name, symbol) == 0)
            return (void *)imports[i].function;
    return NULL;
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
