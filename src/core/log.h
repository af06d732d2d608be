/* With JETCL_LOG, each refused call goes to standard error with its reasons. */
#pragma once

#include "support/bytes.h"

#include <CL/cl.h>

/* Set before the platform is opened. */
extern bool jet_is_logging;

/* A call of the API, while it runs. */
struct jet_logged_call {
    const char *name;
    cl_int error;
    struct jet_bytes reasons;
    struct jet_logged_call *outer; /* a callback may make calls too */
};

/* `call` has only its name set. */
void jet_log_enter(struct jet_logged_call *call);
/* Prints the call, if it has an error or a reason. */
void jet_log_leave(struct jet_logged_call *call);

/* These are about the thread's present call, and do nothing without JETCL_LOG. Outside a call, a reason is
 * printed at once. */
void jet_log_reason(const char *reason);
__attribute__((cold)) void jet_log_error(cl_int error);
