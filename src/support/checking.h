/* Whether checked mode is asked for. docs/debugging.md describes it. */
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static inline bool jet_is_checking(void)
{
    const char *setting = getenv("JETCL_CHECK");
    return setting && *setting && strcmp(setting, "0") != 0;
}
