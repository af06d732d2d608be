/* Whether kernel reports are asked for. docs/debugging.md describes them. */
#pragma once

#include <stdlib.h>
#include <string.h>

#define JET_EXPLAIN_VARIABLE "JETCL_EXPLAIN"

/* NULL if they are not. */
static inline const char *jet_explain_setting(void)
{
    const char *setting = getenv(JET_EXPLAIN_VARIABLE);
    return setting && *setting && strcmp(setting, "0") != 0 ? setting : NULL;
}
