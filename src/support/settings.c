#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

#define DESCRIBE(id, name, kind, fallback, meaning) [JET_SETTING_##id] = {name, kind, fallback},

static const struct {
    const char *name;
    enum {
        TEXT,
        SWITCH
    } kind;
    const char *fallback;
} settings[] = {JET_SETTINGS(DESCRIBE)};

const char *jet_setting_name(enum jet_setting setting)
{
    return settings[setting].name;
}

const char *jet_setting(enum jet_setting setting)
{
    const char *value = secure_getenv(settings[setting].name);
    if (!value || !*value)
        return settings[setting].fallback;
    return settings[setting].kind == SWITCH && strcmp(value, "0") == 0 ? NULL : value;
}
