#include "core/check/leaks.h"

#include <stdlib.h>
#include <string.h>

struct leak {
    const char *name;
    struct jet_caller creator;
    uintptr_t call;
};

static struct jet_bytes leaks;

void jet_add_leak(const char *name, const struct jet_caller *creator)
{
    jet_bytes_append(&leaks, &(struct leak){name, *creator, 0}, sizeof(struct leak));
}

static int compare_leaks(const void *first, const void *second)
{
    const struct leak *a = first, *b = second;
    return strcmp(a->name, b->name) ?: (a->call > b->call) - (a->call < b->call);
}

void jet_report_leaks(void)
{
    struct leak *all = (struct leak *)leaks.data;
    size_t count = leaks.size / sizeof *all;
    for (size_t i = 0; i < count; i++)
        all[i].call = jet_call_of(&all[i].creator);
    if (count > 0)
        qsort(all, count, sizeof *all, compare_leaks);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_leaks(&all[first], &all[end]) == 0)
            end++;
        if (jet_is_suppressed(JET_CHECK_LEAKS, all[first].name, 0))
            continue;
        struct jet_bytes text = {0};
        jet_say_at(&text, &all[first].creator, "error: %s that is never released", all[first].name);
        jet_bytes_printf(&text, "  this call made %zu that %s left at exit\n", end - first,
                         end - first == 1 ? "is" : "are");
        jet_send_report(NULL, JET_CHECK_LEAKS, &text);
    }
    jet_bytes_free(&leaks);
}
