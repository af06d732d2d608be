/* JETCL_DEVICE: the type that the device claims to have, and limits below its own. */
#pragma once

#include "core/device_info.h"

void jet_cpu_pose(struct jet_device_info *info);
