#include "formats/checks.h"

#include "support/settings.h"

#include <string.h>

#define NAME(id, name, meaning) name,
static const char *const names[] = {JET_CHECK_KINDS(NAME) "all"};

const char *jet_check_name(enum jet_check_kind kind)
{
    return names[kind];
}

static unsigned find_kinds(const char *word, size_t length)
{
    for (unsigned kind = 0; kind <= JET_CHECK_KIND_COUNT; kind++)
        if (strlen(names[kind]) == length && memcmp(names[kind], word, length) == 0)
            return kind < JET_CHECK_KIND_COUNT ? 1U << kind : JET_ALL_CHECKS;
    return 0;
}

bool jet_parse_checks(const char *list, unsigned *kinds)
{
    bool knows_all = true;
    *kinds = 0;
    do {
        size_t length = strcspn(list, ",");
        unsigned found = find_kinds(list, length);
        knows_all &= found != 0;
        *kinds |= found;
        list += length;
    } while (*list++);
    return knows_all;
}

unsigned jet_checks_from_environment(void)
{
    if (!jet_setting(JET_SETTING_CHECK))
        return 0;
    const char *list = jet_setting(JET_SETTING_CHECK_KINDS);
    unsigned kinds = JET_USUAL_CHECKS;
    if (list)
        jet_parse_checks(list, &kinds);
    return kinds;
}
