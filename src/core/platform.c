#include "core/platform.h"

#include <stddef.h>

static struct _cl_platform_id platform;

cl_platform_id jet_platform_open(const void *dispatch, cl_device_id (*create_device)(cl_platform_id))
{
    platform.base.dispatch = dispatch;
    jet_object_init(&platform.base, JET_PLATFORM, &platform);
    platform.device = create_device(&platform);
    return platform.device ? &platform : NULL;
}

cl_platform_id jet_platform(void)
{
    return &platform;
}
