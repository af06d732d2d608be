#pragma once

#include <stddef.h>

/* Of all the threads that the pool has started. */
extern size_t reserved_stack_size;
