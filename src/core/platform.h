/* The platform and its root device, which live as long as the process. */
#pragma once

#include "core/object.h"

struct _cl_platform_id {
    struct jet_object base;
    cl_device_id device;
};

/* Called once, before any other function of the core. Returns NULL if the device cannot be made. */
cl_platform_id jet_platform_open(const void *dispatch, cl_device_id (*create_device)(cl_platform_id));
cl_platform_id jet_platform(void);
