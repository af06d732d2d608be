/* What the calls for queues do with one on the device. */
#pragma once

#include "api/info.h"
#include "core/device_queue.h"

cl_int jet_reply_for_device_queue(const struct jet_info_reply *reply, struct jet_device_queue *queue,
                                  cl_command_queue_info param);
