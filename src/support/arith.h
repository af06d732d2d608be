/* Small integer helpers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define JET_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t jet_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t jet_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t jet_divide_up(size_t value, size_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline size_t jet_round_up(size_t value, size_t multiple)
{
    return jet_divide_up(value, multiple) * multiple;
}

static inline bool jet_is_power_of_two(size_t value)
{
    return value != 0 && (value & (value - 1)) == 0;
}

/* Whether [offset, offset + size) lies inside [0, total), with no sum that can wrap. */
static inline bool jet_range_fits(size_t offset, size_t size, size_t total)
{
    return offset <= total && size <= total - offset;
}

static inline size_t jet_power_of_two_above(size_t value)
{
    size_t power = 1;
    while (power < value)
        power *= 2;
    return power;
}

static inline size_t jet_power_of_two_below(size_t value)
{
    return jet_power_of_two_above(value + 1) / 2;
}
