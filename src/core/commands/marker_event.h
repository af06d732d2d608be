/* A command that does no work and only takes its place in the order: a marker, barrier or migration. */
#pragma once

#include "core/queue.h"

cl_int jet_enqueue_marker(cl_command_queue queue, cl_command_type type, const struct jet_enqueue *how);
