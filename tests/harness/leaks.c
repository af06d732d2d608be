/*
 * Points LeakSanitizer at the library alone. A test need not free its own memory, or release the objects that
 * it was given. Suppressions could say so too, but reading the symbols for them takes longer than most tests.
 */
#include "harness.h"

#include <unistd.h>

static pid_t test_process;

void watch_for_leaks(void)
{
    test_process = getpid();
}

#ifdef __SANITIZE_ADDRESS__
#include <dlfcn.h>
#include <link.h>
#include <sanitizer/lsan_interface.h>
#include <string.h>
#include <unwind.h>

/* A test's child has lost the threads that knew of some memory. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void)
{
    return getpid() != test_process;
}

struct search {
    bool has_met_sanitizer;
    bool is_in_library;
};

/* Finds the first caller that is neither the sanitizer nor the C library. */
static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *data)
{
    struct search *search = data;
    struct dl_find_object found;
    const char *name =
        _dl_find_object((void *)_Unwind_GetIP(frame), &found) == 0 ? found.dlfo_link_map->l_name : "";
    search->has_met_sanitizer |= strstr(name, "/libasan.") != NULL;
    search->is_in_library = strstr(name, "/libjetcl.") != NULL;
    bool goes_on = !search->has_met_sanitizer || strstr(name, "/libasan.") || strstr(name, "/libc.");
    return goes_on ? _URC_NO_REASON : _URC_END_OF_STACK;
}

__attribute__((visibility("default"))) void __sanitizer_malloc_hook(const volatile void *memory, size_t size)
{
    (void)size;
    struct search search = {0};
    if (test_process)
        _Unwind_Backtrace(visit, &search);
    if (!search.is_in_library)
        __lsan_ignore_object((const void *)memory);
}
#endif
