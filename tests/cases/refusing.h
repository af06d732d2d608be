/* Stands between the process and the C library, and refuses a chosen request for memory, a thread or a
 * descriptor. */
#pragma once

#include <stdbool.h>

/* Grants `granted` more requests, of any thread. Then refuses the next, or with `lasts` all that follow. */
void refuse_after(long granted, bool lasts);
/* True if one was refused. */
bool stop_refusing(void);
