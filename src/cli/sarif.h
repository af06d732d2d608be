/* The reports of checked mode in SARIF 2.1.0, for tools that show findings beside the source. */
#pragma once

#include "support/bytes.h"

/* `reports` is what follows the start of a journal. `summary` says what was checked. */
void jet_append_sarif(struct jet_bytes *json, const char *reports, size_t size, const char *summary);
