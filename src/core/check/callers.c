#include "core/check/callers.h"

#include "support/arith.h"
#include "support/lock.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <string.h>
#include <unwind.h>

struct walk {
    struct jet_caller caller;
    unsigned count;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *data)
{
    struct walk *walk = data;
    walk->caller.frames[walk->count++] = _Unwind_GetIP(frame);
    return walk->count < JET_CALLER_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct jet_caller jet_find_caller(void)
{
    struct walk walk = {0};
    _Unwind_Backtrace(add_frame, &walk);
    return walk.caller;
}

/* NULL for code that is in no file. */
static const struct link_map *find_file(uintptr_t address)
{
    Dl_info unused;
    struct link_map *file = NULL;
    return dladdr1((void *)address, &unused, (void **)&file, RTLD_DL_LINKMAP) ? file : NULL;
}

uintptr_t jet_call_of(const struct jet_caller *caller)
{
    const struct link_map *own = find_file((uintptr_t)jet_find_caller);
    for (unsigned i = 0; i < JET_CALLER_DEPTH && caller->frames[i]; i++) {
        const struct link_map *file = find_file(caller->frames[i]);
        /* A frame holds the address after its call. */
        if (!file || (file != own && !strstr(file->l_name, "libOpenCL.so")))
            return caller->frames[i] - 1;
    }
    return 0;
}

void jet_say_at(struct jet_bytes *text, const struct jet_caller *caller, const char *format, ...)
{
    uintptr_t call = jet_call_of(caller);
    const struct link_map *file = call ? find_file(call) : NULL;
    if (file)
        jet_bytes_printf(text, "%s+%#" PRIxPTR ": ", *file->l_name ? file->l_name : program_invocation_name,
                         call - file->l_addr);
    else
        jet_bytes_printf(text, "<host>: ");
    va_list arguments;
    va_start(arguments, format);
    jet_bytes_vprintf(text, format, arguments);
    va_end(arguments);
    jet_bytes_printf(text, "\n");
}

bool jet_is_host_news(enum jet_check_kind kind, const struct jet_caller *caller,
                      const struct jet_caller *other)
{
    static struct jet_lock lock;
    static struct jet_bytes keys;
    uintptr_t first = jet_call_of(caller);
    uintptr_t second = other ? jet_call_of(other) : 0;
    uintptr_t key[] = {kind, jet_min(first, second), jet_max(first, second)};
    jet_lock(&lock);
    bool is_news = !keys.out_of_memory;
    for (size_t at = 0; at < keys.size && is_news; at += sizeof key)
        is_news = memcmp(keys.data + at, key, sizeof key) != 0;
    if (is_news)
        jet_bytes_append(&keys, key, sizeof key);
    jet_unlock(&lock);
    return is_news;
}
