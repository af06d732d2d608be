/* The types of command, in words. */
#pragma once

#include <CL/cl.h>

/* Such as "READ_BUFFER". */
const char *jet_command_type_name(cl_command_type type);
