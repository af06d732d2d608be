/* Notices in words. */
#pragma once

#include "support/bytes.h"
#include "support/command_names.h"

#include <jetcl/tools.h>

/* The names, with commas between. */
void jet_append_hardware_events(struct jet_bytes *text, cl_bitfield events);
/* False, with nothing appended, if this is no record. */
bool jet_append_notice(struct jet_bytes *text, const cl_notice_jetcl *notice);
