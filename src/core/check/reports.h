/* Where the reports of checked mode go, and which of them are wanted. */
#pragma once

#include "core/check/hooks.h"
#include "formats/checks.h"
#include "support/bytes.h"

#define JET_CHECKS_HOST(id) ((jet_host_checks & JET_CHECK(id)) != 0)

void jet_tally(enum jet_tally tally);
/* Counts something that goes unchecked for want of shadow memory, and says so the first time. */
void jet_lack_shadow(void);

/* `subject` is a kernel, a type of command or a kind of object. `line` is 0 on the host. */
bool jet_is_suppressed(enum jet_check_kind kind, const char *subject, uint64_t line);
/* Sends it to the standard error stream, the log, the journal and the callback of the context, which may be
 * NULL. Frees the text. */
void jet_send_report(cl_context context, enum jet_check_kind kind, struct jet_bytes *text);
