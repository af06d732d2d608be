/* A few compiler processes, so that several host threads can build at once. */
#pragma once

#include "formats/protocol.h"
#include "jit/includes.h"

/*
 * Has a process answer the request. Gives JET_MESSAGE_SUCCEEDED or JET_MESSAGE_FAILED with their contents in
 * `reply`, or JET_MESSAGE_NONE with the reason in the log.
 */
enum jet_message jet_compiler_pool_ask(enum jet_message kind, bool spares_first,
                                       const struct jet_bytes *request, struct jet_includes *includes,
                                       struct jet_bytes *reply, struct jet_bytes *log);

void jet_compiler_pool_dismiss_idle(void);
