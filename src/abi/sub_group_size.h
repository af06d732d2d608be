/* The sizes of sub-groups. They are the same on every CPU, and so are a kernel's results. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    JET_MIN_SUB_GROUP_SIZE = 4,
    JET_DEFAULT_SUB_GROUP_SIZE = 16,
    JET_MAX_SUB_GROUP_SIZE = 32,
};

#define JET_SUB_GROUP_SIZES 4, 8, 16, 32

/* The name of the kernel attribute, and of the metadata that it becomes. */
#define JET_REQUIRED_SUB_GROUP_SIZE "intel_reqd_sub_group_size"

static inline bool jet_is_sub_group_size(uint64_t size)
{
    return size >= JET_MIN_SUB_GROUP_SIZE && size <= JET_MAX_SUB_GROUP_SIZE && (size & (size - 1)) == 0;
}
