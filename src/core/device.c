#include "core/device.h"

#include <stdlib.h>

void jet_device_retain(cl_device_id device)
{
    if (device->parent)
        jet_retain(device);
}

void jet_device_release(cl_device_id device)
{
    while (device->parent && jet_object_drop(&device->base)) {
        cl_device_id parent = device->parent;
        free(device->partition_type);
        device->ops->destroy(device);
        device = parent;
    }
}
