/* What libFuzzer calls, and what every target needs. scripts/fuzz builds and runs them. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(int property)
{
    if (!property)
        abort();
}
