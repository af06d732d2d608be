#include "devices/cpu/pose.h"

#include "abi/sub_group_size.h"
#include "core/context.h"
#include "support/arith.h"
#include "support/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* What a device that poses as no CPU has, unless it is told. Programs for GPUs may not expect more. */
    GPU_GROUP_SIZE = 1024,
    GPU_LOCAL_MEMORY_SIZE = 256 << 10,
};

/* Which limits the setting names. */
struct given {
    bool group_size;
    bool local_memory;
};

struct member {
    const char *text;
    size_t length;
};

static bool is_word(struct member member, const char *word)
{
    return member.length == strlen(word) && strncasecmp(member.text, word, member.length) == 0;
}

/* The number after `name`, which may end in K, M or G. 0 if the member is something else. */
static size_t value_of(struct member member, const char *name)
{
    static const char units[] = "KMG";
    const char *digits = member.text + strlen(name), *end = member.text + member.length;
    if (strncmp(member.text, name, strlen(name)) != 0 || !isdigit((unsigned char)*digits))
        return 0;
    char *rest;
    size_t value = strtoull(digits, &rest, 10);
    const char *unit = rest < end ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit && __builtin_mul_overflow(value, (size_t)1 << 10 * (unit - units + 1), &value))
        value = SIZE_MAX;
    return rest + (unit != NULL) == end ? value : 0;
}

static void set_type(struct jet_device_info *info, cl_device_type type)
{
    info->type = type;
    info->local_memory_type = type == CL_DEVICE_TYPE_CPU ? CL_GLOBAL : CL_LOCAL;
}

static void limit_groups(struct jet_device_info *info, size_t size)
{
    info->max_group_size = jet_min(info->max_group_size, size);
    for (size_t d = 0; d < JET_COUNT(info->max_group_sizes); d++)
        info->max_group_sizes[d] = jet_min(info->max_group_sizes[d], size);
    info->preferred_group_multiple = jet_min(info->preferred_group_multiple, size);
    info->max_sub_groups = jet_divide_up(info->max_group_size, JET_MIN_SUB_GROUP_SIZE);
}

static void limit_allocations(struct jet_device_info *info, size_t size)
{
    info->max_allocation_size = jet_min(info->max_allocation_size, size);
    info->max_constant_buffer_size = jet_min(info->max_constant_buffer_size, size);
}

static void limit_global_memory(struct jet_device_info *info, size_t size)
{
    info->global_memory_size = jet_min(info->global_memory_size, size);
    info->enforces_global_memory_size = true;
    limit_allocations(info, size);
}

static bool apply(struct jet_device_info *info, struct member member, struct given *given)
{
    size_t group_size = value_of(member, "group_size="), local_memory = value_of(member, "local_memory=");
    size_t global_memory = value_of(member, "global_memory="), allocation = value_of(member, "allocation=");
    given->group_size |= group_size > 0;
    given->local_memory |= local_memory > 0;
    if (is_word(member, "gpu"))
        set_type(info, CL_DEVICE_TYPE_GPU);
    else if (is_word(member, "accelerator"))
        set_type(info, CL_DEVICE_TYPE_ACCELERATOR);
    else if (is_word(member, "cpu"))
        set_type(info, CL_DEVICE_TYPE_CPU);
    else if (group_size)
        limit_groups(info, group_size);
    else if (local_memory)
        info->local_memory_size = jet_min(info->local_memory_size, local_memory);
    else if (global_memory)
        limit_global_memory(info, global_memory);
    else if (allocation)
        limit_allocations(info, allocation);
    else
        return false;
    return true;
}

void jet_cpu_pose(struct jet_device_info *info)
{
    static const char separators[] = ", ";
    const char *rest = jet_setting(JET_SETTING_DEVICE);
    struct given given = {0};
    while (rest && *(rest += strspn(rest, separators))) {
        struct member member = {rest, strcspn(rest, separators)};
        if (!apply(info, member, &given))
            jet_refuse(NULL, CL_SUCCESS, "'%.*s' in JETCL_DEVICE is not understood", (int)member.length,
                       rest);
        rest += member.length;
    }
    if (info->type != CL_DEVICE_TYPE_CPU && !given.group_size)
        limit_groups(info, GPU_GROUP_SIZE);
    if (info->type != CL_DEVICE_TYPE_CPU && !given.local_memory)
        info->local_memory_size = GPU_LOCAL_MEMORY_SIZE;
}
