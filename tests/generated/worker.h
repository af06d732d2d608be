/* Comparisons run in a child process, which serves until it crashes or hangs and is then replaced. */
#pragma once

#include "compare.h"

/* The strings in `how` must be the same in every call. */
struct verdict judge(const struct recipe *recipe, const struct comparison *how);
void stop_worker(void);
